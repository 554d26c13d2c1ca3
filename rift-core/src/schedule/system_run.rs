//! One system's share of a phase: what happens before, around and after its bodies.

use std::time::Instant;

use super::{Audience, Pass, Plan, Runner, Scratch, Step, Use};
use crate::bitset::BitSet;
use crate::query::{Context, Passes, Selection, Terms, Turn, Uses};
use crate::storage::Storage;
use crate::track::Tracker;
use crate::world::Stop;
use crate::{Error, Time, World};

/// The parts of a world that the running listing works with.
struct Parts<'a> {
    storage: &'a Storage,
    resources: &'a crate::storage::Resources,
    events: &'a mut crate::event::Events,
    tracker: &'a mut Tracker,
    plan: &'a mut Plan,
    scratch: &'a mut Scratch,
}

impl<'a> Parts<'a> {
    #[inline(always)]
    fn of(world: &'a mut World, place: usize, listing: usize) -> Self {
        let World { storage, resources, events, tracker, loops, .. } = world;
        let (plan, scratch) = &mut loops[place].plans.as_mut().expect("a running loop has plans").listings[listing];
        Self { storage, resources, events, tracker: tracker.get_mut(), plan, scratch }
    }

    #[inline(always)]
    fn has_work(&self) -> bool {
        self.plan.is_reactive || !self.tracker.is_idle()
    }

    #[inline(always)]
    fn split(self) -> (Context<'a>, &'a mut Scratch) {
        let Self { storage, resources, events, tracker, plan, scratch } = self;
        (Context { storage, resources, events, tracker, plan }, scratch)
    }

    /// Brings groups and events up to date.
    #[inline(never)]
    fn open(self) {
        let Self { storage, events, tracker, plan, .. } = self;
        tracker.meet_new_pools(storage);
        tracker.update_logs(storage, events, &plan.listing.loop_name, plan.listing.audience);
        for group in plan.signature.iter().chain(plan.views()).filter_map(|selection| selection.group) {
            tracker.refresh_group(storage, group);
        }
        for entry in &mut plan.uses {
            if let Use::Events(reading) = entry {
                reading.open(events, tracker, &storage.entities);
            }
        }
    }

    /// Finds what is `changed`, and copies what is `old`.
    #[inline(never)]
    fn prepare_selections(&mut self) {
        for id in &self.plan.watchers {
            let watcher = &mut self.tracker.watchers[id.0];
            watcher.compare(self.storage.pool(watcher.pool));
        }
        for old in &mut self.plan.old_values {
            old.copy.copy_from(self.storage.pool(old.source), &old.cloner);
        }
    }

    /// Notes whom the signature will borrow mutably: ahead and by whole words, which keeps the loop itself free of it.
    #[inline(never)]
    fn note_signature_writes(self) {
        let (context, scratch) = self.split();
        if let Some(signature) = &context.plan.signature
            && followed_writes(signature, context.storage).next().is_some()
        {
            let touched = &mut scratch.touched_by_signature;
            signature.matches(&context).words().for_each(|(index, word)| touched.insert_word(index, word));
        }
    }

    /// Reports what was borrowed mutably. It runs no user code, so it is safe during a panic.
    #[inline(never)]
    fn close(&mut self) {
        let Self { storage, events, tracker, plan, scratch, .. } = self;
        let mut report = |selection: &Selection, touched: &mut BitSet| {
            if !touched.is_empty() {
                followed_writes(selection, storage).for_each(|pool| tracker.wrote_all(storage, pool, touched));
                touched.clear();
            }
        };
        plan.signature.iter().for_each(|signature| report(signature, &mut scratch.touched_by_signature));
        for (entry, touched) in plan.uses.iter().zip(&mut scratch.touched_by_uses) {
            match entry {
                Use::View { selection, .. } => report(selection, touched),
                Use::Events(reading) => reading.close(events),
                Use::Resource { .. } | Use::World => {}
            }
        }
    }

    /// The system has seen its events and changes, its own writes too.
    #[inline(never)]
    fn catch_up(&mut self) {
        self.plan.readings().for_each(|reading| reading.advance(self.events, true));
        for id in &self.plan.watchers {
            let watcher = &mut self.tracker.watchers[id.0];
            watcher.catch_up(self.storage.pool(watcher.pool));
        }
    }
}

fn followed_writes(selection: &Selection, storage: &Storage) -> impl Iterator<Item = crate::storage::PoolId> {
    let written = selection.terms.iter().filter(|term| term.write).map(|term| term.pool);
    written.filter(|&pool| storage.pool(pool).observers().follow_values())
}

impl Runner<'_> {
    #[inline(always)]
    fn listing(&mut self) -> Parts<'_> {
        let current = self.current;
        let (world, place, _) = self.parts();
        Parts::of(world, place, current)
    }

    pub fn system_name(&mut self) -> &str {
        &self.listing().plan.declaration.name
    }

    /// Moves to the next listing. Returns `false` if an earlier startup has run it, and all its members.
    #[inline]
    pub fn begin(&mut self) -> bool {
        (self.current, self.next) = (self.next, self.next + 1);
        if self.current < self.resume_from {
            let end = self.next + self.listing().plan.declaration.members;
            if end <= self.resume_from {
                self.next = end;
                return false;
            }
        }
        self.is_mid_system = true;
        if self.world.profile.is_some() {
            (self.started_at, self.visited) = (Some(Instant::now()), 0);
        }
        let listing = self.listing();
        if listing.has_work() {
            listing.open();
        }
        true
    }

    /// Evaluates `when`, with the entries of `uses` that it mentions.
    #[inline]
    pub fn when<U: Uses>(&mut self, condition: impl for<'t> FnOnce(Time, U::Item<'t>) -> bool) -> Step<bool> {
        if U::HAS_VIEW {
            self.listing().prepare_selections();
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
        self.listing().close();
        let first = self.current;
        self.next += self.listing().plan.declaration.members;
        for listing in first..self.next {
            let (world, place, _) = self.parts();
            let Parts { plan, events, .. } = Parts::of(world, place, listing);
            plan.readings().for_each(|reading| reading.advance(events, false));
        }
        (self.is_mid_system, self.started_at) = (false, None);
    }

    /// Runs the bodies of a system with the signature `Q` and the uses `U`.
    #[inline(always)]
    pub fn passes<Q: Terms, U: Uses>(&mut self, bodies: impl FnOnce(&mut Passes<'_, Q, U>)) -> Step {
        if self.listing().has_work() || self.started_at.is_some() {
            self.prepare_passes();
        }
        self.with_passes(bodies)
    }

    #[inline(never)]
    fn prepare_passes(&mut self) {
        self.listing().prepare_selections();
        self.listing().note_signature_writes();
        if self.started_at.is_some() {
            let (context, _) = self.listing().split();
            self.visited = context.plan.signature.as_ref().map_or(0, |signature| signature.matches(&context).count());
        }
    }

    #[inline(always)]
    fn with_passes<Q: Terms, U: Uses, R>(&mut self, work: impl FnOnce(&mut Passes<'_, Q, U>) -> R) -> Step<R> {
        let (current, time) = (self.current, self.time);
        let (world, place, queue) = self.parts();
        let seed = world.seed;
        let (context, scratch) = Parts::of(world, place, current).split();
        let result = Passes::new(context, scratch, queue, seed, time).map(|mut passes| work(&mut passes));
        result.map_err(|error| self.halt(error))
    }

    /// Runs a body of a system that uses the whole world.
    pub fn exclusive(&mut self, pass: Pass, body: impl for<'t> FnOnce(Turn<'t>, (), (&'t mut World,))) -> Step {
        let (time, seed) = (self.time, self.world.seed);
        let stream = self.listing().plan.stream(seed, pass, time.tick);
        let (world, _, queue) = self.parts();
        world.lend(|world| body(Turn::only(queue, stream, time), (), (world,)));
        queue.get_mut().end_pass();
        self.find_place_again()
    }

    /// The bodies have run: their commands apply.
    #[inline]
    pub fn end(&mut self) -> Step {
        let mut listing = self.listing();
        if listing.has_work() {
            listing.close();
            listing.catch_up();
        }
        let (world, _, queue) = self.parts();
        if queue.get_mut().is_used() || world.pending_error.is_some() || self.started_at.is_some() {
            return self.apply_commands();
        }
        self.is_mid_system = false;
        Ok(())
    }

    #[inline(never)]
    fn apply_commands(&mut self) -> Step {
        let is_render = self.audience == Audience::Render;
        let listing = self.listing().plan.listing.clone();
        let (world, _, queue) = self.parts();
        let refused = is_render && queue.get_mut().command_count() > 0;
        let outcome = queue.get_mut().drain((!is_render).then_some(world));

        let system = || listing.system.to_string();
        let failure = outcome.failure.map(|cause| Error::Failed { system: system(), cause });
        let pending = self.world.pending_error.take();
        let error = failure.or(pending).or_else(|| refused.then(|| Error::CommandInRender { system: system() }));
        if outcome.stop {
            self.world.stop = self.world.stop.max(if is_render { Stop::ByRender } else { Stop::ByTick });
        }
        self.stop_asked |= outcome.stop | std::mem::take(&mut self.world.hook_asked_to_stop);
        if let (Some(start), Some(profile)) = (self.started_at.take(), &mut self.world.profile) {
            profile.record(&listing, start.elapsed(), self.visited);
        }
        let step = error.map_or(Ok(()), |error| Err(self.halt(error)));
        let found = self.find_place_again();
        self.is_mid_system = false;
        step.and(found)
    }

    /// The system ended without finishing its bodies.
    #[cold]
    pub(super) fn abandon_system(&mut self) {
        self.listing().close();
        (self.is_mid_system, self.started_at) = (false, None);
    }
}
