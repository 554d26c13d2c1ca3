#![allow(dead_code)]

#[rift::resource]
struct Weather;

rift::net::replicate! { Realm { public(Weather) } }

fn main() {
    rift::net::Server::<Realm>::new();
}
