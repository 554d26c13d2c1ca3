//! Work that waits for a later tick. The world sets, cancels and applies it; this layer only keeps it.

mod delay;
mod digest;
mod schedule;

use std::any::TypeId;
use std::sync::Arc;
use std::time::Duration;

pub use delay::{Delay, Length};
use schedule::{Schedule, Ticket};

use crate::base::{BitSet, Entity, FirstPanic, ToList, is_oversized, sort_by_number, sort_often};
use crate::types::{TypeInfo, Values};

/// What a timer does. Each `Values` holds one value.
pub enum Action {
    Despawn,
    Remove(&'static TypeInfo),
    Add(Vec<Values>),
    Spawn(Vec<Values>),
    /// It holds one event, or none once a snapshot has left out a transient one.
    Emit(Vec<Values>),
}

impl Action {
    pub fn values(&self) -> &[Values] {
        match self {
            Self::Despawn | Self::Remove(_) => &[],
            Self::Add(values) | Self::Spawn(values) | Self::Emit(values) => values,
        }
    }

    /// The types that it adds, removes or emits.
    pub fn types(&self) -> impl Iterator<Item = &'static TypeInfo> {
        let removed = if let Self::Remove(info) = self { Some(*info) } else { None };
        self.values().iter().map(Values::info).chain(removed)
    }

    /// The values that snapshots and saves hold.
    pub fn lasting_values(&self) -> impl Iterator<Item = &Values> {
        self.values().iter().filter(|value| !value.info().transient)
    }

    /// Whether it can change anything that a save holds.
    pub fn is_lasting(&self) -> bool {
        match self {
            Self::Despawn | Self::Spawn(_) => true,
            Self::Remove(info) => !info.transient,
            Self::Add(_) | Self::Emit(_) => self.lasting_values().next().is_some(),
        }
    }

    /// An entity has one pending despawn, and one pending removal for each type. This tells those apart.
    fn key(&self) -> Option<TypeId> {
        match self {
            Self::Despawn => Some(TypeId::of::<Self>()),
            Self::Remove(info) => Some(info.id()),
            _ => None,
        }
    }
}

impl Clone for Action {
    /// Leaves out transient values. The others must be cloneable.
    fn clone(&self) -> Self {
        let clone = |value: &Values| value.cloned(value.info().cloner().expect("a snapshot checks this first"));
        let values = || self.lasting_values().map(clone).to_list();
        match self {
            Self::Despawn => Self::Despawn,
            Self::Remove(info) => Self::Remove(info),
            Self::Add(_) => Self::Add(values()),
            Self::Spawn(_) => Self::Spawn(values()),
            Self::Emit(_) => Self::Emit(values()),
        }
    }
}

/// When a timer is due.
#[derive(Clone, Debug)]
pub enum Due {
    /// No loop has taken it on yet. The running one does so when its tick ends, or else the next one to tick.
    After(Length),
    /// At the start of the tick of this loop that has this number.
    At(Arc<str>, u64),
}

#[derive(Clone)]
pub struct Timer {
    /// How many lasting timers were set before it. Timers that are due together apply in this order.
    pub number: u64,
    pub due: Due,
    pub entity: Option<Entity>,
    pub action: Action,
}

/// A timer in the table.
#[derive(Clone)]
struct Entry {
    timer: Timer,
    /// Tells it from the timers that had its index before.
    serial: u64,
    /// Its neighbours among its entity's timers, of which the despawn and the removals come first.
    previous: Option<u32>,
    next: Option<u32>,
}

#[derive(Clone, Default)]
pub struct Timers {
    table: Vec<Option<Entry>>,
    vacant: Vec<u32>,
    /// By slot: the first timer of its entity.
    first_of: Vec<Option<u32>>,
    /// The slots that have one. It is small enough for every despawn and removal to ask.
    timed: BitSet,
    /// In the order set.
    unassigned: Vec<Ticket>,
    /// By loop.
    schedules: Vec<(Arc<str>, Schedule)>,
    /// At least as many as there are tickets of cancelled timers in those two.
    stale: usize,
    serials: u64,
    /// How many lasting timers have been set.
    pub numbers: u64,
    /// The loop whose tick has begun and not ended, while any timer waits.
    pub ticking: Option<Arc<str>>,
    digests: digest::TimerDigests,
}

impl Timers {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.table.len() == self.vacant.len()
    }

    /// How many timers were ever set, and how many wait. Setting or cancelling any changes one of the two.
    #[cfg(feature = "journal")]
    pub fn set_and_waiting(&self) -> (u64, usize) {
        (self.serials, self.table.len() - self.vacant.len())
    }

    #[inline(always)]
    pub fn has_any_of(&self, slot: u32) -> bool {
        !self.timed.is_empty() && {
            std::hint::cold_path();
            self.timed.contains(slot)
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Timer> {
        self.table.iter().filter_map(|entry| Some(&entry.as_ref()?.timer))
    }

    fn entry(&mut self, index: u32) -> &mut Entry {
        self.table[index as usize].as_mut().expect("a listed timer exists")
    }

    /// An entity's timers, with their indexes.
    fn chain(&self, slot: u32) -> impl Iterator<Item = (u32, &Entry)> {
        let entry = |index: Option<u32>| Some((index?, self.table[index? as usize].as_ref()?));
        let first = entry(self.first_of.get(slot as usize).copied().flatten());
        std::iter::successors(first, move |(_, last)| entry(last.next))
    }

    /// An entity's timers, in no fixed order.
    pub fn all_of(&self, slot: u32) -> impl Iterator<Item = &Timer> {
        self.chain(slot).map(|(_, entry)| &entry.timer)
    }

    /// An entity's despawn and removals, with their indexes.
    fn keyed(&self, slot: u32) -> impl Iterator<Item = (u32, &Entry)> {
        self.chain(slot).take_while(|(_, entry)| entry.timer.action.key().is_some())
    }

    fn find(&self, slot: u32, key: TypeId) -> Option<(u32, &Entry)> {
        self.keyed(slot).find(|(_, entry)| entry.timer.action.key() == Some(key))
    }

    /// When an entity's component is to be removed.
    pub fn removal(&self, slot: u32, component: TypeId) -> Option<&Due> {
        self.find(slot, component).map(|(_, entry)| &entry.timer.due)
    }

    /// Sets a timer, on a living entity if it has one. It replaces that entity's pending despawn or removal.
    pub fn set(&mut self, delay: Length, entity: Option<Entity>, action: Action) {
        self.set_due(Due::After(delay), entity, action);
    }

    pub fn set_due(&mut self, due: Due, entity: Option<Entity>, action: Action) {
        let number = self.numbers;
        // A transient timer is in no save, so it must leave no trace in the count either.
        self.numbers += u64::from(action.is_lasting());
        self.insert(Timer { number, due, entity, action });
    }

    /// Timers must be inserted in the order of their numbers.
    pub fn insert(&mut self, timer: Timer) {
        let slot = timer.entity.map(|entity| entity.slot);
        if let Some((slot, key)) = slot.zip(timer.action.key()) {
            self.cancel_removal(slot, key);
        }
        let index = self.vacant.pop().unwrap_or_else(|| {
            self.table.push(None);
            self.table.len() as u32 - 1
        });
        let (mut previous, mut next) = (None, None);
        if let Some(slot) = slot {
            if self.timed.insert(slot) && self.first_of.len() <= slot as usize {
                self.first_of.resize(slot as usize + 1, None);
            }
            previous = self.keyed(slot).last().map(|(index, _)| index);
            next = match previous {
                Some(previous) => self.entry(previous).next.replace(index),
                None => self.first_of[slot as usize].replace(index),
            };
            if let Some(next) = next {
                self.entry(next).previous = Some(index);
            }
        }
        self.serials += 1;
        self.file((index, self.serials), &timer.due);
        self.table[index as usize] = Some(Entry { timer, serial: self.serials, previous, next });
        self.digests.mark(index);
    }

    fn file(&mut self, ticket: Ticket, due: &Due) {
        let Due::At(name, tick) = due else { return self.unassigned.push(ticket) };
        let index = self.schedules.iter().position(|(known, _)| known == name).unwrap_or_else(|| {
            self.schedules.push((name.clone(), Schedule::default()));
            self.schedules.len() - 1
        });
        self.schedules[index].1.add(*tick, ticket);
    }

    fn take(&mut self, index: u32) -> Timer {
        let Entry { timer, previous, next, .. } = self.table[index as usize].take().expect("a listed timer exists");
        self.vacant.push(index);
        self.digests.mark(index);
        if let Some(next) = next {
            self.entry(next).previous = previous;
        }
        match (previous, timer.entity) {
            (Some(previous), _) => self.entry(previous).next = next,
            (None, Some(entity)) => {
                self.first_of[entity.slot as usize] = next;
                if next.is_none() {
                    self.timed.remove(entity.slot);
                }
            }
            (None, None) => {}
        }
        timer
    }

    fn cancel(&mut self, index: u32) -> Timer {
        let timer = self.take(index);
        self.stale += 1;
        // A timer that is set again on every tick must not fill the memory with tickets.
        if self.stale > self.table.len() + 64 {
            let keep = |ticket: &Ticket| is_valid(&self.table, *ticket);
            self.unassigned.retain(&keep);
            for (_, schedule) in &mut self.schedules {
                schedule.retain(keep);
            }
            self.stale = 0;
        }
        timer
    }

    #[inline]
    pub fn cancel_removal(&mut self, slot: u32, component: TypeId) {
        if let Some((index, _)) = self.has_any_of(slot).then(|| self.find(slot, component)).flatten() {
            self.cancel(index);
        }
    }

    pub fn cancel_all_of(&mut self, slot: u32, panics: &mut FirstPanic) {
        while let Some(index) = self.first_of[slot as usize] {
            panics.drop_each([self.cancel(index)]);
        }
    }

    /// Gives the timers that have no loop yet to this one, whose next tick has the number `next_tick`.
    pub fn assign(&mut self, name: &Arc<str>, next_tick: u64, step: Duration) {
        let mut unassigned = std::mem::take(&mut self.unassigned);
        for &ticket in &unassigned {
            let entry = self.table[ticket.0 as usize].as_mut().filter(|entry| entry.serial == ticket.1);
            let Some(timer) = entry.map(|entry| &mut entry.timer) else { continue };
            let Due::After(length) = timer.due else { continue };
            let due = Due::At(name.clone(), next_tick.saturating_add(length.in_ticks(step) - 1));
            timer.due = due.clone();
            self.file(ticket, &due);
            self.digests.mark(ticket.0);
        }
        unassigned.clear();
        self.unassigned = unassigned;
    }

    /// The timers of a loop that are due by this tick, in order. Each is to be passed to [`claim`](Self::claim).
    pub fn take_due(&mut self, name: &str, tick: u64) -> Option<Vec<Ticket>> {
        let (_, schedule) = self.schedules.iter_mut().find(|(known, _)| **known == *name)?;
        let mut tickets = schedule.take_first(tick)?;
        // One that came with its loop, as from a parcel, was filed ahead of older ones that had none yet.
        sort_often(&mut tickets, |&(_, serial)| serial);
        Some(tickets)
    }

    /// Takes out a timer that is due, unless an earlier one has cancelled it.
    pub fn claim(&mut self, ticket: Ticket) -> Option<Timer> {
        is_valid(&self.table, ticket).then(|| self.take(ticket.0))
    }

    /// Files the timers anew if most have gone, which voids the tickets of [`take_due`](Self::take_due).
    pub fn release_memory(&mut self) {
        let waiting = self.table.len() - self.vacant.len();
        let end = self.timed.exact_end();
        if is_oversized(self.table.len(), waiting, size_of::<Entry>()) {
            let mut entries = self.table.iter_mut().filter_map(Option::take).to_list();
            sort_by_number(&mut entries, |entry| entry.serial);
            // Made in one go, the table is zeroed pages, which take no memory until they are written.
            let first_of = vec![None; end];
            *self = Self { numbers: self.numbers, ticking: self.ticking.take(), first_of, ..Self::default() };
            for entry in entries {
                self.insert(entry.timer);
            }
        } else if is_oversized(self.first_of.capacity(), end, size_of::<Option<u32>>()) {
            self.first_of.truncate(end);
            self.first_of.shrink_to_fit();
        }
    }

    pub fn discard(self, panics: &mut FirstPanic) {
        panics.drop_each(self.table);
    }
}

fn is_valid(table: &[Option<Entry>], (index, serial): Ticket) -> bool {
    table.get(index as usize).and_then(Option::as_ref).is_some_and(|entry| entry.serial == serial)
}
