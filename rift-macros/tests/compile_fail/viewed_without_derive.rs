#![allow(dead_code)]

use rift::prelude::*;

struct Plain;

system! {
    Mistake { uses { all: view(Plain) } when { all.is_empty() } run { let _ = all.len(); } }
}

game_loop! {
    Game { main(Mistake) }
}

fn main() {
    Game::tick(&mut World::new()).unwrap();
}
