//! What the dead leave behind. An item is on the ground if it has a `Tile`, and in an inventory if it has a parent.

use rift::prelude::*;
use serde::{Deserialize, Serialize};

use crate::creatures::Side;
use crate::death::Died;
use crate::movement::Tile;

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(serializable)]
pub struct Item {
    pub coins: u32,
}

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(serializable)]
pub struct Expires {
    at: u64,
}

#[derive(Event, Clone, Serialize, Deserialize)]
#[event(serializable)]
pub enum Claimed {
    ByPlayer,
    ByTime,
}

const TICKS_ON_THE_GROUND: u64 = 40;
const INVENTORY_SIZE: usize = 8;

group! {
    PlayersByTile(Tile, Side) {
        where { (_, side) -> *side == Side::Player }
        key: Tile { (tile) -> *tile }
    }
}

system! {
    pub Loot { run(DropLoot, Claim) }

    DropLoot {
        uses { deaths: events(Died), inventories: view(Children, Inactive) }
        run {
            for death in deaths {
                let on_the_ground = (death.tile, Expires { at: time.tick + TICKS_ON_THE_GROUND });
                for &item in inventories.get(death.creature).into_iter().flat_map(|(items, _)| items) {
                    commands.entity(item).unparent();
                    commands.entity(item).add(on_the_ground.clone());
                }
                if death.side == Side::Npc {
                    commands.spawn((Item { coins: rng.range(1..100) }, on_the_ground));
                }
            }
        }
    }

    Claim(Tile, Expires) {
        parallel = true
        uses { players: view(Entity, Children?) in PlayersByTile }
        run { (tile, expires) ->
            let has_room = |(_, items): &(Entity, Option<&Children>)| items.map_or(0, |items| items.len()) < INVENTORY_SIZE;
            if let Some((player, _)) = players.at(tile).find(has_room) {
                entity.remove::<Tile>();
                entity.remove::<Expires>();
                entity.child_of(player);
                commands.emit(Claimed::ByPlayer);
            } else if time.tick >= expires.at {
                entity.despawn();
                commands.emit(Claimed::ByTime);
            }
        }
    }
}
