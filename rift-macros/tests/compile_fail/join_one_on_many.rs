#![allow(dead_code)]

use rift::prelude::*;

#[rift::component]
struct Health(i32);

#[rift::relation]
struct Likes(f32);

system! {
    Mistake(Likes -> (Health)) { run {} }
}

fn main() {}
