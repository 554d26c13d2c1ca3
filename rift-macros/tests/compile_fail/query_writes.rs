#![allow(dead_code)]

use rift::prelude::*;

#[derive(Component)]
struct Health(i32);

fn heal(world: &World) {
    let _ = world.query::<&mut Health>();
}

game_loop! {
    Game {}
}

fn main() {
    Game::tick(&mut World::new()).unwrap();
}
