//! What a world knows about the loops that run on it.

mod bind;
mod check;
mod declaration;
mod loop_call;
mod plan;
mod profile;
mod review;
mod runner;
mod upkeep;

use std::any::TypeId;
use std::sync::Arc;
use std::time::Duration;

pub use declaration::{Access, Declaration, DeclaredTerm, DeclaredTerms, Order, Phase};
pub use loop_call::LoopCall;
pub use plan::{Pass, Plan, Scratch, Use};
pub use profile::{Profile, SystemProfile};
pub(crate) use review::Reviewer;
pub use runner::{Halt, Runner, Step};

use crate::time::Clock;

/// A loop, or a system run by itself, without its type.
#[doc(hidden)]
pub struct LoopSpec {
    pub id: TypeId,
    pub name: fn() -> String,
    /// `None` for `run_once`, which has no clock.
    pub tick: Option<Duration>,
    /// Every listing in order, with those of a `run(…)` after their system.
    pub declare: fn() -> Vec<Declaration>,
}

/// Whether something can affect the game, or serves render alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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

/// The part of a loop that a save holds.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Progress {
    pub name: Arc<str>,
    pub clock: Clock,
    /// The listing from which startup has yet to run, or `None` once it is over.
    pub startup_from: Option<u32>,
}

/// One loop in one world.
pub(crate) struct LoopState {
    pub progress: Progress,
    /// Unknown for a loop that only a save has named so far.
    pub id: Option<TypeId>,
    pub is_run_once: bool,
    /// Absent until they are needed, and while a runner has them.
    pub plans: Option<Box<Plans>>,
    /// Frame time that has not made a tick yet.
    pub leftover: Duration,
}

pub(crate) struct Plans {
    pub listings: Vec<(Plan, Scratch)>,
    pub tick_start: usize,
    pub render_start: usize,
    pub has_reactive: bool,
}

impl LoopState {
    pub fn new(progress: Progress) -> Self {
        Self { progress, id: None, is_run_once: false, plans: None, leftover: Duration::ZERO }
    }

    pub fn alpha(&self) -> f32 {
        match self.leftover.is_zero() {
            true => 0.0,
            false => (self.leftover.div_duration_f64(self.progress.clock.step) as f32).min(1f32.next_down()),
        }
    }
}
