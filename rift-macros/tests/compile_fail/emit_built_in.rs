#![allow(dead_code)]

use rift::prelude::*;

system! {
    Mistake { uses { spawned: events(Spawned) } run { commands.emit(spawned[0]); } }
}

game_loop! {
    Game { main(Mistake) }
}

fn main() {
    Game::tick(&mut World::new()).unwrap();
}
