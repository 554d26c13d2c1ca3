#![allow(dead_code)]

use rift::prelude::*;

struct Plain;

system! {
    Mistake { uses { plain: mut Plain } run {} }
}

game_loop! {
    Game { main(Mistake) }
}

fn main() {
    Game::tick(&mut World::new()).unwrap();
}
