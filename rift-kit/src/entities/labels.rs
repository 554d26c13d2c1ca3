//! What an entity is to the game's own tables and screens. No system of the kit reads these.

use rift_macros::Component;
use serde::{Deserialize, Serialize};

use crate::Tile;

/// The name that players see. Unlike `Name`, it need not be unique.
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
    NpcId = "rift.npc_id";
    /// A row in the game's table of items.
    ItemId = "rift.item_id";
    /// A row in the game's table of projectiles.
    ProjectileId = "rift.projectile_id";
    /// A row in the game's table of scenery.
    ObjectId = "rift.object_id";
    /// A row in the game's table of sounds.
    SoundId = "rift.sound_id";
    /// How many items are in a stack.
    Quantity = "rift.quantity";
}

/// How far a sound carries.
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
