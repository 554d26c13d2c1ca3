#![allow(dead_code)]

use rift::prelude::*;

#[derive(Component)]
struct Slot<T>(T);

system! {
    Mistake<T>(mut Slot<T>) { run {} }
}

fn main() {}
