//! The rules. They hear of the outside only through events, so a journal can replay every tick.

mod accounts;
mod characters;
mod chat;
mod orders;

pub use accounts::{Account, Dismissed, LoggedIn, Stored};
use rift::kit::{ExpirySystem, FlightSystem};
use rift::prelude::*;

use crate::creatures::{Map, Populate};
use crate::{combat, death, loot, movement};

game_loop! {
    pub Game {
        tick = 600ms
        startup(Populate)
        // A client may come, act and go within one tick, so the first five must keep this order.
        pre(accounts::Enter, characters::Settle, orders::Orders, chat::Talk, accounts::Leave, combat::PickTarget)
        main(movement::Movement, FlightSystem, combat::Combat)
        post(death::Die, loot::Loot, ExpirySystem)
    }
}

/// A world that the first tick fills with this many creatures.
pub fn new_world(npcs: u32, seed: u64) -> World {
    let mut world = World::with_seed(seed);
    world.insert_resource(Map::for_population(npcs));
    world
}
