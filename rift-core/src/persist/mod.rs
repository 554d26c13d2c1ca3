//! Snapshots, saves and checksums.

mod allowance;
mod checksum;
mod contents;
mod decode;
mod diff;
mod encode;
mod facts;
mod install;
#[cfg(feature = "json")]
mod json;
mod save;
mod snapshot;
mod stored_error;
mod timers;
mod types;
mod validate;
mod wire;

pub use diff::Difference;
pub use snapshot::Snapshot;
pub use types::{Dropped, LinkedType, Serializable, check_savable};
