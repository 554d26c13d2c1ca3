#![allow(dead_code)]

use rift::prelude::*;

struct Plain;

group! {
    Chosen(Plain) { where { (_plain) -> true } }
}

system! {
    Uses in Chosen { run {} }
}

game_loop! {
    Game { main(Uses) }
}

fn main() {
    Game::tick(&mut World::new()).unwrap();
}
