//! What the derives and macros call to describe a type. It rests on every layer, as each attaches its own part.

mod builtin;
mod describe;
mod identical;
mod probe;

pub use describe::{Detect, Saveable, Undetected};
pub use identical::{Fields, UnknownFields};
pub use probe::*;
