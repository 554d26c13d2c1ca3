//! The rules. They hear of the outside only through events, so a journal can replay every tick.

mod accounts;
mod borders;
mod characters;
mod chat;
mod door;
mod keeper;
mod orders;
mod recovery;
mod region;
mod sessions;

pub use accounts::{Account, Dismissed, LoggedIn, Notice, Stored, Visit};
pub use recovery::Reinstated;
pub use region::Region;
use rift::kit::{ExpirySystem, FlightSystem};
use rift::prelude::*;

use crate::creatures::{Map, Populate};
use crate::{combat, death, loot, movement};

game_loop! {
    pub Game {
        tick = 600ms
        startup(Populate, borders::KeepOwnPart)
        // A client may come, act and go within one tick, so these must keep their order.
        pre(borders::HoldBack, sessions::Enter, characters::Settle, orders::Orders, chat::Talk, sessions::Leave)
        main(combat::PickTarget, movement::Movement, FlightSystem, combat::Combat)
        post(death::Die, loot::Loot, ExpirySystem, accounts::SendNotices, borders::Cross)
    }
}

/// A world that the first tick fills with this many creatures.
pub fn new_world(npcs: u32, seed: u64) -> World {
    let mut world = World::with_seed(seed);
    world.insert_resource(Map::for_population(npcs));
    world
}
