//! What a server reads from a world, and a client writes into its mirror.

mod events;
mod follower;
mod mirror;
mod slots;
mod surroundings;

pub use events::EventReader;
pub use follower::{Dependants, Follower};
pub use mirror::{as_one_operation, put, remove_name};
pub use slots::{dead_handle, entity_at, generation_of, handle, inactive_slots, resource_digest, saved_as, slot_of};
pub use surroundings::{Search, Surroundings, surroundings};

pub use crate::base::{BitSet, snake_case};
pub use crate::types::{Refusal, read_first, write_one};
