//! Writing the update that takes a client from the sight that it was told to the present one.

use rift_core::__replicating::{BitSet, generation_of};

use super::mail::EventQueue;
use super::shadow::{Record, Shadow};
use super::sight::{Entry, Link, Place, Seen, Sight, compare, find};
use crate::protocol::Declaration;
use crate::wire::{put_number, section, tag, zigzag};

#[derive(Default)]
struct Section {
    count: u64,
    bytes: Vec<u8>,
    /// The lowest number that its next entry can have.
    next: u64,
}

impl Section {
    /// Begins an entry, and returns how many numbers it skips.
    #[inline]
    fn gap_to(&mut self, number: usize) -> u64 {
        self.count += 1;
        number as u64 - std::mem::replace(&mut self.next, number as u64 + 1)
    }

    fn add_number(&mut self, number: usize) {
        let gap = self.gap_to(number);
        put_number(&mut self.bytes, gap);
    }

    /// Adds a value, or its removal.
    #[inline]
    fn add_value(&mut self, number: usize, value: Option<&[u8]>) {
        let gap = self.gap_to(number);
        put_number(&mut self.bytes, gap << 1 | u64::from(value.is_none()));
        self.bytes.extend_from_slice(value.unwrap_or_default());
    }
}

/// The sections of one update, by their numbers. One thread reuses them from client to client.
pub struct Sections(Vec<Section>);

/// What an update is written from.
pub struct Difference<'a> {
    pub shadow: &'a Shadow,
    /// What the client has, as of the update with the number `told_at`.
    pub told: &'a Sight,
    pub told_at: u64,
    pub sight: &'a Sight,
    pub events: &'a EventQueue,
    /// All the slots whose record has changed since `told_at`, if those are known.
    pub touched: Option<&'a BitSet>,
    /// All the slots at which this client can have news, if those are known.
    pub only: Option<&'a [u32]>,
}

impl Sections {
    pub fn new(protocol: &Declaration) -> Self {
        let count = section::FIRST_PART + protocol.components.len() + protocol.relations.len();
        Self((0..count).map(|_| Section::default()).collect())
    }

    /// `None` if there is nothing to say.
    pub fn write(&mut self, of: &Difference<'_>) -> Option<Vec<u8>> {
        compare(&of.told.entities, &of.sight.entities, of.only, |was, is| self.add_entity(of, was, is));
        self.add_pairs(of);
        for (index, (value, _)) in of.shadow.resources.iter().enumerate() {
            if value.changed_at > of.told_at && (of.told_at > 0 || value.bytes().is_some()) {
                self.0[section::RESOURCES].add_value(index, value.bytes());
            }
        }
        self.0[section::MISSED_EVENTS].count = of.events.missed;
        self.0[section::EVENTS].count = of.events.lens.len() as u64;
        self.0[section::EVENTS].bytes.extend(&of.events.bytes);
        self.join(of.shadow.tick)
    }

    #[inline]
    fn add_entity(&mut self, of: &Difference<'_>, was: Place<Seen>, is: Place<Seen>) {
        if let (Some((_, was)), Some((index, is))) = (was, is) {
            if was == is && !of.may_have_changed(is.slot()) {
                return;
            } else if !of.is_newborn(is.slot()) {
                return self.add_changes(of, index, was, is);
            }
        }
        if let Some((index, _)) = was {
            self.0[section::DEPARTURES].add_number(index);
        }
        if let Some((index, is)) = is {
            self.add_arrival(of.shadow.record(is.slot()), index, is);
        }
    }

    fn add_arrival(&mut self, record: &Record, index: usize, seen: Seen) {
        let ((entity, id), arrivals) = (record.entity.expect("it is in sight"), &mut self.0[section::ARRIVALS]);
        arrivals.add_number(seen.slot() as usize);
        put_number(&mut arrivals.bytes, generation_of(entity).get().into());
        put_number(&mut arrivals.bytes, zigzag(id.get().wrapping_sub(seen.slot().into()).cast_signed()));
        for component in record.components.iter().filter(|component| seen.is_owned() || !component.is_for_owner) {
            if let Some(bytes) = component.value.bytes() {
                self.0[section::FIRST_PART + component.index as usize].add_value(index, Some(bytes));
            }
        }
    }

    #[inline]
    fn add_changes(&mut self, of: &Difference<'_>, index: usize, was: Seen, is: Seen) {
        if was.is_owned() && !is.is_owned() {
            // The client takes the `owner` components off by itself, so it does not learn which the entity has now.
            self.0[section::DISOWNED].add_number(index);
        }
        for component in &of.shadow.record(is.slot()).components {
            let is_news = match component.is_for_owner {
                true if !is.is_owned() => false,
                true if !was.is_owned() => component.value.bytes().is_some(),
                _ => component.value.changed_at > of.told_at,
            };
            if is_news {
                self.0[section::FIRST_PART + component.index as usize].add_value(index, component.value.bytes());
            }
        }
    }

    fn add_pairs(&mut self, of: &Difference<'_>) {
        let mut news = Vec::new();
        let pair = |link: Link| of.shadow.record(link.source).pair(link.relation, link.target);
        compare(&of.told.links, &of.sight.links, of.only, |was, is| match (was, is) {
            (Some(_), Some((_, link))) if !of.may_have_changed(link.source) && !of.may_have_changed(link.target) => {}
            (Some(_), Some((_, link))) if !of.has_newborn_end(link) && pair(link).data.changed_at <= of.told_at => {}
            (_, Some((_, link))) => news.push((link, Some(pair(link)))),
            // A pair goes with an end that departs.
            (Some((_, link)), None) if !of.has_newborn_end(link) => news.push((link, None)),
            _ => {}
        });
        // Removals first, so that the mirror never holds a cycle of parents or a second target of a `one` relation.
        news.sort_by_key(|&(link, pair)| pair.map(|pair| (link.source, pair.rank)));
        let first = section::FIRST_PART + of.shadow.protocol.components.len();
        for (link, pair) in news {
            let [source, target] = [link.source, link.target].map(|slot| find(&of.sight.entities, slot));
            let (Some((source, _)), Some((target, _))) = (source, target) else { continue };
            let section = &mut self.0[first + link.relation as usize];
            section.count += 1;
            put_number(&mut section.bytes, (source as u64) << 1 | u64::from(pair.is_none()));
            put_number(&mut section.bytes, target as u64);
            section.bytes.extend_from_slice(pair.and_then(|pair| pair.data.bytes()).unwrap_or_default());
        }
    }

    /// Empties the sections into a message.
    fn join(&mut self, tick: u64) -> Option<Vec<u8>> {
        /// Room for the numbers before a message or a section, unless they are huge.
        const HEADER: usize = 6;
        let lens = self.0.iter().filter(|section| section.count > 0).map(|section| HEADER + section.bytes.len());
        let mut message = Vec::with_capacity(HEADER + lens.reduce(|sum, len| sum + len)?);
        message.push(tag::UPDATE);
        put_number(&mut message, tick);
        for (number, section) in (0..).zip(&mut self.0).filter(|(_, section)| section.count > 0) {
            put_number(&mut message, number);
            put_number(&mut message, section.count);
            message.append(&mut section.bytes);
            (section.count, section.next) = (0, 0);
        }
        Some(message)
    }
}

impl Difference<'_> {
    /// It spares a look at the record, which is seldom in the cache.
    #[inline]
    fn may_have_changed(&self, slot: u32) -> bool {
        self.touched.is_none_or(|touched| touched.contains(slot))
    }

    /// Whether the slot has lost the entity that it had at `told_at`.
    #[inline]
    fn is_newborn(&self, slot: u32) -> bool {
        self.shadow.record(slot).born_at > self.told_at
    }

    fn has_newborn_end(&self, link: Link) -> bool {
        self.is_newborn(link.source) || self.is_newborn(link.target)
    }
}
