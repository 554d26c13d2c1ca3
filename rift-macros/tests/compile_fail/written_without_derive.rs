#![allow(dead_code)]

use rift::prelude::*;

struct Plain;

system! {
    Mistake(mut Plain) { run { (_plain) -> } }
}

game_loop! {
    Game { render(Mistake) }
}

fn main() {
    Game::tick(&mut World::new()).unwrap();
}
