#![allow(dead_code)]

#[rift::component]
struct Health(i32);

type Life = Health;

rift::net::replicate! { Realm { public(Health) owner(Life) } }

fn main() {
    rift::net::Server::<Realm>::new();
}
