//! What there is to draw.

use rift::kit::{DisplayName, ItemId, NpcId, ObjectId, ProjectileId, Quantity, Tile};
use rift::prelude::*;
use serde::Serialize;

use crate::combat::{Health, Poisoned, Targets};
use crate::creatures::{Map, SPIDER, Side, Steered};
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
    look: Look,
    x: i32,
    y: i32,
    name: Option<String>,
    health: Option<Health>,
    poisoned: bool,
    target: Option<EntityId>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Look {
    Own,
    Ally,
    Goblin,
    Spider,
    Loot,
    Arrow,
    Tree,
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
            look: Look::of(entity, mirror)?,
            x,
            y,
            name: mirror.get(entity).map(|DisplayName(name)| printable(name)),
            health: mirror.get(entity).cloned(),
            poisoned: mirror.has::<Poisoned>(entity),
            target: mirror.target::<Targets>(entity).and_then(|target| mirror.id_of(target)),
        })
    }
}

impl Look {
    fn of(entity: Entity, mirror: &World) -> Option<Self> {
        Some(match mirror.get(entity) {
            Some(Side::Player) if mirror.has::<Steered>(entity) => Self::Own,
            Some(Side::Player) => Self::Ally,
            Some(Side::Npc) if mirror.get(entity) == Some(&NpcId(SPIDER)) => Self::Spider,
            Some(Side::Npc) => Self::Goblin,
            None if mirror.has::<ItemId>(entity) => Self::Loot,
            None if mirror.has::<ProjectileId>(entity) => Self::Arrow,
            None if mirror.has::<ObjectId>(entity) => Self::Tree,
            None => return None,
        })
    }
}

impl Stack {
    fn of((ItemId(id), Quantity(count)): (ItemId, Quantity)) -> Self {
        Self { name: if id == COINS { "coins".into() } else { format!("of item {id}") }, count }
    }
}
