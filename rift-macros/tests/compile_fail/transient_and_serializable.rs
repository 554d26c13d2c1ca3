#![allow(dead_code)]

use rift::prelude::*;

#[derive(Component, Clone, serde::Serialize, serde::Deserialize)]
#[component(transient, serializable)]
struct Wind;

system! {
    Uses(Wind) { run {} }
}

game_loop! {
    Game { main(Uses) }
}

fn main() {
    Game::tick(&mut World::new()).unwrap();
}
