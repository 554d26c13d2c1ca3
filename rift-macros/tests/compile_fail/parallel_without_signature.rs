#![allow(dead_code)]

use rift::prelude::*;

system! {
    Mistake { parallel = true run {} }
}

game_loop! {
    Game { main(Mistake) }
}

fn main() {
    Game::tick(&mut World::new()).unwrap();
}
