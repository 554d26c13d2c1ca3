//! What the dead leave behind. An item is on the ground if it has a `Tile`, and in an inventory if it has a parent.

use rift::kit::{GroundItem, ItemId, Lifetime, Tile};
use rift::prelude::*;

use crate::creatures::Side;
use crate::death::Died;

pub const COINS: u32 = 995;
const TICKS_ON_THE_GROUND: u32 = 40;
pub const INVENTORY_SIZE: usize = 8;

group! {
    PlayersByTile(Tile, Side) {
        where { (_, side) -> *side == Side::Player }
        key: Tile { (tile) -> *tile }
    }
}

system! {
    pub Loot { run(DropLoot, PickUp) }

    DropLoot {
        uses { deaths: events(Died), inventories: view(Children, Inactive) }
        run {
            for death in deaths {
                for &item in inventories.get(death.creature).into_iter().flat_map(|(items, _)| items) {
                    commands.entity(item).unparent();
                    commands.entity(item).add((death.tile, Lifetime { ticks: TICKS_ON_THE_GROUND }));
                }
                if death.side == Side::Npc {
                    let coins = GroundItem::create(COINS, rng.range(1..100), death.tile);
                    commands.spawn(coins.lasting(TICKS_ON_THE_GROUND));
                }
            }
        }
    }

    PickUp(Tile, ItemId) {
        parallel = true
        uses { players: view(Entity, Children?) in PlayersByTile }
        run { (tile) ->
            let mut here = players.at(tile);
            if let Some((player, _)) = here.find(|(_, items)| items.is_none_or(|items| items.len() < INVENTORY_SIZE)) {
                entity.remove::<(Tile, Lifetime)>();
                entity.child_of(player);
            }
        }
    }
}
