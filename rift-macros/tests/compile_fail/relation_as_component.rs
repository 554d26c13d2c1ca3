#![allow(dead_code)]

use rift::prelude::*;

#[rift::relation]
struct Likes(f32);

system! {
    Mistake(Likes) { run {} }
}

fn main() {}
