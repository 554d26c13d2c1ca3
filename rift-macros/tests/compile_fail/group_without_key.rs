#![allow(dead_code)]

use rift::prelude::*;

#[derive(Component)]
struct Health(i32);

group! {
    Chosen(Health)
}

system! {
    Mistake { uses { near: view(Entity) in Chosen } run { let _ = near.at(&1u8); } }
}

game_loop! {
    Game { main(Mistake) }
}

fn main() {
    Game::tick(&mut World::new()).unwrap();
}
