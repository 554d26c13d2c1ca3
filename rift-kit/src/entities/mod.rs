//! Ready entities for a world of tiles, and the systems that move and end them.

mod bundles;
mod flight;
mod labels;
mod lifetime;
mod tile;
mod walk;
mod waypoints;

pub use bundles::{Actor, GroundItem, Npc, Projectile, WorldObject, WorldSound};
pub use flight::{Flight, FlightSystem, Landed};
pub use labels::{Audible, DisplayName, ItemId, NpcId, ObjectId, ProjectileId, Quantity, SoundId};
pub use lifetime::{ExpirySystem, Lifetime};
pub use tile::Tile;
pub use walk::{Route, Running, WalkSystem};
