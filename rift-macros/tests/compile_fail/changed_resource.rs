#![allow(dead_code)]

use rift::prelude::*;

#[rift::resource]
struct Mode(u8);

system! {
    Mistake { uses { mode: changed Mode } run {} }
}

fn main() {}
