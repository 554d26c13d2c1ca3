#![allow(dead_code)]

use rift::prelude::*;

game_loop! {
    Game { main {} }
}

fn main() {
    Game::tick(&mut World::new()).unwrap();
}
