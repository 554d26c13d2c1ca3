#![allow(dead_code)]

use rift::prelude::*;

#[derive(Component)]
struct Health(i32);

game_loop! {
    Game { main(Update<Health>) }
}

fn main() {
    Game::tick(&mut World::new()).unwrap();
}
