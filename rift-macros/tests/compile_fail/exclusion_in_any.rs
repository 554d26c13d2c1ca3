#![allow(dead_code)]

use rift::prelude::*;

#[rift::component]
struct Health(i32);

system! {
    Mistake(any(Inactive, !Health)) { run {} }
}

fn main() {}
