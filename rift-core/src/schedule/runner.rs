//! One call of a loop: its phases, its clock, and how it ends.

use std::cell::RefCell;
use std::time::{Duration, Instant};

use super::{Audience, LoopSpec, LoopState, Plans};
use crate::command::Queue;
use crate::event::Lifetime;
use crate::world::Stop;
use crate::{Error, Result, Time, World};

/// A system has ended its phase early. The [`Runner`] holds the error, so that generated code passes only a flag.
pub struct Halt(());

#[doc(hidden)]
pub type Step<T = ()> = Result<T, Halt>;

/// Runs the phases of one loop on one world. Between systems it holds no pointer into the world, because a system may
/// replace it.
#[doc(hidden)]
pub struct Runner<'w> {
    pub(super) world: &'w mut World,
    spec: &'static LoopSpec,
    /// The world for which `place` holds.
    world_id: u64,
    place: usize,
    /// `None` only while it is dropped.
    queue: Option<Box<RefCell<Queue>>>,
    pub(super) audience: Audience,
    pub(super) time: Time,
    /// The listing that runs now, and the one after it.
    pub(super) current: usize,
    pub(super) next: usize,
    /// The listings before this ran in an earlier startup, which then failed.
    pub(super) resume_from: usize,
    pub(super) is_mid_system: bool,
    pub(super) started_at: Option<Instant>,
    pub(super) visited: usize,
    pub(super) stop_asked: bool,
    error: Option<Error>,
}

impl<'w> Runner<'w> {
    #[inline]
    pub fn enter(world: &'w mut World, spec: &'static LoopSpec) -> Result<Self> {
        world.check_can_tick()?;
        let place = world.find_loop(spec)?;
        Ok(Self {
            spec,
            world_id: world.id,
            place,
            queue: Some(world.idle_queue.take()),
            world,
            audience: Audience::Tick,
            time: Time { tick: 0, delta: 0.0, elapsed: 0.0, alpha: 0.0 },
            current: 0,
            next: 0,
            resume_from: 0,
            is_mid_system: false,
            started_at: None,
            visited: 0,
            stop_asked: false,
            error: None,
        })
    }

    #[inline]
    pub(super) fn state(&mut self) -> &mut LoopState {
        &mut self.world.loops[self.place]
    }

    #[inline]
    fn plans(&mut self) -> &mut Plans {
        self.state().plans.as_mut().expect("a running loop has plans")
    }

    /// The world, the loop's place in it, and the queue.
    #[inline(always)]
    pub(super) fn parts(&mut self) -> (&mut World, usize, &mut RefCell<Queue>) {
        (self.world, self.place, self.queue.as_mut().expect("a runner has its queue"))
    }

    #[cold]
    pub(super) fn halt(&mut self, error: Error) -> Halt {
        self.error.get_or_insert(error);
        Halt(())
    }

    /// After user code has had `&mut World`. If it put another world there, the rest of the phase runs on that.
    #[inline]
    pub(super) fn find_place_again(&mut self) -> Step {
        if self.world.id != self.world_id || self.state().plans.is_none() {
            self.is_mid_system = false;
            self.place = self.world.find_loop(self.spec).map_err(|error| self.halt(error))?;
            (self.world_id, self.is_mid_system) = (self.world.id, true);
            if self.spec.tick.is_some() {
                self.world.last_loop = Some(self.place);
            }
        }
        Ok(())
    }

    /// Runs `phases` from the listing `first`. Returns whether this loop is still at home in the world.
    #[inline]
    fn run(&mut self, first: usize, audience: Audience, phases: impl FnOnce(&mut Self) -> Step) -> bool {
        (self.next, self.audience) = (first, audience);
        _ = phases(self);
        if self.is_mid_system {
            self.abandon_system();
        }
        self.world.id == self.world_id
    }

    #[inline]
    fn outcome(&mut self) -> Result<()> {
        self.error.take().map_or(Ok(()), Err)
    }

    /// Makes this loop's clock the world's, and marks the events from outside.
    #[inline]
    fn take_the_stage(&mut self) {
        self.world.events.seal(|| Lifetime::AnyTick);
        self.world.last_loop = Some(self.place);
        self.world.alpha = 0.0;
        let step = self.spec.tick.unwrap_or_default();
        let clock = &mut self.state().progress.clock;
        clock.step = step;
        self.time = clock.time(0.0);
    }

    #[inline]
    fn update_logs(&mut self) {
        let World { storage, events, tracker, loops, .. } = &mut *self.world;
        let tracker = tracker.get_mut();
        if !tracker.logs.is_empty() {
            tracker.update_logs(storage, events, &loops[self.place].progress.name, Audience::Tick);
        }
    }

    /// Runs startup unless it is over. After an error, the next call goes on from the system that failed.
    #[inline]
    pub fn startup(&mut self, phase: impl FnOnce(&mut Self) -> Step) -> Result<()> {
        let Some(from) = self.state().progress.startup_from else { return Ok(()) };
        self.take_the_stage();
        self.resume_from = from as usize;
        if self.run(0, Audience::Tick, phase) {
            self.state().progress.startup_from = self.error.as_ref().map(|_| self.current as u32);
            self.update_logs();
            let name = self.state().progress.name.clone();
            self.world.events.seal(|| Lifetime::TickOf(name.clone()));
        }
        self.resume_from = 0;
        self.outcome()
    }

    /// Runs one tick. It counts even if an error ends it early.
    #[inline]
    pub fn tick(&mut self, phases: impl FnOnce(&mut Self) -> Step) -> Result<()> {
        self.take_the_stage();
        self.world.review_layout();
        let first = self.plans().tick_start;
        if self.run(first, Audience::Tick, phases) {
            self.update_logs();
            let World { events, loops, .. } = &mut *self.world;
            let progress = &mut loops[self.place].progress;
            progress.clock.advance();
            events.end_tick(|| Lifetime::TickOf(progress.name.clone()));
        }
        self.outcome()
    }

    pub fn render(&mut self, phase: impl FnOnce(&mut Self) -> Step) -> Result<()> {
        let alpha = self.state().alpha();
        (self.time, self.world.alpha) = (self.state().progress.clock.time(alpha), alpha);
        let first = self.plans().render_start;
        self.run(first, Audience::Render, phase);
        self.outcome()
    }

    /// Runs a system by itself, at the world's present time.
    pub fn run_once(&mut self, system: impl FnOnce(&mut Self) -> Step) -> Result<()> {
        self.world.events.seal(|| Lifetime::AnyTick);
        self.time = Time { alpha: 0.0, ..self.world.time() };
        if self.run(0, Audience::Tick, system) {
            self.update_logs();
            let name = self.state().progress.name.clone();
            self.world.events.end_tick(|| Lifetime::of_run_once(name.clone()));
        }
        self.outcome()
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
        let plans = self.plans();
        plans.render_start < plans.listings.len()
    }
}

impl Drop for Runner<'_> {
    #[inline]
    fn drop(&mut self) {
        if self.is_mid_system {
            self.poison();
        } else if let Some(queue) = self.queue.take() {
            self.world.idle_queue.put_back(queue);
        }
    }
}

impl Runner<'_> {
    /// A system has panicked. Its commands are dropped with the queue.
    #[cold]
    fn poison(&mut self) {
        self.world.poison = Some((self.spec.declare)().swap_remove(self.current).name);
        if self.world.id == self.world_id && self.state().plans.is_some() {
            self.abandon_system();
        }
    }
}
