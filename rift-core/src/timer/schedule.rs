//! The tickets of one loop's timers, by the tick in which they are due.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashMap;

/// A timer's index and serial. Cancelling leaves the ticket where it is, so one is checked before it is used.
pub type Ticket = (u32, u64);

/// A `BTreeMap` would do the same, but takes four times as long to compile.
#[derive(Clone, Default)]
pub(super) struct Schedule {
    tickets: HashMap<u64, Vec<Ticket>>,
    /// Each key of `tickets` once, the earliest on top.
    ticks: BinaryHeap<Reverse<u64>>,
}

impl Schedule {
    pub fn add(&mut self, tick: u64, ticket: Ticket) {
        match self.tickets.get_mut(&tick) {
            Some(tickets) => tickets.push(ticket),
            None => self.add_tick(tick, vec![ticket]),
        }
    }

    fn add_tick(&mut self, tick: u64, tickets: Vec<Ticket>) {
        self.tickets.insert(tick, tickets);
        self.ticks.push(Reverse(tick));
    }

    /// Takes out the tickets of the earliest tick, unless that comes after `last`.
    pub fn take_first(&mut self, last: u64) -> Option<Vec<Ticket>> {
        let &Reverse(first) = self.ticks.peek().filter(|first| first.0 <= last)?;
        self.ticks.pop();
        self.tickets.remove(&first)
    }

    /// It also gives back the memory of the ticks that lose all their tickets.
    pub fn retain(&mut self, keep: impl Fn(&Ticket) -> bool) {
        for (tick, mut tickets) in std::mem::take(self).tickets {
            tickets.retain(&keep);
            if !tickets.is_empty() {
                self.add_tick(tick, tickets);
            }
        }
    }
}
