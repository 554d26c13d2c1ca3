//! Keeping the contacts current, by testing only the pairs in which something changed.

use std::ops::Range;

use rift_loop::__private::map_jobs;
use rift_loop::{Entity, View};
use rift_macros::Resource;

use super::body::Parts;
use super::forest::Forest;
use super::roster::{Changes, Roster, Round};
use super::tree::Tree;

/// Enough to outweigh waking a thread.
const CLUSTERS_PER_JOB: usize = 32;

#[derive(Clone, Copy)]
struct Contact {
    entities: (Entity, Entity),
    seats: [u32; 2],
}

/// The collisions, and the contacts with a trigger.
type ByKind = [Vec<Contact>; 2];

/// What is kept between runs to save work. An empty one finds the same contacts, so no save needs it.
#[derive(Resource, Default)]
#[resource(crate = rift_loop, transient, default)]
pub(super) struct ContactTracker {
    round: Round,
    roster: Roster,
    resting: Forest,
    /// Each is sorted by its entities.
    contacts: ByKind,
}

impl ContactTracker {
    pub fn collisions(&self) -> impl Iterator<Item = (Entity, Entity)> {
        self.contacts[0].iter().map(|contact| contact.entities)
    }

    pub fn triggers(&self) -> impl Iterator<Item = (Entity, Entity)> {
        self.contacts[1].iter().map(|contact| contact.entities)
    }

    pub fn update(&mut self, colliders: &View<'_, Parts<'_>>) {
        // Taken out, so that a panic cannot leave it half updated.
        let mut tracker = std::mem::take(self);
        // Empty seats cost memory and time, so a world that has lost most of its colliders starts afresh.
        if colliders.len() < tracker.roster.seats() / 4 {
            tracker = Self::default();
        }
        tracker.round += 1;
        let changes = tracker.roster.update(colliders, tracker.round);
        if !changes.placed.is_empty() || !changes.outdated.is_empty() {
            tracker.apply(changes);
        }
        *self = tracker;
    }

    fn apply(&mut self, Changes { placed, outdated, .. }: Changes) {
        self.resting.prune(&outdated, &self.roster);
        let moved = Tree::new(&placed);
        let count = moved.clusters();
        let jobs = (0..count).step_by(CLUSTERS_PER_JOB).map(|first| first..count.min(first + CLUSTERS_PER_JOB));
        let found = map_jobs(jobs.collect(), |clusters| self.contacts_of(&moved, clusters));
        for (kind, contacts) in self.contacts.iter_mut().enumerate() {
            contacts.retain(|contact| contact.seats.iter().all(|&seat| self.roster.changed_in(seat) < self.round));
            let mut new: Vec<_> = found.iter().flat_map(|found| &found[kind]).copied().collect();
            new.sort_unstable_by_key(|contact| contact.entities);
            merge(contacts, &new);
        }
        self.resting.add(moved, self.round);
    }

    /// The contacts that some clusters of moved bodies make with those at rest, and with the moved ones before them.
    fn contacts_of(&self, moved: &Tree, clusters: Range<usize>) -> ByKind {
        let (mut found, mut near) = (ByKind::default(), Vec::new());
        for cluster in clusters.map(|number| moved.cluster(number)) {
            moved.search_own(&cluster, |seats| near.push(seats));
            self.resting.search(&cluster, &self.roster, |seats| near.push(seats));
            // In a loop of its own, the bodies are fetched from memory side by side and not one after another.
            near.retain(|&[one, other]| self.roster.body(one).meets(self.roster.body(other)));
            for seats in near.drain(..) {
                let [one, other] = seats.map(|seat| self.roster.body(seat));
                if let Some(entities) = one.overlapping(other) {
                    found[usize::from(one.is_trigger || other.is_trigger)].push(Contact { entities, seats });
                }
            }
        }
        found
    }
}

/// Adds `new` to `contacts`. Both are sorted. It fills from the back, so that each contact moves once.
fn merge(contacts: &mut Vec<Contact>, new: &[Contact]) {
    let mut unmoved = contacts.len();
    contacts.extend_from_slice(new);
    for (earlier_new, &contact) in new.iter().enumerate().rev() {
        while unmoved > 0 && contacts[unmoved - 1].entities > contact.entities {
            contacts[unmoved + earlier_new] = contacts[unmoved - 1];
            unmoved -= 1;
        }
        contacts[unmoved + earlier_new] = contact;
    }
}
