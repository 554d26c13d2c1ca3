#![allow(dead_code)]

#[rift::event]
#[rift::component(verison = 2)]
struct Wind(u8);

fn main() {
    rift::World::new().spawn(Wind(1).clone());
}
