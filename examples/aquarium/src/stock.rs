//! Filling the tank.

use std::f32::consts::TAU;

use rift::kit::*;
use rift::prelude::*;

use crate::fish::{Fish, Mood, SECONDS_TO_DIGEST, Species};
use crate::game::FLOOR;
use crate::paint::Lighting;
use crate::scenery::{Vent, Weed};
use crate::stage::placed;

/// Each species with its count, length and cruising speed.
const SCHOOLS: [(Species, usize, f32, f32); 5] = [
    (Species::Neon, 34, 38.0, 85.0),
    (Species::Lemon, 9, 52.0, 62.0),
    (Species::Clown, 4, 72.0, 48.0),
    (Species::Tang, 3, 98.0, 55.0),
    (Species::Angel, 2, 104.0, 34.0),
];

/// Each bed of weed with its x, height and colour.
const BEDS: [(f32, f32, [u8; 3]); 6] = [
    (60.0, 440.0, [52, 168, 104]),
    (190.0, 230.0, [140, 196, 72]),
    (440.0, 120.0, [72, 190, 140]),
    (660.0, 170.0, [214, 92, 112]),
    (850.0, 290.0, [120, 190, 80]),
    (950.0, 480.0, [40, 156, 112]),
];

system! {
    pub Stock {
        uses { world: mut World }
        run {
            // No system uses `Lighting`, so `default` would never make it.
            world.insert_resource(Lighting::default());
            if let Err(error) = fill(world, rng) {
                commands.fail(error);
            }
        }
    }
}

fn fill(world: &mut World, rng: &mut Rng) -> rift::Result<()> {
    for (species, count, length, speed) in SCHOOLS {
        let home = Vec2::new(rng.range(200.0..800.0), rng.range(180.0..520.0));
        let school = (0..count).map(|_| fish(species, home, length, speed, rng));
        family(world, &format!("{species:?}").to_lowercase(), school)?;
    }
    family(world, "weed", (0..9).flat_map(|_| BEDS).map(|(x, height, colour)| blade(x, height, colour, rng)))?;
    let vents = [(300.0, 4.0), (770.0, 2.5)];
    family(
        world,
        "vent",
        vents.map(|(x, bubbles_per_second)| Vent { position: Vec2::new(x, FLOOR), bubbles_per_second }),
    )
}

/// Spawns numbered children of one parent, which the inspector's tree shows as a folder.
fn family(world: &mut World, name: &str, members: impl IntoIterator<Item = impl Bundle>) -> rift::Result<()> {
    let parent = world.spawn(());
    world.set_name(parent, &format!("{name}s"))?;
    for (number, member) in (1..).zip(members) {
        let child = world.spawn(member);
        world.set_name(child, &format!("{name}_{number}"))?;
        world.set_parent(child, parent)?;
    }
    Ok(())
}

fn fish(species: Species, home: Vec2, length: f32, cruising_speed: f32, rng: &mut Rng) -> impl Bundle + use<> {
    let (length, stroke) = (length * rng.range(0.85..1.15), rng.range(0.0..TAU));
    let position = home + Vec2::new(rng.range(-120.0..120.0), rng.range(-70.0..70.0));
    (
        Fish { species, length, cruising_speed, facing: 1.0, stroke },
        placed(position, Vec2::X * cruising_speed),
        // Some start out hungry, so that the first click has takers.
        StateMachine { state: Mood::Fed, timer: SECONDS_TO_DIGEST * rng.range(0.3..1.3) },
    )
}

fn blade(x: f32, height: f32, colour: [u8; 3], rng: &mut Rng) -> impl Bundle + use<> {
    let (lean, height) = (rng.range(-1.0..1.0), height * rng.range(0.5..1.0));
    let root = Vec2::new(x + 26.0 * lean, FLOOR + rng.range(-12.0..40.0));
    let tip = root + Vec2::new(lean * (25.0 + 0.1 * height), -height);
    (
        Weed { root, width: rng.range(4.0..7.0) + height / 70.0, colour, in_front: root.y > FLOOR + 22.0 },
        placed(tip, Vec2::ZERO),
        Oscillation {
            amplitude: Vec2::new(0.1 * height, 0.0),
            frequency: rng.range(0.12..0.2),
            phase: rng.range(0.0..2.0),
        },
    )
}
