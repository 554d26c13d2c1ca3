#![allow(dead_code)]

use rift::prelude::*;

#[derive(Component)]
struct Tile(i32, i32);

group! {
    Around(Tile)
}

system! {
    Search { uses { near: view(Entity) in Around } run { let _ = near.nearest([0, 0], 1); } }
}

game_loop! {
    Game { main(Search) }
}

fn main() {
    Game::tick(&mut World::new()).unwrap();
}
