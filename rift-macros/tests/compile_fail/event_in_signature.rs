#![allow(dead_code)]

use rift::prelude::*;

#[rift::event]
struct Died(Entity);

system! {
    Mistake(Died) { run {} }
}

fn main() {}
