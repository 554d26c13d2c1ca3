//! Dying, and coming back.

use rift::prelude::*;
use serde::{Deserialize, Serialize};

use crate::combat::{Health, Poisoned, Target};
use crate::creatures::{Home, Side};
use crate::movement::{Destination, Tile};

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
                entity.remove::<Target>();
                entity.remove::<Poisoned>();
                entity.add((Inactive, Dead { until: time.tick + if side == Side::Player { 5 } else { 25 } }));
            }
        }
    }

    pub Respawn(Dead, Home, mut Health, mut Tile, mut Destination, Inactive) {
        run { (dead, home, health, tile, destination) ->
            if time.tick >= dead.until {
                health.restore();
                (*tile, destination.0) = (home.0, home.0);
                entity.remove::<Dead>();
                entity.remove::<Inactive>();
            }
        }
    }
}
