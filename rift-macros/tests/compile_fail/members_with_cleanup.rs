#![allow(dead_code)]

use rift::prelude::*;

system! {
    Mistake { run() cleanup {} }
}

game_loop! {
    Game { main(Mistake) }
}

fn main() {
    Game::tick(&mut World::new()).unwrap();
}
