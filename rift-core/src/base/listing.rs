//! The key under which a world remembers what a system has seen.

use std::sync::Arc;

/// Whether a reader can affect the game, or serves render alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[doc(hidden)]
pub enum Audience {
    Tick,
    Render,
}

/// One appearance of a system in a loop, named so that a later build can find it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Listing {
    pub loop_name: Arc<str>,
    pub system: Arc<str>,
    /// How many systems of this name come before it.
    pub number: u32,
    pub audience: Audience,
}
