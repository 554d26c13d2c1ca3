#![allow(dead_code)]

use rift::prelude::*;

#[derive(Component)]
struct Health(i32);

#[derive(Resource)]
struct Score(u32);

system! {
    Mistake(Health) { parallel = true uses { score: mut Score } run {} }
}

game_loop! {
    Game { main(Mistake) }
}

fn main() {
    Game::tick(&mut World::new()).unwrap();
}
