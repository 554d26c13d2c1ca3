#![allow(dead_code)]

#[rift::component]
struct Health(i32);

rift::group! { Around(Health) { position: [i32; 2] { (health) -> [health.0, 0] } } }

rift::net::replicate! { Realm { interest(Around, 1.5) } }

fn main() {
    rift::net::Server::<Realm>::new();
}
