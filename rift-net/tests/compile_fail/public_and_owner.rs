#![allow(dead_code)]

#[rift::component]
struct Health(i32);

rift::net::replicate! { Realm { public(Health) owner(Health) } }

fn main() {
    rift::net::Server::<Realm>::new();
}
