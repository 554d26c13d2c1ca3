//! Copying an entity, with all that goes with it, to another world or within its own.

mod arrive;
mod calls;
mod contents;
mod duplicate;
#[cfg(feature = "journal")]
mod event;
#[cfg(feature = "journal")]
mod importer;
mod numbering;
mod read;
mod stored;
mod write;

#[cfg(feature = "journal")]
pub use contents::Members;
#[cfg(feature = "journal")]
pub use event::{read_event, write_event};
#[cfg(feature = "journal")]
pub use importer::Importer;
pub use stored::Parcel;
