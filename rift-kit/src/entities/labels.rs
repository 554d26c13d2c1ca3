//! What an entity is to the game's own tables and screens. No system of the kit reads these.

use rift_macros::Component;
use serde::{Deserialize, Serialize};

use crate::Tile;

/// The name that players see. Unlike `Name`, it need not be unique.
///
/// ```
/// use rift::kit::{Actor, DisplayName, Tile};
/// use rift::prelude::*;
///
/// let mut world = World::new();
/// let ann = world.spawn(Actor::create("Ann", Tile::new(0, 0)));
/// assert_eq!(world.get::<DisplayName>(ann).unwrap().0, "Ann");
/// ```
#[derive(Component, Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[component(crate = rift_loop, serializable, name = "rift.display_name", category = "Identity")]
pub struct DisplayName(pub String);

macro_rules! numbers {
    ($($(#[$doc:meta])* $name:ident = $saved_name:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[component(crate = rift_loop, serializable, name = $saved_name, category = "Identity")]
        pub struct $name(pub u32);
    )*};
}

numbers! {
    /// A row in the game's table of characters.
    ///
    /// ```
    /// use rift::kit::{Npc, NpcId};
    ///
    /// assert_eq!(Npc::create(7).id, NpcId(7));
    /// ```
    NpcId = "rift.npc_id";
    /// A row in the game's table of items.
    ///
    /// ```
    /// use rift::kit::{GroundItem, ItemId, Tile};
    ///
    /// assert_eq!(GroundItem::create(995, 20, Tile::new(0, 0)).id, ItemId(995));
    /// ```
    ItemId = "rift.item_id";
    /// A row in the game's table of projectiles.
    ///
    /// ```
    /// use rift::kit::{Projectile, ProjectileId, Tile};
    ///
    /// assert_eq!(Projectile::create(4, Tile::new(0, 0), Tile::new(5, 0), 2).id, ProjectileId(4));
    /// ```
    ProjectileId = "rift.projectile_id";
    /// A row in the game's table of scenery.
    ///
    /// ```
    /// use rift::kit::{ObjectId, Tile, WorldObject};
    ///
    /// assert_eq!(WorldObject::create(12, Tile::new(0, 0)).id, ObjectId(12));
    /// ```
    ObjectId = "rift.object_id";
    /// A row in the game's table of sounds.
    ///
    /// ```
    /// use rift::kit::{SoundId, Tile, WorldSound};
    ///
    /// assert_eq!(WorldSound::create(3, Tile::new(0, 0), 10).id, SoundId(3));
    /// ```
    SoundId = "rift.sound_id";
    /// How many items are in a stack.
    ///
    /// ```
    /// use rift::kit::{GroundItem, Quantity, Tile};
    ///
    /// assert_eq!(GroundItem::create(995, 20, Tile::new(0, 0)).quantity, Quantity(20));
    /// ```
    Quantity = "rift.quantity";
}

/// How far a sound carries.
///
/// ```
/// use rift::kit::{Audible, Tile};
///
/// let whisper = Audible { radius: 1 };
/// assert!(whisper.reaches(Tile::new(0, 0), Tile::new(1, 1)));
/// assert!(!whisper.reaches(Tile::new(0, 0), Tile::new(2, 0)));
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[component(crate = rift_loop, serializable, name = "rift.audible", category = "Tiles")]
pub struct Audible {
    /// In steps. At 0 it is heard on its own tile alone.
    #[property(range = 0..=64)]
    pub radius: u32,
}

impl Audible {
    /// Whether a sound made on `source` is heard on `listener`.
    pub fn reaches(&self, source: Tile, listener: Tile) -> bool {
        source.distance(listener) <= self.radius
    }
}
