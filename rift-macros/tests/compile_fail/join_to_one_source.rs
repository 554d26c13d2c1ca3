#![allow(dead_code)]

use rift::prelude::*;

#[rift::component]
struct Health(i32);

#[rift::relation(one)]
struct Targets;

system! {
    Mistake(Targets <- (Health)) { run {} }
}

fn main() {}
