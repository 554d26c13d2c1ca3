#![allow(dead_code)]

#[rift::component]
struct Health(i32);

rift::group! { Living(Health) }

rift::net::replicate! { Realm { interest(Living, 15) } }

fn main() {
    rift::net::Server::<Realm>::new();
}
