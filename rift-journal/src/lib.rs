//! A journal that keeps a world of the Rift ECS through a crash.
//!
//! A tick is deterministic, so a [`Journal`] stores only the events that came from outside, and now and then a save. The
//! manual's page `docs/journal.md` has the rules, the limits and the stored format.

mod error;
mod journal;
mod options;
mod recovery;
mod replay;
mod saver;
mod store;

pub use error::JournalError;
pub use journal::Journal;
pub use options::Options;
pub use recovery::Recovered;
