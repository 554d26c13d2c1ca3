#![allow(dead_code)]

use rift::prelude::*;

#[derive(Component)]
struct Tile(i32, i32);

group! {
    Around(Tile) { position: (i32, i32) { (tile) -> (tile.0, tile.1) } }
}

system! {
    Search { uses { near: view(Entity) in Around } run { let _ = near.len(); } }
}

game_loop! {
    Game { main(Search) }
}

fn main() {
    Game::tick(&mut World::new()).unwrap();
}
