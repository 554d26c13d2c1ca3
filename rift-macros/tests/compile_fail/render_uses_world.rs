#![allow(dead_code)]

use rift::prelude::*;

system! {
    Mistake { uses { world: mut World } run {} }
}

game_loop! {
    Game { render(Mistake) }
}

fn main() {
    Game::tick(&mut World::new()).unwrap();
}
