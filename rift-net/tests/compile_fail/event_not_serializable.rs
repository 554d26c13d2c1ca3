#![allow(dead_code)]

#[derive(rift::Event)]
struct Chat;

rift::net::replicate! { Realm { events(Chat) } }

fn main() {
    rift::net::Server::<Realm>::new();
}
