//! Walking and looking up components.
//!
//! Everything here reads and writes values through raw pointers while the world is borrowed. That is sound because of
//! one check for each query or plan, which refuses a type that is written and also reached another way.

#![allow(unsafe_code)]

mod blocks;
mod iter;
mod matches;
mod parallel;
mod pass;
mod selection;
mod solid;
mod terms;
mod uses;
mod view;
mod walk;

pub use iter::QueryIter;
pub use matches::Matches;
pub use pass::{Passes, Turn};
pub use selection::{Context, Selection, Term};
pub use terms::{Query, ReadQuery, Terms};
pub use uses::{EventsOf, GroupViewOf, MaybeRead, MaybeWrite, Read, Unused, Uses, ViewOf, Write};
pub use view::{GroupView, View};
