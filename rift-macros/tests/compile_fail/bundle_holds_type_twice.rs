#![allow(dead_code)]

use rift::prelude::*;

#[derive(Component)]
struct Health(i32);

#[derive(Bundle)]
struct Twins(Health, Health);

game_loop! {
    Game {}
}

fn main() {
    Game::tick(&mut World::new()).unwrap();
}
