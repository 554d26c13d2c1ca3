#![allow(dead_code)]

use rift::prelude::*;

#[rift::component]
struct Health(i32);

#[rift::relation(one)]
struct Targets;

system! {
    Mistake(Targets -> (mut Health)) { parallel = true, run {} }
}

fn main() {}
