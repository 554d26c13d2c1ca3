//! The plain values that every other layer is written in.

mod bitset;
mod chunk;
mod entity;
mod error;
mod id_map;
mod list_map;
mod listing;
mod lists;
mod opaque;
mod panics;
mod platform;
mod rng;
mod save_fault;
mod sort;
mod spare;
mod time;
mod type_name;

pub use bitset::{BitSet, EMPTY, slots_in, word_of_range};
pub use chunk::Chunk;
#[cfg(feature = "reflect")]
pub(crate) use entity::SERDE_NAME;
pub use entity::{Entity, EntityId};
pub(crate) use error::Cause;
pub use error::{Conflict, Error, Result};
pub(crate) use id_map::Direction;
pub use id_map::IdMap;
pub use list_map::{ListMap, ListSet};
pub use listing::{Audience, Listing};
pub use lists::{ToList, joined};
pub use opaque::{Opaque, opaque};
pub use panics::{FirstPanic, Unshared};
pub use platform::{HAS_OPERATING_SYSTEM, check_operating_system};
pub use rng::{Rng, StreamKey};
pub use save_fault::SaveFault;
pub use sort::{sort_by, sort_by_number, sort_often};
pub use spare::{is_oversized, release_spare, release_spare_entries};
pub use time::{Clock, DEFAULT_TICK, Time};
pub use type_name::{short_name, snake_case, without_paths};
