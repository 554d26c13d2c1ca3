//! Handing what has left this zone's part of the map to the zone that it is in.

use rift::kit::Tile;
use rift::prelude::*;
use rift::zones::*;

use super::accounts::Errand;
use super::region::Region;
use crate::creatures::Map;

const TICKS_BETWEEN_TRIES: u64 = 10;

/// The other zone would not take this entity, so it stays here for a while.
#[rift::component]
pub struct HeldBack;

system! {
    /// Each zone fills the whole map from the same seed, and keeps its own part.
    pub KeepOwnPart(Tile) {
        uses { region: Region, map: Map }
        run { (&tile) ->
            if region.at(tile, map) != *region {
                entity.despawn();
            }
        }
    }

    /// The bag, the timers and the client come along by themselves.
    pub Cross(Tile, !Errand, !HeldBack) {
        parallel = true
        uses { region: Region, map: Map }
        when { *region != Region::Whole }
        run { (&tile) ->
            let zone = region.at(tile, map);
            if zone != *region {
                entity.send_to(zone.name());
            }
        }
    }

    pub HoldBack {
        uses { returns: events(Returned) }
        run {
            for returned in returns {
                commands.entity(returned.entity).add(HeldBack);
                commands.entity(returned.entity).after(TICKS_BETWEEN_TRIES).remove::<HeldBack>();
            }
        }
    }
}
