#![allow(dead_code)]

use rift::prelude::*;

#[derive(Component)]
struct Health(i32);
type Hp = Health;

group! {
    Chosen(Health, !Hp)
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
