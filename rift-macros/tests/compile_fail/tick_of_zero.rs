#![allow(dead_code)]

use rift::prelude::*;

game_loop! {
    Game { tick = 0hz }
}

fn main() {
    Game::tick(&mut World::new()).unwrap();
}
