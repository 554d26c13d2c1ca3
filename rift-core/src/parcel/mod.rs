//! Copying an entity, with all that goes with it, to another world or within its own.

mod arrive;
mod calls;
mod contents;
mod duplicate;
mod numbering;
mod read;
mod stored;
mod write;

pub use stored::Parcel;
