#![allow(dead_code)]

use rift::prelude::*;

#[derive(Component)]
struct Health(i32);

system! {
    Mistake { uses { all: view(Health +) } run {} }
}

game_loop! {
    Game { main(Mistake) }
}

fn main() {
    Game::tick(&mut World::new()).unwrap();
}
