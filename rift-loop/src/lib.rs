//! The game loop of Rift: it decides when each system runs, which packs serve them, and how a tick ends.
//!
//! Programs depend on `rift-ecs`, which re-exports the supported part of this crate.

mod behaviour;
mod describe;
mod dsl;
mod game_loop;
mod loop_call;
#[cfg(feature = "metrics")]
mod metrics;
mod outcome;
mod pacing;
mod phase;
mod plans;
mod review;
mod runner;
mod stopwatch;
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
    pub use crate::outcome::Step;
    pub use crate::phase::Phase;
    pub use crate::runner::Runner;

    /// What the constants beside a system or a loop import. Each path and each `use` costs time on every build, and the
    /// underscores keep these names from hiding the user's.
    pub mod checks {
        pub use rift_core::__private::{
            ComponentProbe as __Component, Fallback as _, RelationProbe as __Relation, ResourceProbe as __Resource,
            Same as __Same, fault_if as __fault_if, first_fault as __first_fault, refuse as __refuse,
            refuse_if as __refuse_if,
        };

        pub use crate::system::SystemProbe as __System;
    }

    /// Runs ticks that an operator should not take for the game's own, such as those of a replay.
    pub fn without_metrics<R>(ticks: impl FnOnce() -> R) -> R {
        #[cfg(feature = "metrics")]
        let _muted = ::metrics::set_default_local_recorder(&::metrics::NoopRecorder);
        ticks()
    }
}
