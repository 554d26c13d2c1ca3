//! Running the systems of a phase, one after another.
//!
//! Upkeep and commands are marked cold so that a plain system takes no jump. They cost far more than a jump themselves.

use std::cell::RefCell;
use std::hint::cold_path;

use rift_core::__driving::{BoundSystem, Driver, FirstPanic, Moment, Occasion, Queue, Stop, Uses};
use rift_core::__private::{Pass, Passes, Turn};
use rift_core::{Error, Time, World};

use crate::outcome::{Halt, Outcome, Step};
use crate::plans::Plans;
use crate::stopwatch::Stopwatch;

/// Which phases run.
#[derive(Clone, Copy, PartialEq)]
pub enum Stretch {
    /// The listings before `from` ran in an earlier startup, which then failed.
    Startup {
        from: usize,
    },
    Tick,
    Render,
}

/// What a phase's function is given. It holds no pointer into the world, because a system may replace it.
#[doc(hidden)]
pub struct Runner<'r> {
    world: &'r mut World,
    plans: &'r mut Plans,
    occasion: Occasion<'r>,
    outcome: &'r mut Outcome,
    stretch: Stretch,
    /// The listing that runs now.
    current: usize,
    /// The first listing that has not begun.
    next: usize,
    /// Whether every system needs more than its bodies and commands: in startup, while profiling, or to announce members.
    all_need_upkeep: bool,
    /// Whether any system may.
    some_need_upkeep: bool,
    /// Whether the current system does.
    needs_upkeep: bool,
    /// When the current system began, while profiling.
    began: Option<Stopwatch>,
}

impl Runner<'_> {
    /// Returns the first listing that has not finished, if an error or a panic ended the phases early.
    #[inline(always)]
    pub(crate) fn run(
        world: &mut World,
        plans: &mut Plans,
        queue: &mut RefCell<Queue>,
        outcome: &mut Outcome,
        stretch: Stretch,
        time: Time,
        phases: impl FnOnce(&mut Runner<'_>) -> Step,
    ) -> Option<usize> {
        let next = match stretch {
            Stretch::Startup { .. } => 0,
            Stretch::Tick => plans.tick_start,
            Stretch::Render => plans.render_start,
        };
        let all_need_upkeep = all_need_upkeep(world, plans, stretch);
        let mut runner = Runner {
            occasion: Occasion { queue, moment: moment_of(world, time) },
            all_need_upkeep,
            some_need_upkeep: all_need_upkeep | plans.has_reactive,
            needs_upkeep: false,
            world,
            plans,
            outcome,
            stretch,
            current: next,
            next,
            began: None,
        };
        let mut panics = FirstPanic::default();
        match panics.catch(
            #[inline(always)]
            || phases(&mut runner),
        ) {
            Some(step) => step.err().map(|_| runner.next),
            None => Some(runner.recover(panics)),
        }
    }

    /// After a panic: poisons the world, and drops the commands that are left. Returns the listing that did not finish.
    #[cold]
    fn recover(&mut self, mut panics: FirstPanic) -> usize {
        Driver(self.world).status().poison = Some(self.system_name().to_owned());
        self.occasion.queue.get_mut().abandon(self.world, &mut panics);
        Driver(self.world).forget_hook_commands(&mut panics);
        if self.plans.is_for(self.world) {
            self.plans.systems[self.current].recover(self.world, &mut panics);
        }
        panics.catch(|| self.follow_the_world());
        self.outcome.panics.merge(panics);
        self.current
    }

    #[inline(always)]
    fn system(&mut self) -> (&mut BoundSystem, &mut World) {
        (&mut self.plans.systems[self.current], self.world)
    }

    pub(crate) fn system_name(&self) -> &str {
        &self.plans.systems[self.current].declaration().name
    }

    /// After user code has had `&mut World`. If it put another world there, the rest of the phase runs on that.
    fn follow_the_world(&mut self) -> Step {
        if !self.plans.is_for(self.world) {
            *self.plans = Plans::new(self.world, self.plans.spec).map_err(|error| self.outcome.halt(error))?;
            self.plans.links.new_rosters.clear();
            self.occasion.moment = moment_of(self.world, self.occasion.moment.time);
            if self.plans.spec.tick.is_some() {
                Driver(self.world).clocks().activate(self.plans.clock);
            }
        }
        self.all_need_upkeep = all_need_upkeep(self.world, self.plans, self.stretch);
        self.some_need_upkeep |= self.all_need_upkeep;
        Ok(())
    }

    /// Moves to the next listing. Returns `false` if an earlier startup has run it, and all its members.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn begin(&mut self) -> bool {
        (self.current, self.next) = (self.next, self.next + 1);
        self.needs_upkeep = self.some_need_upkeep;
        if self.needs_upkeep {
            cold_path();
            return self.begin_with_upkeep();
        }
        true
    }

    #[inline(never)]
    fn begin_with_upkeep(&mut self) -> bool {
        let system = &self.plans.systems[self.current];
        self.needs_upkeep = self.all_need_upkeep | system.is_reactive();
        if !self.needs_upkeep {
            return true;
        }
        let end = self.next + self.plans.entries[self.current].members;
        if matches!(self.stretch, Stretch::Startup { from } if end <= from) {
            self.next = end;
            return false;
        }
        self.began = Driver(self.world).clocks().profile.is_some().then(Stopwatch::start);
        if self.plans.links.has_rosters {
            self.plans.announce_members(self.world, system.listing().audience);
        }
        let (system, world) = self.system();
        system.open(world);
        true
    }

    /// Evaluates `when`, with the entries of `uses` that it mentions.
    #[inline]
    pub fn when<U: Uses>(&mut self, condition: impl for<'t> FnOnce(Time, U::Item<'t>) -> bool) -> Step<bool> {
        let holds = self.plans.systems[self.current].when::<U>(self.world, &mut self.occasion, condition);
        holds.map_err(|error| self.abandon(error))
    }

    /// Evaluates the `when` of a system that uses the whole world.
    pub fn when_world(&mut self, condition: impl FnOnce(Time, (&World,)) -> bool) -> Step<bool> {
        Ok(Driver(self.world).lend(|world| condition(self.occasion.moment.time, (world,))))
    }

    /// `when` did not hold: the system and its members miss their events. Only the system itself has been reached.
    pub(crate) fn skip(&mut self) {
        self.next += self.plans.entries[self.current].members;
        self.plans.systems[self.current..self.next].iter_mut().for_each(|system| system.skip(self.world));
        self.plans.systems[self.current].catch_up_watches(self.world);
        self.began = None;
    }

    /// Runs the bodies of a system with the uses `U`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn passes<U: Uses>(&mut self, bodies: impl FnOnce(&mut Passes<'_, U>)) -> Step {
        let system = &mut self.plans.systems[self.current];
        let refusal = match system.passes(self.world, &mut self.occasion) {
            Ok(ref mut passes) => {
                bodies(passes);
                None
            }
            Err(error) => Some(error),
        };
        if let Some(error) = refusal {
            return Err(self.abandon(error));
        }
        if U::HAS_VIEW {
            system.mark_view_writes(self.world);
        }
        Ok(())
    }

    /// The system cannot begin.
    #[cold]
    fn abandon(&mut self, error: Error) -> Halt {
        self.next = self.current;
        let (system, world) = self.system();
        system.close(world);
        self.outcome.halt(error)
    }

    /// Runs a body of a system that uses the whole world.
    pub fn exclusive(&mut self, pass: Pass, body: impl for<'t> FnOnce(Turn<'t>, (), (&'t mut World,))) -> Step {
        self.plans.systems[self.current].exclusive(self.world, &mut self.occasion, pass, body);
        self.needs_upkeep = true;
        self.follow_the_world().inspect_err(|_| _ = self.occasion.queue.get_mut().drain(self.world, false))
    }

    /// The bodies have run: their commands apply.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn end(&mut self) -> Step {
        if self.needs_upkeep | self.occasion.queue.get_mut().is_used() {
            cold_path();
            return self.end_with_work();
        }
        Ok(())
    }

    #[inline(never)]
    fn end_with_work(&mut self) -> Step {
        let began = self.began.take();
        let (system, world) = (&mut self.plans.systems[self.current], &mut *self.world);
        let timing = began.map(|began| (began, system.match_count(world)));
        if system.is_reactive() {
            system.finish(world);
        }
        let (queue, is_render) = (self.occasion.queue.get_mut(), self.stretch == Stretch::Render);
        let refused = is_render && queue.command_count() > 0;
        let drained = queue.drain(world, !is_render);
        if let (Some((began, entities)), Some(profile)) = (timing, &mut Driver(world).clocks().profile) {
            profile.__record(system.listing(), began.elapsed(), entities);
        }

        let status = Driver(world).status();
        if drained.stop {
            status.stop = status.stop.max(if is_render { Stop::ByRender } else { Stop::ByTick });
        }
        self.outcome.stop_asked |= drained.stop | std::mem::take(&mut status.hook_asked_to_stop);
        let mut step = Ok(());
        if drained.failure.is_some() || refused || status.pending_error.is_some() {
            let (pending, name) = (status.pending_error.take(), &system.declaration().name);
            let error = match drained.failure {
                Some(cause) => Error::__failed(name, cause),
                None => pending.unwrap_or_else(|| Error::__command_in_render(name)),
            };
            step = Err(self.outcome.halt(error));
        }
        step.and(self.follow_the_world())
    }
}

#[inline(always)]
fn moment_of(world: &mut World, time: Time) -> Moment {
    Moment { stream: Driver(world).stream_of_tick(time.tick), time }
}

#[inline(always)]
fn all_need_upkeep(world: &mut World, plans: &Plans, stretch: Stretch) -> bool {
    matches!(stretch, Stretch::Startup { .. }) | Driver(world).clocks().profile.is_some() | plans.links.has_rosters
}
