#![allow(dead_code)]

use rift::prelude::*;

struct Plain;

system! {
    Mistake(Plain) { run { (_plain) -> } cleanup {} }
}

game_loop! {
    Game { main(Mistake) }
}

fn main() {
    Game::tick(&mut World::new()).unwrap();
}
