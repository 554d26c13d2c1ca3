#![allow(dead_code)]

use rift::prelude::*;

#[derive(Component, Resource)]
struct Health(i32);

type Life = Health;

system! {
    Heal {
        uses {
            #[cfg(true)] patients: view(mut Health),
            #[cfg(false)] donors: view(Health),
            #[cfg(not(false))] others: view(Life),
        }
        run {}
    }
}

fn main() {}
