//! The creatures that players steer.

use rift::kit::{Actor, Tile};
use rift::net::{ClientId, Owner};
use rift::prelude::*;

use super::region::Region;
use crate::creatures::{Creature, Home, Map, Side, Steered};

const VILLAGE_SIZE: u32 = 20;

group! {
    /// Finds a client's character, dead or alive, without a look at anyone else's.
    pub ByClient(Owner, Inactive?) { key: ClientId { (owner) -> owner.0 } }
}

/// Where new characters make their home. Friends who join together meet there, and a crowd still spreads over the map.
#[rift::resource(default)]
#[derive(Default)]
struct Village {
    tile: Tile,
    vacancies: u32,
}

system! {
    /// Gives a new character a body, and a home in the zone that its player has logged in to.
    pub Settle(Name, Steered, Owner, !Home) {
        uses { map: Map, region: Region, village: mut Village }
        run { (name, _) ->
            if village.vacancies == 0 {
                *village = Village { tile: region.any_tile(map, rng), vacancies: VILLAGE_SIZE };
            }
            village.vacancies -= 1;
            entity.add((Actor::create(&**name, village.tile), Creature::new(Side::Player, village.tile, rng)));
        }
    }
}
