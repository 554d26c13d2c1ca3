#![allow(dead_code)]

use rift::prelude::*;

#[derive(Resource)]
struct Score(u32);

system! {
    Inner { uses { score: mut Score } run {} }
    Mistake { run(Inner) }
}

game_loop! {
    Game { render(Mistake) }
}

fn main() {
    Game::tick(&mut World::new()).unwrap();
}
