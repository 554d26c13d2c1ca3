use rift::__private::{Declaration, TypeInfo};
use rift::prelude::*;

#[derive(Component, Resource)]
struct Bag;

struct Aliasing;

impl System for Aliasing {
    fn declare(system: &mut Declaration) {
        system.signature().write::<Bag>().write::<Bag>().terms[1].info = TypeInfo::resource::<Bag>();
    }
}

fn main() {}
