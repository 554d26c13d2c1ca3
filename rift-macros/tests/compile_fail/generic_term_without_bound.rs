#![allow(dead_code)]

use rift::prelude::*;

system! {
    Mistake<T>(T) { run {} }
}

fn main() {}
