//! Work that systems and hooks queue for later.

mod deferred;
mod handles;
mod queue;
#[allow(unsafe_code, reason = "untyped storage")]
mod tape;

pub use handles::{Commands, EntityCommands, SpawnCommands};
pub use queue::{IdleQueue, Queue};
pub use tape::{Command, Tape};
