//! Dying, and coming back.

use rift::kit::{Route, Tile, WorldSound};
use rift::prelude::*;
use serde::{Deserialize, Serialize};

use crate::combat::{Health, Poisoned, Target};
use crate::creatures::{Home, Side};

const DEATH_CRY: u32 = 512;

/// A dead creature is `Inactive` too, so no other system has to think of it.
#[derive(Component, Clone, Serialize, Deserialize)]
#[component(serializable)]
pub struct Dead {
    until: u64,
}

#[derive(Event, Clone, Serialize, Deserialize)]
#[event(serializable)]
pub struct Died {
    pub creature: Entity,
    pub side: Side,
    pub tile: Tile,
}

system! {
    pub Die(Health, Side, Tile) {
        run { (health, &side, &tile) ->
            if health.current <= 0 {
                commands.emit(Died { creature: entity.id(), side, tile });
                commands.spawn(WorldSound::create(DEATH_CRY, tile, 10));
                entity.remove::<Target>();
                entity.remove::<Poisoned>();
                entity.add((Inactive, Dead { until: time.tick + if side == Side::Player { 5 } else { 25 } }));
            }
        }
    }

    pub Respawn(Dead, Home, mut Health, mut Tile, mut Route, Inactive) {
        run { (dead, home, health, tile, route) ->
            if time.tick >= dead.until {
                health.restore();
                route.stop();
                *tile = home.0;
                entity.remove::<Dead>();
                entity.remove::<Inactive>();
            }
        }
    }
}
