//! The work around a system's bodies that groups, joins, events, `changed`, `old` and `watch` need.
//!
//! A reactive system is opened, perhaps asked `when`, and then either skipped, or run and finished.

use super::plan::{DefaultResource, Sets};
use super::{BoundSystem, Context, Plan, Stage, Use};
use crate::base::{FirstPanic, ToList};
use crate::types::Values;
use crate::world::{Data, Tracking, World};

impl BoundSystem {
    /// Brings its groups and events up to date.
    pub fn open(&mut self, world: &mut World) {
        let (Data { storage, events, .. }, Tracking { changes, groups, .. }) = world.parts_mut();
        let plan = &mut self.plan;
        for terms in plan.signature.iter().chain(plan.views()) {
            terms.refresh_groups(&mut |group| groups.get_mut(group).refresh(storage, changes));
        }
        if !plan.readings.is_empty() {
            let late = plan.readings.iter().filter_map(|reading| reading.late_group(events)).to_list();
            for reading in &mut plan.readings {
                reading.open(events, groups, &storage.entities, &late);
            }
        }
    }

    /// Enters `stage`. If `selects`, it first finds what is `added` or `changed`, and copies what is `old`.
    #[inline(never)]
    pub(crate) fn prepare(&mut self, world: &mut World, stage: Stage, selects: bool) {
        self.plan.assert_is_for(world);
        self.scratch.stage = Stage::NotReached;
        self.make_defaults(world);
        if selects {
            let (Data { storage, .. }, Tracking { changes, .. }) = world.parts_mut();
            for &(id, _) in &self.plan.watchers {
                changes.find_fresh(storage, id);
            }
            for old in &mut self.plan.old_values {
                old.copy.copy_from(storage.pool(old.source), &old.cloner);
            }
            self.find_sets(world);
        }
        self.scratch.stage = stage;
    }

    fn make_defaults(&mut self, world: &mut World) {
        let resources = &mut world.parts_mut().0.resources;
        for DefaultResource { id, make, stand_in } in &mut self.plan.defaults {
            if resources.cell(*id).is_empty() && stand_in.as_ref().is_none_or(Values::is_empty) {
                make(stand_in.as_mut().unwrap_or_else(|| resources.cell_mut(*id)));
            }
        }
    }

    /// Finds the members of each `any` and of each join.
    fn find_sets(&mut self, world: &mut World) {
        let (Data { storage, .. }, Tracking { changes, groups, .. }) = world.parts_mut();
        let Plan { signature, uses, watchers, .. }: &mut Plan = &mut self.plan;
        let sets = Sets { storage, logs: &changes.logs, groups, watchers };
        let views =
            uses.iter_mut().filter_map(|entry| if let Use::View { terms, .. } = entry { Some(terms) } else { None });
        for terms in signature.iter_mut().chain(views) {
            terms.find_sets(sets);
        }
    }

    /// The loop has reached the system, so each `watch` starts again from what its resource is now.
    pub fn catch_up_watches(&self, world: &mut World) {
        let (Data { resources, .. }, Tracking { watched_resources, .. }) = world.parts_mut();
        for entry in self.plan.uses.iter().filter(|_| !self.plan.resource_watches.is_empty()) {
            if let &Use::Watch { id, ref differ, number } = entry {
                let stand_in = || self.plan.stand_in(id);
                let now = Some(resources.cell(id)).filter(|cell| !cell.is_empty()).or_else(stand_in);
                now.inspect(|now| watched_resources.catch_up(self.plan.resource_watches[number], now, differ));
            }
        }
    }

    /// Marks what its views have lent out mutably.
    #[inline]
    pub fn mark_view_writes(&mut self, world: &mut World) {
        let (Data { storage, .. }, Tracking { changes, .. }) = world.parts_mut();
        for (entry, touched) in self.plan.uses.iter().zip(&mut self.scratch.touched_by_uses) {
            if let (false, Use::View { terms, .. }) = (touched.is_empty(), entry) {
                for pool in terms.followed_writes(storage) {
                    changes.marks.of(pool).written.insert_all(touched);
                }
                touched.clear();
            }
        }
    }

    /// Ends a run in which the system has seen nothing.
    pub fn close(&mut self, world: &mut World) {
        self.scratch.stage = Stage::NotReached;
        for reading in &self.plan.readings {
            reading.close(&mut world.parts_mut().0.events);
        }
    }

    /// `when` did not hold, for this system or for the one that lists it: it misses its events.
    pub fn skip(&mut self, world: &mut World) {
        self.close(world);
        for reading in &self.plan.readings {
            reading.advance(&mut world.parts_mut().0.events, false);
        }
    }

    /// The bodies have run, so the system has seen its events and changes, its own writes too.
    pub fn finish(&mut self, world: &mut World) {
        let (Data { storage, events, .. }, Tracking { changes, .. }) = world.parts_mut();
        for reading in &self.plan.readings {
            reading.close(events);
            reading.advance(events, true);
        }
        changes.catch_up(storage, &self.plan.watchers);
        self.catch_up_watches(world);
        self.scratch.stage = Stage::NotReached;
    }

    /// User code has panicked during its run. If that code had been shown the events and changes, they count as seen,
    /// or else the same one could make every later tick panic too.
    pub fn recover(&mut self, world: &mut World, panics: &mut FirstPanic) {
        self.mark_view_writes(world);
        match self.scratch.stage {
            Stage::NotReached => {}
            Stage::InWhen => {
                self.skip(world);
                panics.catch(|| self.catch_up_watches(world));
            }
            Stage::InBodies => _ = panics.catch(|| self.finish(world)),
        }
        self.close(world);
    }

    /// The tick has failed. Whatever events the system has yet to see are kept for its next run.
    pub fn keep_unseen_events(&self, world: &mut World) {
        for reading in &self.plan.readings {
            reading.owe(&mut world.parts_mut().0.events);
        }
    }

    /// How many entities its signature matches, between its bodies and `finish`.
    pub fn match_count(&self, world: &mut World) -> usize {
        let (context, _) = Context::of(world, &self.plan);
        self.plan.signature.as_ref().map_or(0, |signature| signature.matches(&context).count())
    }
}
