#![allow(dead_code)]

#[rift::event]
struct Walk;

rift::net::replicate! { Realm { input(Walk) } }

fn main() {
    rift::net::Client::<Realm>::new().send(Walk);
}
