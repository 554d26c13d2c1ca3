//! Walking and running.

use rift::prelude::*;
use serde::{Deserialize, Serialize};

use crate::combat::Target;
use crate::creatures::{Home, Map, Side};

#[derive(Component, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[component(serializable)]
pub struct Tile {
    pub x: i32,
    pub y: i32,
}

impl Tile {
    /// In steps, of which a diagonal is one.
    pub fn distance(self, other: Self) -> i32 {
        (self.x - other.x).abs().max((self.y - other.y).abs())
    }

    /// The square of eight by eight tiles that it lies in.
    pub fn zone(self) -> (i32, i32) {
        (self.x >> 3, self.y >> 3)
    }
}

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(serializable)]
pub struct Destination(pub Tile);

/// Two tiles a tick, until the breath runs out.
#[derive(Component, Clone, Serialize, Deserialize)]
#[component(serializable)]
pub struct Running {
    breath: u8,
}

const WANDER_RADIUS: i32 = 10;

system! {
    pub Movement { run(Wander, Chase, Step) }

    Wander(mut Destination, Tile, Home, Side, !Target) {
        parallel = true
        uses { map: Map }
        run { (destination, tile, home, side) ->
            if destination.0 != *tile || !rng.chance(0.2) {
                return;
            }
            let mut near = |centre: i32| (centre + rng.range(-WANDER_RADIUS..=WANDER_RADIUS)).clamp(0, map.side - 1);
            destination.0 = Tile { x: near(home.0.x), y: near(home.0.y) };
            if *side == Side::Player && rng.chance(0.5) {
                entity.add(Running { breath: 12 });
            }
        }
    }

    Chase(mut Destination, Target) {
        parallel = true
        uses { tiles: view(Tile) }
        run { (destination, target) ->
            if let Some(&tile) = tiles.get(target.0) {
                destination.0 = tile;
            }
        }
    }

    Step(mut Tile, Destination, mut Running?) {
        parallel = true
        run { (tile, destination, running) ->
            let pace = if running.is_some() { 2 } else { 1 };
            tile.x += (destination.0.x - tile.x).clamp(-pace, pace);
            tile.y += (destination.0.y - tile.y).clamp(-pace, pace);
            if let Some(running) = running {
                running.breath -= 1;
                if running.breath == 0 {
                    entity.remove::<Running>();
                }
            }
        }
    }
}
