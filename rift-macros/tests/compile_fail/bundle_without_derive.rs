#![allow(dead_code)]

use rift::prelude::*;

#[derive(Component)]
struct Health(i32);

struct Plain;

system! {
    Mistake { run { commands.spawn((Health(1), Plain)); } }
}

game_loop! {
    Game { main(Mistake) }
}

fn main() {
    Game::tick(&mut World::new()).unwrap();
}
