#![allow(dead_code)]

#[rift::resource(default)]
struct Score(u32);

fn main() {}
