//! Dying, and coming back.

use rift::kit::{Route, Tile, WorldSound};
use rift::prelude::*;

use crate::combat::{Health, Poisoned, Targets};
use crate::creatures::{Home, Side};

const DEATH_CRY: u32 = 512;

#[rift::event]
pub struct Died {
    pub creature: Entity,
    pub side: Side,
    pub tile: Tile,
}

system! {
    /// A dead creature is `Inactive`, so other systems pass it by. Timers bring it back to life at home.
    pub Die(Health, Side, Tile, Home) {
        run { (health, &side, &tile, home) ->
            if health.current > 0 {
                return;
            }
            commands.emit(Died { creature: entity.id(), side, tile });
            commands.spawn(WorldSound::create(DEATH_CRY, tile, 10));
            entity.unrelate_all::<Targets>();
            entity.remove::<Poisoned>();
            entity.add(Inactive);

            let respawn = entity.after(if side == Side::Player { 5 } else { 25 });
            respawn.add((Health::full(health.max), home.0, Route::default()));
            respawn.remove::<Inactive>();
        }
    }
}
