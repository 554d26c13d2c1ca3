#![allow(dead_code)]

use rift::prelude::*;

#[derive(Resource)]
struct Mode(u8);

system! {
    Mistake { uses { mode: watch(Mode) } run {} }
}

fn main() {}
