#![allow(dead_code)]

use rift::prelude::*;

#[derive(Component, Resource)]
struct Health(i32);

system! {
    Heal { uses { #[cfg_attr(true, allow(unused))] health: Health } run {} }
}

fn main() {}
