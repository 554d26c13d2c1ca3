#![allow(dead_code)]

#[rift::resource]
struct Title<'a>(&'a str);

fn main() {}
