//! One call of a loop: its phases, its clock, and how it ends.

use std::time::Duration;

use rift_core::__driving::{Audience, Driver, ErasedBox, IdleQueue, Lifetime, LoopClock, Stop};
use rift_core::{Result, Time, World};

use crate::outcome::{Halt, Outcome, Step};
use crate::pacing;
use crate::plans::{LoopSpec, Plans};
use crate::review::Reviewer;
use crate::runner::{Runner, Stretch};

/// What the loops keep in a world. A call takes it out, because a system may replace the world.
struct Cache {
    /// The plans of the loop that was called last, which is most often the next one too.
    plans: Plans,
    others: Vec<Plans>,
    reviewer: Reviewer,
    /// Kept for its memory.
    queue: IdleQueue,
}

impl Cache {
    /// Brings the plans of this loop to hand. They are made if the world has none, and so is the cache.
    #[cold]
    fn turn_to(world: &mut World, spec: &'static LoopSpec, cache: &mut Option<Box<Self>>) -> Result<()> {
        let Some(Self { plans, others, reviewer, .. }) = cache.as_deref_mut() else {
            let (plans, others) = (Plans::new(world, spec)?, Vec::new());
            *cache = Some(Box::new(Self { plans, others, reviewer: Reviewer::default(), queue: IdleQueue::default() }));
            return Ok(());
        };
        match others.iter_mut().find(|other| other.id == spec.id) {
            Some(known) => std::mem::swap(plans, known),
            None => {
                others.push(std::mem::replace(plans, Plans::new(world, spec)?));
                spec.tick.inspect(|_| reviewer.look_soon());
            }
        }
        Ok(())
    }
}

/// One loop on one world.
pub struct LoopCall<'w> {
    world: &'w mut World,
    cache: &'w mut Cache,
    outcome: &'w mut Outcome,
}

impl LoopCall<'_> {
    /// Does `work`, and then passes on the first panic or error of any step in it.
    #[inline(always)]
    pub fn make(
        world: &mut World,
        spec: &'static LoopSpec,
        work: impl FnOnce(&mut LoopCall<'_>) -> Step,
    ) -> Result<()> {
        Driver(world).check_can_tick()?;
        let mut cache = Driver(world).loop_cache().take().and_then(ErasedBox::open::<Cache>);
        let (mut outcome, world_id) = (Outcome::default(), Driver(world).world_id());
        let is_at_hand = cache.as_ref().is_some_and(|cache| cache.plans.id == spec.id);
        let is_ready = is_at_hand || outcome.attempt(|| Cache::turn_to(world, spec, &mut cache)).is_ok();
        if let Some(mut cache) = cache {
            if is_ready {
                cache.plans.keep_linked(world);
                _ = work(&mut LoopCall { world, cache: &mut cache, outcome: &mut outcome });
            }
            // If a system has put another world there, that one makes its own plans.
            if world_id == Driver(world).world_id() {
                Driver(world).loop_cache().get_or_insert(ErasedBox::new(cache));
            }
        }
        outcome.finish(world, spec)
    }

    #[inline(always)]
    fn plans(&mut self) -> &mut Plans {
        &mut self.cache.plans
    }

    #[inline(always)]
    fn clock(&mut self) -> &mut LoopClock {
        Driver(self.world).clocks().of_loop(self.cache.plans.clock)
    }

    /// Runs `phases`. Returns the first listing that has not finished, if an error or a panic ended them early.
    #[inline(always)]
    fn run(&mut self, stretch: Stretch, time: Time, phases: impl FnOnce(&mut Runner<'_>) -> Step) -> Option<usize> {
        let Cache { plans, queue, .. } = self.cache;
        Runner::run(self.world, plans, queue.get(), self.outcome, stretch, time, phases)
    }

    /// Whether the loop still has a clock here. It has none if a system put in a world that cannot take this loop.
    #[inline(always)]
    fn has_clock(&mut self) -> bool {
        self.cache.plans.is_for(self.world)
    }

    /// Makes this loop's clock the world's, and gives the events from outside their lifetime.
    #[inline(always)]
    fn activate_clock(&mut self) -> Time {
        Driver(self.world).seal_events(|| Lifetime::AnyTick);
        let (index, (step, delta)) = (self.plans().clock, self.plans().step);
        let clocks = Driver(self.world).clocks();
        clocks.activate(index);
        let clock = &mut clocks.of_loop(index).progress.clock;
        clock.step = step;
        let mut time = clock.time(0.0);
        time.delta = delta;
        time
    }

    /// Emits `Joined` for every member of the groups that the loop has just begun to record.
    #[cold]
    fn announce_new_rosters(&mut self) -> Step {
        let new = std::mem::take(&mut self.plans().links.new_rosters);
        self.outcome.attempt(|| {
            Driver(self.world).announce_members(&|key| new.contains(key));
            Ok(())
        })
    }

    /// Emits the `Joined` and `Left` that the last system caused.
    #[inline(always)]
    fn announce_members(&mut self) {
        let plans = &self.cache.plans;
        if plans.links.has_rosters {
            std::hint::cold_path();
            self.outcome.panics.catch(|| plans.announce_members(self.world, Audience::Tick));
        }
    }

    /// Runs startup unless it is over. After an error, the next call goes on from the first system that has not run.
    #[inline(always)]
    pub fn start(&mut self, startup: fn(&mut Runner<'_>) -> Step) -> Step {
        if self.clock().progress.startup_from.is_some() | !self.plans().links.new_rosters.is_empty() {
            return self.start_now(startup);
        }
        Ok(())
    }

    #[cold]
    fn start_now(&mut self, startup: fn(&mut Runner<'_>) -> Step) -> Step {
        let announced = self.announce_new_rosters();
        let Some(from) = self.clock().progress.startup_from.map(|from| from as usize) else { return announced };
        let time = self.activate_clock();
        let unfinished =
            if announced.is_ok() { self.run(Stretch::Startup { from }, time, startup) } else { Some(from) };
        if self.has_clock() {
            let name = self.plans().name.clone();
            let has_systems = self.plans().tick_start > 0;
            self.clock().progress.startup_from = unfinished.filter(|_| has_systems).map(|listing| listing as u32);
            self.assign_timers();
            self.announce_members();
            Driver(self.world).seal_events(|| Lifetime::TickOf(name.clone()));
        }
        self.outcome.step()
    }

    /// Runs one tick. Once startup is over, the tick counts however it ends.
    #[inline(always)]
    pub fn tick(&mut self, startup: fn(&mut Runner<'_>) -> Step, phases: impl FnOnce(&mut Runner<'_>) -> Step) -> Step {
        if let Err(halt) = self.start(startup) {
            return Err(self.fail_before_tick(halt));
        }
        #[cfg(feature = "tracing")]
        let _span = tracing::info_span!("tick", game_loop = &*self.plans().name).entered();
        #[cfg(feature = "metrics")]
        let began = crate::stopwatch::Stopwatch::start();
        let step = self.tick_after_startup(phases);
        #[cfg(feature = "metrics")]
        self.cache.plans.metrics.record_tick(began.elapsed(), self.world.len());
        step
    }

    #[inline(always)]
    fn tick_after_startup(&mut self, phases: impl FnOnce(&mut Runner<'_>) -> Step) -> Step {
        let time = self.activate_clock();
        if Driver(self.world).has_opening_or_timers() && self.open_tick().is_err() {
            self.end_tick(true);
            return self.outcome.step();
        }
        let Cache { plans, others, reviewer, queue } = self.cache;
        if reviewer.is_due() {
            reviewer.review(self.world, plans, others);
            queue.release_memory();
        }
        let has_failed = self.run(Stretch::Tick, time, phases).is_some();
        self.end_tick(has_failed);
        self.outcome.step()
    }

    /// The error or the panic of a hook fails the tick, once every timer that is due has applied.
    #[inline(never)]
    fn open_tick(&mut self) -> Step {
        Driver(self.world).open_tick(self.cache.plans.clock, &mut self.outcome.panics);
        let status = Driver(self.world).status();
        self.outcome.stop_asked |= std::mem::take(&mut status.hook_asked_to_stop);
        status.pending_error.take().map_or(Ok(()), |error| Err(self.outcome.halt(error)))?;
        self.outcome.step()?;
        if !self.has_clock() {
            // A hook has put another world there, and the tick runs on that.
            let (spec, world) = (self.cache.plans.spec, &mut *self.world);
            self.cache.plans = self.outcome.attempt(|| Plans::new(world, spec))?;
            self.cache.others.clear();
            self.activate_clock();
        }
        Ok(())
    }

    #[inline(always)]
    fn assign_timers(&mut self) {
        if Driver(self.world).has_timers() {
            Driver(self.world).assign_timers(self.cache.plans.clock);
        }
    }

    /// A group's `where` can panic while a loop starts, but outside any system of startup. That fails the tick itself.
    #[cold]
    fn fail_before_tick(&mut self, halt: Halt) -> Halt {
        if self.outcome.panics.is_held() && self.has_clock() && self.clock().progress.startup_from.is_none() {
            self.activate_clock();
            self.end_tick(true);
        }
        halt
    }

    #[inline(always)]
    fn end_tick(&mut self, has_failed: bool) {
        if self.has_clock() {
            self.clock().progress.clock.advance();
            self.assign_timers();
            self.age_events(has_failed, |plans| Lifetime::TickOf(plans.name.clone()));
        }
    }

    #[inline(always)]
    fn age_events(&mut self, has_failed: bool, ending: fn(&Plans) -> Lifetime) {
        self.announce_members();
        let plans = &self.cache.plans;
        if has_failed {
            std::hint::cold_path();
            let of_ticks = &plans.systems[plans.tick_start..plans.render_start];
            of_ticks.iter().for_each(|system| system.keep_unseen_events(self.world));
        }
        Driver(self.world).age_events(|| ending(plans), &mut self.outcome.panics);
    }

    pub fn render(&mut self, phase: fn(&mut Runner<'_>) -> Step) -> Step {
        let LoopClock { progress, leftover, .. } = self.clock();
        let share = if leftover.is_zero() { 0.0 } else { leftover.div_duration_f64(progress.clock.step) as f32 };
        let time = progress.clock.time(share.min(1f32.next_down()));
        Driver(self.world).clocks().alpha = time.alpha;
        self.run(Stretch::Render, time, phase);
        self.outcome.step()
    }

    /// Runs a system by itself, at the world's present time.
    pub fn run_once(&mut self, system: fn(&mut Runner<'_>) -> Step) -> Step {
        self.announce_new_rosters()?;
        Driver(self.world).seal_events(|| Lifetime::AnyTick);
        let mut time = self.world.time();
        time.alpha = 0.0;
        let has_failed = self.run(Stretch::Tick, time, system).is_some();
        if self.has_clock() {
            self.age_events(has_failed, |plans| Lifetime::of_run_once(plans.name.clone()));
        }
        self.outcome.step()
    }

    /// The frame time that has not made a tick yet.
    pub fn leftover(&mut self) -> &mut Duration {
        &mut self.clock().leftover
    }

    /// Adds `elapsed` to the frame time, and takes out the ticks that are due.
    pub fn take_due_ticks(&mut self, elapsed: Duration, tick: Duration) -> u32 {
        #[cfg(feature = "metrics")]
        {
            let late = pacing::late_ticks(*self.leftover(), elapsed, tick);
            self.plans().metrics.count_late_ticks(late);
        }
        pacing::ticks_due(self.leftover(), elapsed, tick)
    }

    /// Whether a system has called `stop` during this call.
    pub fn stop_asked(&self) -> bool {
        self.outcome.stop_asked
    }

    pub fn clear_stop(&mut self) {
        Driver(self.world).status().stop = Stop::No;
    }

    pub fn has_render_systems(&mut self) -> bool {
        self.plans().render_start < self.plans().systems.len()
    }
}
