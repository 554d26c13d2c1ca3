#![allow(dead_code)]

use rift::prelude::*;

#[derive(Component)]
struct Health(i32);

group! {
    Chosen(Health) { where { (a, b) -> true } }
}

system! {
    Uses in Chosen { run {} }
}

game_loop! {
    Game { main(Uses) }
}

fn main() {
    Game::tick(&mut World::new()).unwrap();
}
