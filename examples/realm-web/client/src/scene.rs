//! What there is to draw.

use rift::kit::{DisplayName, ItemId, Quantity, Tile};
use rift::prelude::*;
use serde::Serialize;

use crate::combat::{Health, Poisoned, Targets};
use crate::creatures::Map;
use crate::loot::{COINS, INVENTORY_SIZE};
use crate::protocol::SIGHT;
use crate::sight::Sight;
use crate::text::printable;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Scene {
    /// The length of the map's side, and how far the player sees, in tiles.
    side: i32,
    sight: i32,
    things: Vec<Thing>,
    bag: Vec<Stack>,
    bag_size: usize,
}

#[derive(Serialize)]
struct Thing {
    /// It names the entity for as long as that is in this mirror.
    id: Option<EntityId>,
    /// The name of its `Look`, in lower case.
    look: String,
    x: i32,
    y: i32,
    name: Option<String>,
    health: Option<Health>,
    poisoned: bool,
    target: Option<EntityId>,
}

#[derive(Serialize)]
struct Stack {
    name: String,
    count: u32,
}

impl Scene {
    /// `None` while the character is not in the mirror: before it has entered, and while it is dead.
    pub fn of(mirror: &World) -> Option<Self> {
        Sight(mirror).character()?;
        let things = mirror.query::<(Entity, &Tile)>().filter_map(|(entity, &tile)| Thing::of(entity, tile, mirror));
        Some(Self {
            side: mirror.resource::<Map>()?.side,
            sight: SIGHT,
            things: things.collect(),
            bag: Sight(mirror).bag().into_iter().map(Stack::of).collect(),
            bag_size: INVENTORY_SIZE,
        })
    }
}

impl Thing {
    fn of(entity: Entity, Tile { x, y }: Tile, mirror: &World) -> Option<Self> {
        Some(Self {
            id: mirror.id_of(entity),
            look: format!("{:?}", Sight(mirror).look_of(entity)?).to_lowercase(),
            x,
            y,
            name: mirror.get(entity).map(|DisplayName(name)| printable(name)),
            health: mirror.get(entity).cloned(),
            poisoned: mirror.has::<Poisoned>(entity),
            target: mirror.target::<Targets>(entity).and_then(|target| mirror.id_of(target)),
        })
    }
}

impl Stack {
    fn of((ItemId(id), Quantity(count)): (ItemId, Quantity)) -> Self {
        Self { name: if id == COINS { "coins".into() } else { format!("of item {id}") }, count }
    }
}
