//! The game of `examples/realm` and a swarm that computes in floats, built both natively and as WebAssembly.
//! `tests/parity.test.mjs` compares the two.

#[path = "../../../realm/combat.rs"]
mod combat;
#[path = "../../../realm/creatures.rs"]
mod creatures;
#[path = "../../../realm/death.rs"]
mod death;
#[path = "../../../realm/loot.rs"]
mod loot;
#[path = "../../../realm/movement.rs"]
mod movement;
#[path = "../../../realm/report.rs"]
mod report;

#[cfg(target_family = "wasm")]
mod exports;
mod swarm;

use rift::kit::{ExpirySystem, FlightSystem};
use rift::prelude::*;

game_loop! {
    pub Game {
        tick = 100ms
        startup(creatures::Populate, swarm::Hatch)
        pre(combat::PickTarget)
        main(movement::Movement, FlightSystem, combat::Combat, swarm::Swarm)
        post(death::Die, loot::Loot, ExpirySystem, report::Count)
    }
}

pub fn new_world(seed: u64) -> World {
    let mut world = World::with_seed(seed);
    world.insert_resource(creatures::Map::for_population(800));
    world
}

/// Runs some ticks. Gives the checksum after each, a line apiece, and then the counts of what has happened.
pub fn play(world: &mut World, ticks: u32) -> rift::Result<String> {
    let mut lines = Vec::new();
    for _ in 0..ticks {
        Game::tick(world)?;
        lines.extend(format!("checksum {:016x}\n", world.checksum()?).bytes());
    }
    report::write(world, &mut lines)?;
    swarm::report(world, &mut lines)?;
    Ok(String::from_utf8_lossy(&lines).into_owned())
}
