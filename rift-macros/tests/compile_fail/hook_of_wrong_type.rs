#![allow(dead_code)]

use rift::prelude::*;

#[derive(Component)]
#[component(on_attach = gust)]
struct Wind;

fn gust(_: Entity) {}

system! {
    Uses(Wind) { run {} }
}

game_loop! {
    Game { main(Uses) }
}

fn main() {
    Game::tick(&mut World::new()).unwrap();
}
