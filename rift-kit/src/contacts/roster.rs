//! A record of each collider, and finding those that differ from theirs.
//!
//! `changed` would put what it has seen into saves, and would tell each listing of the system only what is new to that
//! listing. A comparison with the world holds whatever has happened in between, a restore or a load included.

use rift_loop::__private::map_jobs;
use rift_loop::{Entity, View};

use super::body::{Body, Imprint, Parts};
use super::tree::Leaf;

/// Enough to outweigh waking a thread.
const SEATS_PER_JOB: usize = 4096;

/// The number of an update, from 1.
pub(super) type Round = u64;

/// What one update found.
#[derive(Default)]
pub(super) struct Changes {
    /// The bodies that are new, or not as they were.
    pub placed: Vec<Leaf>,
    /// For each body that is gone or not as it was, the round that had placed it.
    pub outdated: Vec<Round>,
    /// How many of the seated entities still have a collider.
    stayed: usize,
}

/// Each collider keeps one seat, which is its index in the four lists, for as long as it takes part.
#[derive(Default)]
pub(super) struct Roster {
    entities: Vec<Option<Entity>>,
    imprints: Vec<Imprint>,
    bodies: Vec<Option<Body>>,
    changed_in: Vec<Round>,
    /// The seats in entity order, as of the last arrival.
    in_order: Vec<(Entity, u32)>,
}

impl Roster {
    pub fn seats(&self) -> usize {
        self.entities.len()
    }

    /// The body of a seat that has not changed since its leaf was made.
    #[inline]
    pub fn body(&self, seat: u32) -> &Body {
        self.bodies[seat as usize].as_ref().expect("only a body gets a leaf")
    }

    #[inline]
    pub fn changed_in(&self, seat: u32) -> Round {
        self.changed_in[seat as usize]
    }

    pub fn update(&mut self, colliders: &View<'_, Parts<'_>>, round: Round) -> Changes {
        let mut all = Changes::default();
        for changes in map_jobs(self.rows(SEATS_PER_JOB).collect(), |row| row.update(colliders, round)) {
            all.placed.extend(changes.placed);
            all.outdated.extend(changes.outdated);
            all.stayed += changes.stayed;
        }
        if all.stayed < colliders.len() {
            self.seat_arrivals(colliders, round, &mut all.placed);
        }
        all
    }

    fn rows(&mut self, len: usize) -> impl Iterator<Item = Row<'_>> {
        let records = self.entities.chunks_mut(len).zip(self.imprints.chunks_mut(len));
        let results = self.bodies.chunks_mut(len).zip(self.changed_in.chunks_mut(len));
        records.zip(results).enumerate().map(move |(number, ((entities, imprints), (bodies, changed_in)))| Row {
            first: number * len,
            entities,
            imprints,
            bodies,
            changed_in,
        })
    }

    /// Gives arrivals the lowest free seats, as the world does with slots, so that seats stay near entity order.
    fn seat_arrivals(&mut self, colliders: &View<'_, Parts<'_>>, round: Round, placed: &mut Vec<Leaf>) {
        let seats = self.seats().max(colliders.len());
        self.entities.resize(seats, None);
        self.imprints.resize(seats, Imprint::default());
        self.bodies.resize(seats, None);
        self.changed_in.resize(seats, 0);

        let mut known = std::mem::take(&mut self.in_order);
        known.retain(|&(entity, seat)| self.entities[seat as usize] == Some(entity));
        let (mut known, mut in_order) = (known.into_iter().peekable(), Vec::with_capacity(colliders.len()));
        let (mut all, mut free) = (self.rows(seats).next().expect("there is an arrival"), 0);
        for parts @ (entity, ..) in colliders.iter() {
            in_order.push(known.next_if(|&(seated, _)| seated == entity).unwrap_or_else(|| {
                while all.entities[free].is_some() {
                    free += 1;
                }
                placed.extend(all.record(free, parts, round));
                (entity, free as u32)
            }));
        }
        self.in_order = in_order;
    }
}

/// Some consecutive seats, for one thread to work on.
struct Row<'a> {
    first: usize,
    entities: &'a mut [Option<Entity>],
    imprints: &'a mut [Imprint],
    bodies: &'a mut [Option<Body>],
    changed_in: &'a mut [Round],
}

impl Row<'_> {
    fn update(mut self, colliders: &View<'_, Parts<'_>>, round: Round) -> Changes {
        let mut changes = Changes::default();
        for place in 0..self.entities.len() {
            let Some(entity) = self.entities[place] else { continue };
            let parts = colliders.get(entity);
            changes.stayed += usize::from(parts.is_some());
            if parts.is_some_and(|parts| Imprint::of(parts).matches(&self.imprints[place])) {
                continue;
            }
            if self.bodies[place].is_some() {
                changes.outdated.push(self.changed_in[place]);
            }
            match parts {
                Some(parts) => changes.placed.extend(self.record(place, parts, round)),
                None => (self.entities[place], self.bodies[place], self.changed_in[place]) = (None, None, round),
            }
        }
        changes
    }

    fn record(&mut self, place: usize, parts: Parts<'_>, round: Round) -> Option<Leaf> {
        let (body, bounds) = Body::place(parts).unzip();
        self.entities[place] = Some(parts.0);
        self.imprints[place] = Imprint::of(parts);
        self.bodies[place] = body;
        self.changed_in[place] = round;
        bounds.map(|bounds| Leaf { bounds, seat: (self.first + place) as u32 })
    }
}
