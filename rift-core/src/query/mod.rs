//! Walking and looking up components.
//!
//! Everything here reads and writes values through raw pointers while the world is borrowed. That is sound because of
//! one check for each query or plan, which refuses a type that is written and also reached another way.

#![allow(unsafe_code)]

mod blocks;
#[cfg(debug_assertions)]
mod compact;
mod group_scan;
mod group_view;
mod iter;
mod join;
mod parallel;
mod pass;
mod planned;
mod run;
#[cfg_attr(debug_assertions, allow(dead_code, reason = "a debug build takes `compact`, but still checks this"))]
mod solid;
mod survive;
mod terms;
mod turn;
mod uses;
mod view;
mod walk;
mod watch;

pub use group_view::GroupView;
pub use iter::QueryIter;
pub use join::{JoinAll, JoinOne, Joining, MaybeJoinOne, PairData};
pub use parallel::map_jobs;
pub use pass::Passes;
pub use run::Occasion;
pub use terms::{Query, ReadQuery, Sealed, Terms};
pub use turn::{Moment, Turn};
pub use uses::{EventsOf, GroupViewOf, MaybeRead, MaybeWrite, Read, Unused, Uses, ViewOf, Write};
pub use view::View;
pub use watch::{Watch, WatchOf};
