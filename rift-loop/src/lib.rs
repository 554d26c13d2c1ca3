//! The systems, phases and game loop of Rift.
//!
//! Programs depend on `rift-ecs`, which re-exports the supported part of this crate.

mod behaviour;
mod describe;
mod dsl;
mod game_loop;
mod pacing;
mod phase;
mod system;

pub use behaviour::{OnRender, OnUpdate, Render, Turn, Update};
pub use describe::{Schedule, ScheduledSystem};
pub use game_loop::GameLoop;
pub use rift_core::*;
pub use system::System;

/// What generated code and Rift's other crates need. It may change in any release.
#[doc(hidden)]
#[allow(missing_docs, reason = "it is no public interface")]
pub mod __private {
    pub use rift_core::__private::*;
    pub use rift_macros::{expand_game_loop, expand_group, expand_system};

    pub use crate::game_loop::Phases;
    pub use crate::phase::Phase;
    pub use crate::system::SystemProbe;
}
