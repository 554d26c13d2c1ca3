#![allow(dead_code)]

#[rift::component(transient, serializable)]
#[derive(Clone)]
struct Wind(u8);

fn main() {
    rift::World::new().spawn(Wind(1).clone());
}
