//! Snapshots, saves and checksums.

mod allowance;
mod checksum;
mod contents;
mod decode;
mod diff;
mod encode;
mod envelope;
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

pub(crate) use allowance::Allowance;
pub(crate) use decode::{check_used_up, decode_values, inconsistent};
pub use diff::Difference;
#[cfg(feature = "journal")]
pub(crate) use encode::Sorted;
pub(crate) use encode::{Detail, write_values};
pub(crate) use envelope::Envelope;
#[cfg(feature = "journal")]
pub use save::behind_links;
pub use snapshot::Snapshot;
pub use types::{Dropped, LinkedType, Serializable, check_savable};
pub(crate) use types::{Finder, UsedNames};
pub(crate) use wire::{Reader, Writer};
