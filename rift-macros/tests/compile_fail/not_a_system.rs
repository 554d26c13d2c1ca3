#![allow(dead_code)]

use rift::prelude::*;

struct Plain;

game_loop! {
    Game { render(Plain) }
}

fn main() {
    Game::tick(&mut World::new()).unwrap();
}
