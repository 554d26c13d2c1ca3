use std::path::{Path, PathBuf};

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rift::kit::{Transform, Vec3};
use rift::prelude::*;
use serde_json::Value;

pub type Random = Xoshiro256PlusPlus;

pub fn seeded(seed: u64) -> Random {
    Random::seed_from_u64(seed)
}

pub fn random_vector(random: &mut Random, low: f32, high: f32) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| random.random_range(low..high)))
}

pub fn random_pose(random: &mut Random, reach: f32) -> Transform {
    Transform::at(random_vector(random, -reach, reach)).with_degrees(random_vector(random, -180.0, 180.0))
}

pub fn ticks<L: GameLoop>(world: &mut World, count: u32) {
    (0..count).for_each(|_| L::tick(world).unwrap());
}

/// Saves `world` and loads it into `into`.
pub fn reloaded(world: &World, mut into: World) -> World {
    let mut bytes = Vec::new();
    world.save(&mut bytes).unwrap();
    into.load(&bytes[..]).unwrap();
    into
}

/// Ticks `world` beside a copy that goes through a save before every tick, and one that goes through a snapshot.
pub fn ticks_across_saves<L: GameLoop>(world: &mut World, count: u32) {
    let mut loaded = reloaded(world, World::new());
    let mut snapshot = world.snapshot().unwrap();
    for _ in 0..count {
        let mut restored = World::new();
        restored.restore(&snapshot).unwrap();
        for copy in [&mut *world, &mut loaded, &mut restored] {
            L::tick(copy).unwrap();
        }
        assert_eq!([loaded.checksum().unwrap(), restored.checksum().unwrap()], [world.checksum().unwrap(); 2]);
        (loaded, snapshot) = (reloaded(&loaded, World::new()), restored.snapshot().unwrap());
    }
}

/// A path in the reference data, which lies beside the repository.
pub fn shared(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared").join(path)
}

pub fn shared_json(path: &str) -> Value {
    let path = shared(path);
    let text = std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    serde_json::from_str(&text).unwrap()
}
