//! Who lives in the realm.

use rift::kit::{Actor, Npc, Tile, WorldObject};
use rift::prelude::*;

use crate::combat::{Archer, Health, Strength, Venomous};

// Rows in the tables that a client would draw from.
pub const GOBLIN: u32 = 101;
pub const SPIDER: u32 = 61;
const TREE: u32 = 1276;

/// A square of tiles.
#[rift::resource]
pub struct Map {
    population: u32,
    pub side: i32,
}

impl Map {
    pub fn for_population(population: u32) -> Self {
        Self { population, side: (population * 12).isqrt().max(8) as i32 }
    }

    pub fn any_tile(&self, rng: &mut Rng) -> Tile {
        Tile::new(rng.range(0..self.side), rng.range(0..self.side))
    }
}

#[rift::component]
#[derive(Copy, Eq, Hash)]
pub enum Side {
    Player,
    Npc,
}

/// Where a creature wanders, and comes back to life.
#[rift::component]
pub struct Home(pub Tile);

/// A client steers this creature, so it neither wanders nor starts fights by itself.
#[rift::component]
pub struct Steered;

/// What the realm adds to the kit's `Actor` and `Npc`.
#[derive(Bundle)]
pub struct Creature {
    side: Side,
    home: Home,
    health: Health,
    strength: Strength,
}

impl Creature {
    pub fn new(side: Side, home: Tile, rng: &mut Rng) -> Self {
        let (health, strength) = match side {
            Side::Player => (rng.range(40..100), rng.range(4..12)),
            Side::Npc => (rng.range(10..50), rng.range(1..7)),
        };
        Self { side, home: Home(home), health: Health::full(health), strength: Strength(strength) }
    }
}

system! {
    /// Of ten creatures, two are players, one of them with a bow, and two are venomous.
    pub Populate {
        uses { map: Map }
        run {
            for number in 0..map.population {
                let tile = map.any_tile(rng);
                let creature = Creature::new(if number % 5 == 0 { Side::Player } else { Side::Npc }, tile, rng);
                match number % 10 {
                    0 => commands.spawn((Actor::create(format!("archer {number}"), tile), creature, Archer)),
                    5 => commands.spawn((Actor::create(format!("knight {number}"), tile), creature)),
                    1 | 6 => commands.spawn((Npc::create(SPIDER).at(tile), creature, Venomous)),
                    _ => commands.spawn((Npc::create(GOBLIN).at(tile), creature)),
                };
            }
            for _ in 0..map.population / 50 {
                commands.spawn(WorldObject::create(TREE, map.any_tile(rng)));
            }
        }
    }
}
