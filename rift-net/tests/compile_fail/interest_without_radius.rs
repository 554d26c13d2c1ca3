#![allow(dead_code)]

rift::net::replicate! { Realm { interest(Around) } }

fn main() {
    rift::net::Server::<Realm>::new();
}
