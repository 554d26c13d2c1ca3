//! Work that systems and hooks queue for later.

mod deferred;
mod handles;
mod queue;

pub use handles::{Commands, EntityCommands, SpawnCommands};
pub(crate) use queue::{IdleQueue, Queue};
