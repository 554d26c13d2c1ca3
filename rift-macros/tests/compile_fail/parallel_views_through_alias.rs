#![allow(dead_code)]

use rift::prelude::*;

#[derive(Component)]
struct Health(i32);
type Hp = Health;

system! {
    Mistake(mut Health) { parallel = true uses { others: view(Hp) } run {} }
}

game_loop! {
    Game { main(Mistake) }
}

fn main() {
    Game::tick(&mut World::new()).unwrap();
}
