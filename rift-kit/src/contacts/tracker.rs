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
const SEARCHES_PER_JOB: usize = 256;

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
pub(super) struct Tracker {
    round: Round,
    roster: Roster,
    resting: Forest,
    /// Each is sorted by its entities.
    contacts: ByKind,
}

impl Tracker {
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
        let moved = Tree::new(placed);
        let count = moved.leaves().len();
        let jobs = (0..count).step_by(SEARCHES_PER_JOB).map(|first| first..count.min(first + SEARCHES_PER_JOB));
        let found = map_jobs(jobs.collect(), |places| self.contacts_of(&moved, places));
        for (kind, contacts) in self.contacts.iter_mut().enumerate() {
            contacts.retain(|contact| contact.seats.iter().all(|&seat| self.roster.changed_in(seat) < self.round));
            let mut new: Vec<_> = found.iter().flat_map(|found| &found[kind]).copied().collect();
            new.sort_unstable_by_key(|contact| contact.entities);
            merge(contacts, &new);
        }
        self.resting.add(moved, self.round);
    }

    /// The contacts that some of the moved bodies make with those at rest, and with the moved ones after them.
    fn contacts_of(&self, moved: &Tree, places: Range<usize>) -> ByKind {
        let mut found = ByKind::default();
        for place in places {
            let leaf = &moved.leaves()[place];
            let mut test = |seat| {
                let (one, other) = (self.roster.body(leaf.seat), self.roster.body(seat));
                if let Some(entities) = one.contact_with(other) {
                    let kind = usize::from(one.is_trigger || other.is_trigger);
                    found[kind].push(Contact { entities, seats: [leaf.seat, seat] });
                }
            };
            moved.search(&leaf.bounds, place + 1, &mut test);
            self.resting.search(&leaf.bounds, &self.roster, &mut test);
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
