//! Any body in a sound envelope is refused with the world unchanged, or gives a world that plays on and saves again.

#![no_main]

mod envelope;
#[allow(dead_code, unused_imports)]
#[path = "../../tests/engine/rollback.rs"]
mod rollback;
#[allow(dead_code)]
#[path = "../../tests/engine/support.rs"]
mod support;

use std::time::Duration;

use rift::prelude::*;
use rollback::{Colony, Pouch, loaded, saved};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [version, body @ ..] = input else { return };
    let mut world = World::new();
    world.register::<Pouch<String>>();
    world.spawn(support::A(7));
    let before = world.checksum().unwrap();
    if let Err(error) = world.load(&envelope::sealed(b"RIFTSAVE", (*version).into(), body)[..]) {
        assert_eq!(world.checksum().unwrap(), before, "{error}");
        return;
    }
    world.to_json().unwrap();
    let mut copy = loaded(&saved(&world));
    for world in [&mut world, &mut copy] {
        // A missing resource is a fair error.
        _ = Colony::frame(world, Duration::from_millis(250));
    }
    assert_eq!(world.checksum().unwrap(), copy.checksum().unwrap());
    loaded(&saved(&world)).clear();
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    envelope::mutate(data, size, max_size, seed)
});
