#![allow(dead_code)]

use rift::prelude::*;

game_loop! {
    Game { tick = std::time::Duration::ZERO }
}

fn main() {
    Game::tick(&mut World::new()).unwrap();
}
