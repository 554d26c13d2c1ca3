//! Any body in a sound envelope is refused with the world unchanged, or gives entities that play on and can travel again.

#![no_main]

mod envelope;
#[path = "../../tests/gameplay/hero.rs"]
mod hero;
#[allow(dead_code)]
#[path = "../../tests/engine/support.rs"]
mod support;
#[allow(dead_code)]
#[path = "../../tests/gameplay/types.rs"]
mod types;

use rift::Parcel;
use rift::prelude::*;

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    let Ok(parcel) = Parcel::from_bytes(&envelope::sealed(b"RIFTPRCL", 1, body)) else { return };
    let (mut world, [.., resident, _, _, _, _]) = hero::hero();
    world.set_name(resident, "bob").unwrap();
    let before = world.checksum().unwrap();
    let root = match world.import(&parcel) {
        Ok(root) => root,
        Err(error) => return assert_eq!(world.checksum().unwrap(), before, "{error}"),
    };
    World::new().import(&world.export(root).unwrap()).unwrap();
    world.duplicate(root).unwrap();

    let (mut save, mut copy) = (Vec::new(), World::new());
    world.save(&mut save).unwrap();
    copy.load(&save[..]).unwrap();
    for world in [&mut world, &mut copy] {
        // A timer may do what is an error, and that is fair.
        (0..3).for_each(|_| _ = hero::Idle::tick(world));
    }
    assert_eq!(world.checksum().unwrap(), copy.checksum().unwrap());
    world.clear();
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    envelope::mutate(data, size, max_size, seed)
});
