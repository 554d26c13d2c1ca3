//! Who lives in the realm.

use rift::prelude::*;
use serde::{Deserialize, Serialize};

use crate::combat::{Fighter, Health, Venomous};
use crate::movement::{Destination, Tile};
use crate::report::Chronicle;

/// A square of tiles.
#[derive(Resource, Clone, Serialize, Deserialize)]
#[resource(serializable)]
pub struct Map {
    population: u32,
    pub side: i32,
}

impl Map {
    pub fn for_population(population: u32) -> Self {
        Self { population, side: (population * 12).isqrt().max(8) as i32 }
    }
}

#[derive(Component, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[component(serializable)]
pub enum Side {
    Player,
    Npc,
}

/// Where a creature wanders, and comes back to life.
#[derive(Component, Clone, Serialize, Deserialize)]
#[component(serializable)]
pub struct Home(pub Tile);

#[derive(Bundle)]
struct Creature {
    side: Side,
    tile: Tile,
    home: Home,
    destination: Destination,
    health: Health,
    fighter: Fighter,
}

impl Creature {
    fn new(side: Side, map: &Map, rng: &mut Rng) -> Self {
        let tile = Tile { x: rng.range(0..map.side), y: rng.range(0..map.side) };
        let (health, strength) = match side {
            Side::Player => (rng.range(40..100), rng.range(4..12)),
            Side::Npc => (rng.range(10..50), rng.range(1..7)),
        };
        let (health, fighter) = (Health::full(health), Fighter::new(strength));
        Self { side, tile, home: Home(tile), destination: Destination(tile), health, fighter }
    }
}

system! {
    /// One creature in five is a player, and one in five a venomous NPC.
    pub Populate {
        uses { map: Map }
        run {
            commands.defer(|world| world.insert_resource(Chronicle::default()));
            for number in 0..map.population {
                match number % 5 {
                    0 => commands.spawn(Creature::new(Side::Player, map, rng)),
                    1 => commands.spawn((Creature::new(Side::Npc, map, rng), Venomous)),
                    _ => commands.spawn(Creature::new(Side::Npc, map, rng)),
                };
            }
        }
    }
}
