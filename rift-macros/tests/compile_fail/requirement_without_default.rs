#![allow(dead_code)]

#[rift::component]
struct Health(i32);

#[rift::component(requires(Health))]
struct Goblin;

fn main() {}
