//! Work that systems and hooks queue for later.

mod deferred;
mod handles;
mod later;
mod queue;
mod slots;
#[allow(unsafe_code, reason = "untyped storage")]
mod tape;

pub use handles::{Commands, EntityCommands, SpawnCommands};
pub use later::{EntityLater, Later};
pub use queue::{IdleQueue, Queue};
pub use slots::Slots;
#[cfg(feature = "threads")]
pub use slots::Turnstile;
pub use tape::{Aim, Command, Tape};
