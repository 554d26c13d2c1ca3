#![allow(dead_code)]

use rift::prelude::*;

#[derive(Component, Resource)]
struct Health(i32);

system! {
    Heal { uses { #[cfg(true)] health: mut Health } run {} }
}

game_loop! {
    Game { render(Heal) }
}

fn main() {}
