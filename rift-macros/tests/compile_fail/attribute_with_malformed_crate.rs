#![allow(dead_code)]

#[rift::component(crate = 5)]
struct Wind(u8);

fn main() {
    rift::World::new().spawn(Wind(1).clone());
}
