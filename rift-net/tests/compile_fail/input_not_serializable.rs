#![allow(dead_code)]

#[derive(rift::Event)]
struct Walk;

rift::net::replicate! { Realm { inputs(Walk) } }

fn main() {
    rift::net::Server::<Realm>::new();
}
