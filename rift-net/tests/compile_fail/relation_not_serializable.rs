#![allow(dead_code)]

#[derive(rift::Relation)]
struct InBagOf;

rift::net::replicate! { Realm { owner(InBagOf) } }

fn main() {
    rift::net::Server::<Realm>::new();
}
