#![allow(dead_code)]

#[derive(rift::Resource)]
struct Weather;

rift::net::replicate! { Realm { resources(Weather) } }

fn main() {
    rift::net::Server::<Realm>::new();
}
