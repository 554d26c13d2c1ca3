//! Snapshots, saves and checksums.

mod codec;
mod contents;
mod decode;
mod diff;
mod encode;
mod facts;
mod fault;
mod install;
#[cfg(feature = "json")]
mod json;
mod save;
mod snapshot;
mod types;
mod validate;
mod wire;

pub use codec::{Codec, Migrate, OldValue};
pub use diff::Difference;
pub use fault::SaveFault;
pub use snapshot::Snapshot;
pub use types::{LinkedType, Serializable};
