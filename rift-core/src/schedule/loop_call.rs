//! One call of a loop: its phases, its clock, and how it ends.

use std::time::Duration;

use super::runner::Runner;
use super::{Audience, LoopSpec, LoopState, Step};
use crate::event::Lifetime;
use crate::world::Stop;
use crate::{Result, Time, World};

/// One loop on one world. It holds no pointer into the world, because a system may replace it.
#[doc(hidden)]
pub struct LoopCall<'w> {
    world: &'w mut World,
    spec: &'static LoopSpec,
    place: usize,
    stop_asked: bool,
}

/// How a run of phases ended.
pub(super) struct Ending {
    /// The loop's place in the world as it is now, unless it has none there.
    pub place: Option<usize>,
    /// The first listing that has not run.
    pub listing: usize,
    pub stop_asked: bool,
    pub error: Option<Box<crate::Error>>,
}

impl<'w> LoopCall<'w> {
    #[inline(always)]
    pub fn enter(world: &'w mut World, spec: &'static LoopSpec) -> Result<Self> {
        world.check_can_tick()?;
        Ok(Self { place: world.find_loop(spec)?, world, spec, stop_asked: false })
    }

    #[inline(always)]
    fn state(&mut self) -> &mut LoopState {
        &mut self.world.loops[self.place]
    }

    /// Runs `phases`, and then `conclude` with the first listing that an error kept from running.
    #[inline(always)]
    fn run(
        &mut self,
        stage: Stage,
        time: Time,
        phases: impl FnOnce(&mut Runner<'_>) -> Step,
        conclude: impl FnOnce(&mut Self, Option<usize>),
    ) -> Result<()> {
        let Ending { place, listing, stop_asked, error } =
            Runner::run(self.world, self.spec, self.place, stage, time, phases);
        self.stop_asked |= stop_asked;
        if let Some(place) = place {
            self.place = place;
            conclude(self, error.as_ref().map(|_| listing));
        }
        error.map_or(Ok(()), |error| Err(*error))
    }

    /// Makes this loop's clock the world's, and marks the events from outside.
    #[inline(always)]
    fn take_the_stage(&mut self) -> Time {
        self.world.events.seal(|| Lifetime::AnyTick);
        (self.world.last_loop, self.world.alpha) = (Some(self.place), 0.0);
        let step = self.spec.tick.unwrap_or_default();
        let clock = &mut self.state().progress.clock;
        clock.step = step;
        clock.time(0.0)
    }

    #[inline(always)]
    fn update_logs(&mut self) {
        let World { storage, events, tracker, loops, .. } = &mut *self.world;
        let tracker = tracker.get_mut();
        if !tracker.logs.is_empty() {
            tracker.update_logs(storage, events, &loops[self.place].progress.name, Audience::Tick);
        }
    }

    /// Runs startup unless it is over. After an error, the next call goes on from the first system that has not run.
    #[inline(always)]
    pub fn startup(&mut self, phase: fn(&mut Runner<'_>) -> Step) -> Result<()> {
        self.state().progress.startup_from.map_or(Ok(()), |from| self.startup_from(from as usize, phase))
    }

    #[cold]
    fn startup_from(&mut self, from: usize, phase: fn(&mut Runner<'_>) -> Step) -> Result<()> {
        let time = self.take_the_stage();
        self.run(Stage::Startup { from }, time, phase, |call, failed| {
            call.state().progress.startup_from = failed.map(|listing| listing as u32);
            call.update_logs();
            let name = call.state().progress.name.clone();
            call.world.events.seal(|| Lifetime::TickOf(name.clone()));
        })
    }

    /// Runs one tick. It counts even if an error ends it early.
    #[inline(always)]
    pub fn tick(&mut self, phases: impl FnOnce(&mut Runner<'_>) -> Step) -> Result<()> {
        let time = self.take_the_stage();
        self.world.review_layout();
        self.run(Stage::Tick, time, phases, |call, _| {
            call.update_logs();
            let World { events, loops, .. } = &mut *call.world;
            let progress = &mut loops[call.place].progress;
            progress.clock.advance();
            events.end_tick(|| Lifetime::TickOf(progress.name.clone()));
        })
    }

    pub fn render(&mut self, phase: fn(&mut Runner<'_>) -> Step) -> Result<()> {
        let alpha = self.state().alpha();
        self.world.alpha = alpha;
        let time = self.state().progress.clock.time(alpha);
        self.run(Stage::Render, time, phase, |_, _| ())
    }

    /// Runs a system by itself, at the world's present time.
    pub fn run_once(&mut self, system: fn(&mut Runner<'_>) -> Step) -> Result<()> {
        self.world.events.seal(|| Lifetime::AnyTick);
        self.run(Stage::Tick, Time { alpha: 0.0, ..self.world.time() }, system, |call, _| {
            call.update_logs();
            let name = call.state().progress.name.clone();
            call.world.events.end_tick(|| Lifetime::of_run_once(name.clone()));
        })
    }

    /// The frame time that has not made a tick yet.
    pub fn leftover(&mut self) -> &mut Duration {
        &mut self.state().leftover
    }

    /// Whether a system has called `stop` during this call.
    pub fn stop_asked(&self) -> bool {
        self.stop_asked
    }

    pub fn clear_stop(&mut self) {
        self.world.stop = Stop::No;
    }

    pub fn has_render_systems(&mut self) -> bool {
        self.state().plans.as_ref().is_some_and(|plans| plans.render_start < plans.listings.len())
    }
}

/// Which phases run.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    /// The listings before `from` ran in an earlier startup, which then failed.
    Startup {
        from: usize,
    },
    Tick,
    Render,
}
