#![allow(dead_code)]

use rift::prelude::*;

#[rift::component]
struct Health(i32);

#[rift::relation(one)]
struct Targets;

system! {
    Mistake { uses { aiming: view(Targets -> (mut Health)) } run {} }
}

fn main() {}
