//! The work around a system's bodies that groups, events, `changed` and `old` need.

use super::{Plan, Scratch, Use};
use crate::World;
use crate::bitset::BitSet;
use crate::query::{Context, Selection};
use crate::storage::Storage;
use crate::track::Tracker;

/// The parts of a world that the running listing works with.
pub(super) struct Upkeep<'a> {
    storage: &'a Storage,
    resources: &'a crate::storage::Resources,
    events: &'a mut crate::event::Events,
    tracker: &'a mut Tracker,
    plan: &'a mut Plan,
    scratch: &'a mut Scratch,
}

impl<'a> Upkeep<'a> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn of(world: &'a mut World, (plan, scratch): &'a mut (Plan, Scratch)) -> Self {
        let World { storage, resources, events, tracker, .. } = world;
        Self { storage, resources, events, tracker: tracker.get_mut(), plan, scratch }
    }

    /// `when` did not hold: the system misses its events.
    pub fn miss_events(&mut self) {
        self.plan.readings().for_each(|reading| reading.advance(self.events, false));
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn split(self) -> (Context<'a>, &'a mut Scratch) {
        let Self { storage, resources, events, tracker, plan, scratch } = self;
        (Context { storage, resources, events, tracker, plan }, scratch)
    }

    /// Brings groups and events up to date.
    pub fn open(self) {
        let Self { storage, events, tracker, plan, .. } = self;
        tracker.meet_new_pools(storage);
        tracker.update_logs(storage, events, &plan.listing.loop_name, plan.listing.audience);
        for group in plan.signature.iter().chain(plan.views()).filter_map(|selection| selection.group) {
            tracker.refresh_group(storage, group);
        }
        let late: Vec<_> = plan.readings().filter_map(|reading| reading.late_group(events)).collect();
        for entry in &mut plan.uses {
            if let Use::Events(reading) = entry {
                reading.open(events, tracker, &storage.entities, &late);
            }
        }
    }

    /// Finds what is `changed`, and copies what is `old`.
    pub fn prepare_selections(&mut self) {
        for id in &self.plan.watchers {
            let watcher = &mut self.tracker.watchers[id.0];
            watcher.compare(self.storage.pool(watcher.pool));
        }
        for old in &mut self.plan.old_values {
            old.copy.copy_from(self.storage.pool(old.source), &old.cloner);
        }
    }

    /// Notes whom the signature will borrow mutably: ahead and by whole words, which keeps the loop itself free of it.
    pub fn note_signature_writes(self) {
        let (context, scratch) = self.split();
        if let Some(signature) = &context.plan.signature
            && followed_writes(signature, context.storage).next().is_some()
        {
            let touched = &mut scratch.touched_by_signature;
            signature.matches(&context).words().for_each(|(index, word)| touched.insert_word(index, word));
        }
    }

    /// Reports what was borrowed mutably. It runs no user code, so it is safe during a panic.
    pub fn close(&mut self) {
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
    pub fn catch_up(&mut self) {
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
