#![allow(dead_code)]

use rift::prelude::*;

#[derive(Component)]
struct Health(i32);

system! {
    Mistake { uses { all: view(mut Health) } run {
        let first = all.iter_mut().next();
        let again = all.iter_mut().next();
        std::mem::swap(first.unwrap(), again.unwrap());
    } }
}

game_loop! {
    Game { main(Mistake) }
}

fn main() {
    Game::tick(&mut World::new()).unwrap();
}
