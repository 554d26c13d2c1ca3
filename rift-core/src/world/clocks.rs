//! The clock of each loop that has run in a world.

use std::any::TypeId;
use std::sync::Arc;
use std::time::Duration;

use super::{Profile, World};
use crate::base::{Clock, DEFAULT_TICK, Error, Result, Time, ToList, sort_by};

/// The part of a loop that a save holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Progress {
    pub name: Arc<str>,
    pub clock: Clock,
    /// The listing from which startup has yet to run, or `None` once it is over.
    pub startup_from: Option<u32>,
}

/// One loop, or one system that is run by itself, in one world.
#[doc(hidden)]
pub struct LoopClock {
    pub progress: Progress,
    /// Unknown for a loop that only a save has named so far.
    id: Option<TypeId>,
    is_run_once: bool,
    /// Frame time that has not made a tick yet.
    pub leftover: Duration,
}

impl LoopClock {
    fn new(progress: Progress) -> Self {
        Self { progress, id: None, is_run_once: false, leftover: Duration::ZERO }
    }
}

#[derive(Default)]
pub struct Clocks {
    /// A loop's index never changes.
    loops: Vec<LoopClock>,
    /// The loop that started or ticked last.
    active: Option<usize>,
    /// How far the last frame was between two ticks, from 0 to 1. A tick sets it to 0.
    pub alpha: f32,
    /// Absent while profiling is off.
    pub profile: Option<Box<Profile>>,
}

impl Clocks {
    #[inline(always)]
    pub fn of_loop(&mut self, index: usize) -> &mut LoopClock {
        &mut self.loops[index]
    }

    /// Makes a loop's clock the one that `World::time` gives.
    #[inline(always)]
    pub fn activate(&mut self, index: usize) {
        (self.active, self.alpha) = (Some(index), 0.0);
    }

    /// The index of a loop. It takes the clock that a save left under its name, or starts one. `tick` is `None` for a
    /// system that is run by itself.
    pub fn adopt(&mut self, id: TypeId, mut name: String, tick: Option<Duration>) -> Result<usize> {
        if let Some(known) = self.loops.iter().position(|state| state.id == Some(id)) {
            return Ok(known);
        }
        // Unit tests may run two systems of one name, and have no clock to confuse.
        while tick.is_none() && self.index_of(&name).is_some() {
            name.push('\'');
        }
        let index = match self.index_of(&name) {
            Some(index) if self.loops[index].id.is_some() => return Err(Error::DuplicateLoop { name }),
            Some(index) => index,
            None => {
                let clock = Clock::new(tick.unwrap_or(DEFAULT_TICK));
                self.loops.push(LoopClock::new(Progress { name: name.into(), clock, startup_from: Some(0) }));
                self.loops.len() - 1
            }
        };
        (self.loops[index].id, self.loops[index].is_run_once) = (Some(id), tick.is_none());
        Ok(index)
    }

    fn index_of(&self, name: &str) -> Option<usize> {
        self.loops.iter().position(|state| *state.progress.name == *name)
    }

    /// The loops that have begun, by name.
    pub(crate) fn lasting(&self) -> Vec<Progress> {
        let begun = self.loops.iter().enumerate().filter(|&(index, state)| {
            !state.is_run_once && (state.progress.startup_from != Some(0) || self.active == Some(index))
        });
        let mut loops = begun.map(|(_, state)| state.progress.clone()).to_list();
        sort_by(&mut loops, |a, b| a.name.cmp(&b.name));
        loops
    }

    pub(super) fn active_clock(&self) -> Clock {
        self.active.map_or(Clock::new(DEFAULT_TICK), |index| self.loops[index].progress.clock)
    }

    /// How many ticks the loop with this name has finished.
    pub fn ticks_of(&self, name: &str) -> u64 {
        self.index_of(name).map_or(0, |index| self.loops[index].progress.clock.ticks)
    }

    pub(crate) fn active_name(&self) -> Option<&Arc<str>> {
        self.active.map(|index| &self.loops[index].progress.name)
    }

    /// Sets these clocks, and starts every other one over.
    pub(crate) fn replace(&mut self, loops: &[Progress], active: Option<&str>) {
        for state in &mut self.loops {
            state.progress.clock = Clock::new(state.progress.clock.step);
            state.progress.startup_from = Some(0);
        }
        let known = self.loops.len();
        for progress in loops {
            match self.loops[..known].iter_mut().find(|state| state.progress.name == progress.name) {
                Some(state) => state.progress = progress.clone(),
                None => self.loops.push(LoopClock::new(progress.clone())),
            }
        }
        (self.active, self.alpha) = (active.and_then(|name| self.index_of(name)), 0.0);
    }
}

impl World {
    /// The clock of the loop that started or ticked last.
    pub fn time(&self) -> Time {
        self.clocks.active_clock().time(self.clocks.alpha)
    }

    #[inline(always)]
    pub(crate) fn clocks(&self) -> &Clocks {
        &self.clocks
    }

    #[inline(always)]
    pub(crate) fn clocks_mut(&mut self) -> &mut Clocks {
        &mut self.clocks
    }
}
