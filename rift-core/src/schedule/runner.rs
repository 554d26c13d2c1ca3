//! Running the systems of a phase, one after another.
//!
//! Upkeep and commands are marked cold so that a plain system takes no jump. They cost far more than a jump themselves.

use std::cell::RefCell;
use std::hint::cold_path;
use std::time::Instant;

use super::loop_call::{Ending, Stage};
use super::upkeep::Upkeep;
use super::{LoopSpec, Pass, Plan, Plans, Scratch};
use crate::command::Queue;
use crate::query::{Passes, Terms, Turn, Uses};
use crate::rng::StreamKey;
use crate::world::Stop;
use crate::{Error, Time, World};

/// A system has ended its phase early. The [`Runner`] holds the error, so that generated code passes only a flag.
pub struct Halt(());

#[doc(hidden)]
pub type Step<T = ()> = Result<T, Halt>;

/// What a phase's function is given. It holds the loop's plans and queue, and gives them back when the phase ends.
#[doc(hidden)]
pub struct Runner<'r> {
    world: &'r mut World,
    listings: &'r mut Vec<(Plan, Scratch)>,
    queue: &'r mut RefCell<Queue>,
    spec: &'static LoopSpec,
    /// The world that the plans are for, and the loop's place in it.
    home: (u64, usize),
    stage: Stage,
    time: Time,
    moment: StreamKey,
    /// The listing that runs now, and the one after it.
    current: usize,
    next: usize,
    /// Whether every system needs more than its bodies and commands, whether any may, and whether the current one does.
    all_need_upkeep: bool,
    some_need_upkeep: bool,
    needs_upkeep: bool,
    /// When the current system began and how many entities it matches, while profiling.
    timing: Option<(Instant, usize)>,
    stop_asked: bool,
    error: Option<Box<Error>>,
}

/// Poisons the world, unless it is forgotten because the phases returned. The commands go with the queue.
struct PanicGuard<'g, 'r>(&'g mut Runner<'r>);

impl Drop for PanicGuard<'_, '_> {
    fn drop(&mut self) {
        let runner = &mut *self.0;
        runner.world.poison = Some(runner.system_name().to_owned());
        runner.world.forget_hook_commands();
        if runner.is_at_home() {
            runner.upkeep().close();
            if let Stage::Startup { .. } = runner.stage {
                runner.world.loops[runner.home.1].progress.startup_from = Some(runner.current as u32);
            }
        }
    }
}

impl Runner<'_> {
    /// After a panic the plans are gone, and the next call makes them anew.
    #[inline(always)]
    pub(super) fn run(
        world: &mut World,
        spec: &'static LoopSpec,
        place: usize,
        stage: Stage,
        time: Time,
        phases: impl FnOnce(&mut Runner<'_>) -> Step,
    ) -> Ending {
        let (mut plans, mut queue) = (take_plans(world, place), world.idle_queue.take());
        let next = match stage {
            Stage::Startup { .. } => 0,
            Stage::Tick => plans.tick_start,
            Stage::Render => plans.render_start,
        };
        let all_need_upkeep = all_need_upkeep(world, stage);
        let mut runner = Runner {
            home: (world.id, place),
            moment: StreamKey::of_moment(world.seed, time.tick),
            all_need_upkeep,
            some_need_upkeep: all_need_upkeep | plans.has_reactive,
            world,
            listings: &mut plans.listings,
            queue: &mut queue,
            spec,
            stage,
            time,
            current: 0,
            next,
            needs_upkeep: false,
            timing: None,
            stop_asked: false,
            error: None,
        };
        let guard = PanicGuard(&mut runner);
        _ = phases(guard.0);
        std::mem::forget(guard);

        let place = runner.is_at_home().then_some(runner.home.1);
        let Runner { next: listing, stop_asked, error, .. } = runner;
        world.idle_queue.put_back(queue);
        if let Some(place) = place {
            world.loops[place].plans.get_or_insert(plans);
        }
        Ending { place, listing, stop_asked, error }
    }

    #[inline(always)]
    fn is_at_home(&self) -> bool {
        self.world.id == self.home.0
    }

    #[inline(always)]
    fn upkeep(&mut self) -> Upkeep<'_> {
        Upkeep::of(self.world, &mut self.listings[self.current])
    }

    pub fn system_name(&self) -> &str {
        &self.listings[self.current].0.declaration.name
    }

    #[cold]
    fn halt(&mut self, error: Error) -> Halt {
        self.error.get_or_insert(Box::new(error));
        Halt(())
    }

    /// After user code has had `&mut World`. If it put another world there, the rest of the phase runs on that.
    fn take_the_world_back(&mut self) -> Step {
        if !self.is_at_home() {
            let place = self.world.find_loop(self.spec).map_err(|error| self.halt(error))?;
            *self.listings = take_plans(self.world, place).listings;
            (self.home, self.moment) = ((self.world.id, place), StreamKey::of_moment(self.world.seed, self.time.tick));
            if self.spec.tick.is_some() {
                self.world.last_loop = Some(place);
            }
        }
        self.all_need_upkeep = all_need_upkeep(self.world, self.stage);
        self.some_need_upkeep |= self.all_need_upkeep;
        Ok(())
    }

    /// Moves to the next listing. Returns `false` if an earlier startup has run it, and all its members.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn begin(&mut self) -> bool {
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
        self.needs_upkeep = self.all_need_upkeep | self.listings[self.current].0.is_reactive;
        if !self.needs_upkeep {
            return true;
        }
        let end = self.next + self.listings[self.current].0.declaration.members;
        if matches!(self.stage, Stage::Startup { from } if end <= from) {
            self.next = end;
            return false;
        }
        self.timing = self.world.profile.is_some().then(|| (Instant::now(), 0));
        self.upkeep().open();
        true
    }

    /// Evaluates `when`, with the entries of `uses` that it mentions.
    #[inline]
    pub fn when<U: Uses>(&mut self, condition: impl for<'t> FnOnce(Time, U::Item<'t>) -> bool) -> Step<bool> {
        if U::HAS_VIEW {
            self.upkeep().prepare_selections();
        }
        self.with_passes::<(), U, _>(|passes| passes.test(condition))
    }

    /// Evaluates the `when` of a system that uses the whole world.
    pub fn when_world(&mut self, condition: impl FnOnce(Time, (&World,)) -> bool) -> Step<bool> {
        let time = self.time;
        Ok(self.world.lend(|world| condition(time, (world,))))
    }

    /// `when` did not hold: the system and its members miss their events.
    pub fn skip(&mut self) {
        self.upkeep().close();
        self.next += self.listings[self.current].0.declaration.members;
        for listing in &mut self.listings[self.current..self.next] {
            Upkeep::of(self.world, listing).miss_events();
        }
        self.timing = None;
    }

    /// Runs the bodies of a system with the signature `Q` and the uses `U`.
    #[inline(always)]
    pub fn passes<Q: Terms, U: Uses>(&mut self, bodies: impl FnOnce(&mut Passes<'_, Q, U>)) -> Step {
        if self.needs_upkeep {
            cold_path();
            self.prepare_passes();
        }
        self.with_passes(bodies)
    }

    #[inline(never)]
    fn prepare_passes(&mut self) {
        self.upkeep().prepare_selections();
        self.upkeep().note_signature_writes();
        if let Some((start, _)) = self.timing {
            let (context, _) = self.upkeep().split();
            self.timing = Some((
                start,
                context.plan.signature.as_ref().map_or(0, |signature| signature.matches(&context).count()),
            ));
        }
    }

    #[inline(always)]
    fn with_passes<Q: Terms, U: Uses, R>(&mut self, work: impl FnOnce(&mut Passes<'_, Q, U>) -> R) -> Step<R> {
        let (context, scratch) = Upkeep::of(self.world, &mut self.listings[self.current]).split();
        let error = match Passes::new(context, scratch, self.queue, self.moment, self.time) {
            Ok(ref mut passes) => return Ok(work(passes)),
            Err(error) => error,
        };
        Err(self.abandon(error))
    }

    /// The system cannot begin.
    #[cold]
    fn abandon(&mut self, error: Error) -> Halt {
        self.next = self.current;
        self.upkeep().close();
        self.halt(error)
    }

    /// Runs a body of a system that uses the whole world.
    pub fn exclusive(&mut self, pass: Pass, body: impl for<'t> FnOnce(Turn<'t>, (), (&'t mut World,))) -> Step {
        let turn = Turn::only(self.queue, self.listings[self.current].0.stream(pass, self.moment), self.time);
        self.world.lend(|world| body(turn, (), (world,)));
        self.queue.get_mut().end_pass();
        self.needs_upkeep = true;
        self.take_the_world_back().inspect_err(|_| _ = self.queue.get_mut().drain(None))
    }

    /// The bodies have run: their commands apply.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn end(&mut self) -> Step {
        if self.needs_upkeep | self.queue.get_mut().is_used() {
            cold_path();
            return self.end_with_work();
        }
        Ok(())
    }

    #[inline(never)]
    fn end_with_work(&mut self) -> Step {
        if self.needs_upkeep {
            self.upkeep().close();
            self.upkeep().catch_up();
        }
        let is_render = self.stage == Stage::Render;
        let refused = is_render && self.queue.get_mut().command_count() > 0;
        let outcome = self.queue.get_mut().drain((!is_render).then_some(self.world));
        if outcome.stop {
            self.world.stop = self.world.stop.max(if is_render { Stop::ByRender } else { Stop::ByTick });
        }
        self.stop_asked |= outcome.stop | std::mem::take(&mut self.world.hook_asked_to_stop);
        if let (Some((start, entities)), Some(profile)) = (self.timing.take(), &mut self.world.profile) {
            profile.record(&self.listings[self.current].0.listing, start.elapsed(), entities);
        }
        let mut step = Ok(());
        if outcome.failure.is_some() || refused || self.world.pending_error.is_some() {
            let (pending, system) = (self.world.pending_error.take(), self.system_name().to_owned());
            let error = match outcome.failure {
                Some(cause) => Error::Failed { system, cause },
                None => pending.unwrap_or(Error::CommandInRender { system }),
            };
            step = Err(self.halt(error));
        }
        step.and(self.take_the_world_back())
    }
}

#[inline(always)]
fn take_plans(world: &mut World, place: usize) -> Box<Plans> {
    world.loops[place].plans.take().expect("`find_loop` made them")
}

#[inline(always)]
fn all_need_upkeep(world: &mut World, stage: Stage) -> bool {
    matches!(stage, Stage::Startup { .. }) | world.profile.is_some() | !world.tracker.get_mut().is_idle()
}
