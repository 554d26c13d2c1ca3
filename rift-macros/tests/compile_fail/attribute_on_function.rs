#![allow(dead_code)]

#[rift::component]
fn wind() {}

fn main() {
    wind();
}
