#![allow(dead_code)]

use rift::prelude::*;

#[derive(Component, Resource)]
struct Health(i32);

#[deprecated]
#[derive(Component)]
struct Mana;

system! {
    #[deprecated]
    #[deny(deprecated)]
    Heal(mut Health, mut Mana) { run {} }
}

fn main() {}
