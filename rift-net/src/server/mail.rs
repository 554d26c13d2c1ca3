//! Events on their way to clients.

use std::collections::VecDeque;
use std::ops::Range;

use rift_core::__replicating::{EventReader, slot_of};
use rift_core::World;

use super::shadow::Shadow;
use super::sight::{Entry, Seen, find};
use crate::ClientId;
use crate::error::Result;
use crate::protocol::{Audience, Declaration};
use crate::wire::put_number;

/// The events of one update, each encoded once. They go by their number, which is their index in `events`.
pub struct Mail {
    bytes: Vec<u8>,
    /// Where each is in `bytes`.
    events: Vec<Range<usize>>,
    /// These three ascend.
    to_one: Vec<(ClientId, usize)>,
    near_living: Vec<(u32, usize)>,
    /// By the slot of an entity that has been despawned since the last update.
    near_gone: Vec<(u32, usize)>,
    to_all: Vec<usize>,
    /// The first failure to encode one. That event is left out.
    pub outcome: Result<()>,
}

impl Mail {
    /// The shadow is still that of the last update.
    pub fn collect(world: &mut World, protocol: &Declaration, reader: &EventReader, shadow: &Shadow) -> Self {
        let (mut bytes, mut events, mut audiences, mut outcome) = (Vec::new(), Vec::new(), Vec::new(), Ok(()));
        for (index, of) in (0..).zip(&protocol.events) {
            (of.read)(world, reader, of.listed.form, &mut |audience, encode| {
                let start = bytes.len();
                put_number(&mut bytes, index);
                match encode(&mut bytes) {
                    Ok(()) => {
                        events.push(start..bytes.len());
                        audiences.push(audience);
                    }
                    Err(reason) if outcome.is_ok() => outcome = Err(of.listed.unencodable(reason)),
                    Err(_) => {}
                }
            });
        }
        let (mut to_one, mut near_living, mut near_gone, mut to_all) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (number, audience) in audiences.into_iter().enumerate() {
            match audience {
                Audience::One(client) => to_one.push((client, number)),
                Audience::Near(entity) if world.contains(entity) => near_living.push((slot_of(entity), number)),
                Audience::Near(entity) if shadow.holds(entity) => near_gone.push((slot_of(entity), number)),
                Audience::Near(_) => {}
                Audience::All => to_all.push(number),
            }
        }
        to_one.sort_unstable();
        near_living.sort_unstable();
        near_gone.sort_unstable();
        Self { bytes, events, to_one, near_living, near_gone, to_all, outcome }
    }

    /// The numbers of the events near despawned entities, for a client that saw these entities at the last update.
    pub fn near_the_gone(&self, seen: &[Seen]) -> Vec<usize> {
        let mut numbers = Vec::new();
        add_near(&self.near_gone, seen, &mut numbers);
        numbers
    }

    /// Queues the events with these numbers, and all others for a client that now sees these entities.
    pub fn deliver(&self, mut numbers: Vec<usize>, client: ClientId, seen: &[Seen], queue: &mut EventQueue) {
        add_near(&self.near_living, seen, &mut numbers);
        numbers.extend(with_key(&self.to_one, client).chain(self.to_all.iter().copied()));
        numbers.sort();
        for range in numbers.into_iter().map(|number| self.events[number].clone()) {
            queue.lens.push_back(range.len());
            queue.bytes.extend(&self.bytes[range]);
        }
    }
}

fn with_key<K: Ord + Copy>(events: &[(K, usize)], key: K) -> impl Iterator<Item = usize> {
    let from_key = &events[events.partition_point(|&(other, _)| other < key)..];
    from_key.iter().take_while(move |&&(other, _)| other == key).map(|&(_, number)| number)
}

/// It goes through the shorter list, and searches the other.
fn add_near(events: &[(u32, usize)], seen: &[Seen], numbers: &mut Vec<usize>) {
    if events.len() < seen.len() {
        numbers.extend(events.iter().filter(|&&(slot, _)| find(seen, slot).is_some()).map(|&(_, number)| number));
    } else {
        numbers.extend(seen.iter().flat_map(|seen| with_key(events, seen.slot())));
    }
}

/// The events that one client has yet to take, oldest first.
#[derive(Default)]
pub struct EventQueue {
    pub bytes: VecDeque<u8>,
    pub lens: VecDeque<usize>,
    /// How many were dropped before these.
    pub missed: u64,
}

impl EventQueue {
    pub fn drop_beyond(&mut self, limit: usize) {
        while self.bytes.len() > limit
            && let Some(len) = self.lens.pop_front()
        {
            self.bytes.drain(..len);
            self.missed += 1;
        }
    }
}
