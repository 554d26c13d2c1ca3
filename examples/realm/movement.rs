//! Deciding where to go. The kit's `WalkSystem` takes the steps.

use rift::kit::{Route, Running, Tile, WalkSystem};
use rift::prelude::*;

use crate::combat::{Archer, Targets};
use crate::creatures::{Home, Map, Side, Steered};

const WANDER_RADIUS: i32 = 10;
pub const GIVE_UP_DISTANCE: u32 = 12;

system! {
    pub Movement { run(Wander, Chase, WalkSystem, CatchBreath) }

    Wander(mut Route, Home, Side, !Targets, !Steered) {
        parallel = true
        uses { map: Map }
        run { (route, home, side) ->
            if !route.is_empty() || !rng.chance(0.2) {
                return;
            }
            let mut near = |centre: i32| (centre + rng.range(-WANDER_RADIUS..=WANDER_RADIUS)).clamp(0, map.side - 1);
            route.go_to(Tile::new(near(home.0.x), near(home.0.y)));
            if *side == Side::Player && rng.chance(0.5) {
                entity.add(Running);
            }
        }
    }

    /// A creature follows its target until the target is dead or too far away.
    Chase(mut Route, Tile, Targets -> (Tile, Inactive?), Archer?) {
        parallel = true
        run { (route, tile, (&goal, dead), archer) ->
            route.stop();
            if dead.is_some() || tile.distance(goal) >= GIVE_UP_DISTANCE {
                entity.unrelate_all::<Targets>();
            } else if archer.is_none() || tile.distance(goal) > Archer::RANGE {
                route.go_to(goal);
            }
        }
    }

    CatchBreath(Route, Running) {
        run { (route) ->
            if route.is_empty() {
                entity.remove::<Running>();
            }
        }
    }
}
