//! Any body in a sound envelope is refused with the world unchanged, or gives a world that plays on and saves again.

#![no_main]

#[allow(dead_code, unused_imports)]
#[path = "../../tests/engine/rollback.rs"]
mod rollback;
#[allow(dead_code)]
#[path = "../../tests/engine/support.rs"]
mod support;

use std::time::Duration;

use rift::prelude::*;
use rollback::{Colony, Pouch, loaded, saved};

/// With the right length and checksum, since no mutation would otherwise reach the decoder.
fn sealed(body: &[u8]) -> Vec<u8> {
    let mut save = [b"RIFTSAVE\x01\0\0\0", &(body.len() as u64).to_le_bytes()[..], body].concat();
    save.extend(xxhash_rust::xxh3::xxh3_64(&save).to_le_bytes());
    save
}

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    let mut world = World::new();
    world.register::<Pouch<String>>();
    world.spawn(support::A(7));
    let before = world.checksum().unwrap();
    if let Err(error) = world.load(&sealed(body)[..]) {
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

// A save is full of lengths, which most mutations break. So half of them only put an extreme number somewhere.
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let mut rng = Rng::new(seed.into());
    if size < 8 || rng.chance(0.5) {
        return libfuzzer_sys::fuzzer_mutate(data, size, max_size);
    }
    let (width, near) = (*rng.pick(&[1, 4, 8]).unwrap(), rng.range(0..4));
    let number = *rng.pick(&[near, u64::MAX - near]).unwrap();
    let start = rng.range(0..=size - width);
    data[start..start + width].copy_from_slice(&number.to_le_bytes()[..width]);
    size
});
