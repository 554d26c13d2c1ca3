#![allow(dead_code)]

use rift::prelude::*;

game_loop! {
    Game { tick = 600 }
}

fn main() {
    Game::tick(&mut World::new()).unwrap();
}
