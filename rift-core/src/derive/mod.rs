//! What the derives and macros call to describe a type. It rests on every layer, as each attaches its own part.

mod builtin;
mod describe;
mod generic;
mod identical;
mod probe;
mod relation;

pub use describe::{Detect, Saveable, Undetected};
pub use generic::*;
pub use identical::{Fields, UnknownFields};
pub use probe::*;
