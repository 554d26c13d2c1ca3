#![allow(dead_code)]

use rift::prelude::*;

#[rift::component]
struct Health(i32);

system! {
    Mistake(Health -> [Entity]) { run {} }
}

fn main() {}
