#![allow(dead_code)]

#[derive(rift::Component)]
struct Health(i32);

rift::net::replicate! { Realm { public(Health) } }

fn main() {
    rift::net::Server::<Realm>::new();
}
