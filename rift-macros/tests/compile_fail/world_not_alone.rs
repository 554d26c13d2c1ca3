#![allow(dead_code)]

use rift::prelude::*;

#[derive(Resource)]
struct Score(u32);

system! {
    Mistake { uses { world: mut World, score: Score } run {} }
}

game_loop! {
    Game { main(Mistake) }
}

fn main() {
    Game::tick(&mut World::new()).unwrap();
}
