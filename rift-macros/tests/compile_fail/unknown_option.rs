#![allow(dead_code)]

use rift::prelude::*;

#[derive(Component)]
#[component(transiant)]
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
