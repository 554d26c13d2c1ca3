//! What is left of a world that held a million entities, once all but one have gone.

use std::time::{Duration, Instant};

use rift::prelude::*;

use crate::memory::resident_bytes;
use crate::shared::MEMORY_N;

#[derive(Component, Clone)]
struct Cargo(#[expect(dead_code, reason = "it only takes room")] [u64; 22]);

fn time_of_a_snapshot(world: &World) -> Duration {
    let mut times = [(); 7].map(|()| {
        let start = Instant::now();
        drop(world.snapshot().unwrap());
        start.elapsed()
    });
    times.sort();
    times[times.len() / 2]
}

pub fn report() {
    println!("\nthinning (a million entities of 176 bytes, and then one: resident memory, median time of a snapshot)");
    for (name, survivor) in [("the first is left", 0), ("the last is left", MEMORY_N - 1)] {
        let start = resident_bytes();
        let measure = |world: &World| ((resident_bytes() - start) / 1e6, time_of_a_snapshot(world));
        let mut world = World::new();
        let mut crowd = world.spawn_batch((0..MEMORY_N).map(|_| Cargo([1; _])));
        let full = measure(&world);
        crowd.remove(survivor);
        crowd.into_iter().for_each(|entity| world.despawn(entity).unwrap());
        let thin = measure(&world);
        println!("  {name:<18} {:.1} MB and {:.2?}, then {:.1} MB and {:.2?}", full.0, full.1, thin.0, thin.1);
    }
}
