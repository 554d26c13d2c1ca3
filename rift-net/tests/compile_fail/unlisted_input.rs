#![allow(dead_code)]

#[rift::event]
struct Walk;
#[rift::event]
struct Attack;
#[rift::event]
struct Chat;

rift::net::replicate! { Realm { inputs(Attack, Chat) } }

fn main() {
    rift::net::Client::<Realm>::new().send(Walk);
}
