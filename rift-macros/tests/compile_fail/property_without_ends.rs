#![allow(dead_code)]

use rift::prelude::*;

#[derive(Component)]
struct Wind(#[property(range = 0.0..)] f32);

system! {
    Uses(Wind) { run {} }
}

game_loop! {
    Game { main(Uses) }
}

fn main() {
    Game::tick(&mut World::new()).unwrap();
}
