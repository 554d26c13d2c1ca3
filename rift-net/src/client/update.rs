//! Reading and checking a whole update, before any of it is applied.

use std::num::NonZeroU32;

use rift_core::__replicating::{handle, slot_of};
use rift_core::Entity;

use crate::Limits;
use crate::error::{NetError, Result};
use crate::mentions::{Mention, Observer};
use crate::protocol::{Declaration, Listed};
use crate::wire::{Unread, section, unzigzag};

/// A server has no higher slot.
const LAST_SLOT: usize = i32::MAX as usize;

/// An entity in sight. A client keeps them by slot, and an update names them by their index in that list.
#[derive(Clone, Copy)]
pub struct Mirrored {
    pub remote: Entity,
    pub remote_id: u64,
    /// Absent from its arrival until it is spawned.
    pub local: Option<Entity>,
}

impl Mirrored {
    pub fn slot(&self) -> u32 {
        slot_of(self.remote)
    }
}

/// Where a value goes. Entities are named by their slots on the server, and types by their index in the protocol.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Of(u32, Part),
    Resource(usize),
    Event(usize),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Component(usize),
    /// A relation and a target.
    Pair(usize, u32),
}

pub struct Item<'m> {
    pub place: Place,
    /// `None` for a removal.
    pub bytes: Option<&'m [u8]>,
    pub mentions: Vec<Mention>,
}

#[derive(Default)]
pub struct Update<'m> {
    pub tick: u64,
    pub missed_events: u64,
    pub departures: Vec<Mirrored>,
    /// The new list of entities, if any has come or gone.
    pub entities: Option<Vec<Mirrored>>,
    /// The slots whose `owner` components go.
    pub disowned: Vec<u32>,
    pub items: Vec<Item<'m>>,
}

impl<'m> Update<'m> {
    /// `known` are the entities before it.
    pub fn read(protocol: &Declaration, limits: &Limits, known: &[Mirrored], unread: Unread<'m>) -> Result<Self> {
        Observer::run(|observer| {
            let mut reader = Reader { protocol, limits, known, observer, unread, next: 0, update: Self::default() };
            reader.update.tick = reader.unread.number()?;
            let mut lowest = 0;
            while !reader.unread.0.is_empty() {
                let (number, count): (usize, _) = (reader.unread.number()?, reader.unread.number()?);
                if number < lowest {
                    return Err(NetError::malformed("its sections are out of order"));
                }
                reader.next = 0;
                reader.section(number, count)?;
                lowest = number + 1;
            }
            Ok(reader.update)
        })
    }
}

struct Reader<'a, 'm> {
    protocol: &'a Declaration,
    limits: &'a Limits,
    known: &'a [Mirrored],
    observer: &'a Observer,
    unread: Unread<'m>,
    /// The lowest number that the next entry of this section can have.
    next: usize,
    update: Update<'m>,
}

fn nth<T>(list: &[T], index: usize) -> Result<&T> {
    list.get(index).ok_or_else(|| NetError::malformed("it names an entity or a type that is not there"))
}

impl Reader<'_, '_> {
    /// Each entry takes a byte at least, so a false `count` ends with the message.
    fn section(&mut self, number: usize, count: u64) -> Result<()> {
        let Declaration { components, relations, resources, events, .. } = self.protocol;
        let mut entries = 0..count;
        match number {
            section::DEPARTURES => self.departures(count),
            section::ARRIVALS => self.arrivals(count),
            section::DISOWNED => entries.try_for_each(|_| {
                let index = self.after_gap()?;
                self.slot_at(index).map(|slot| self.update.disowned.push(slot))
            }),
            section::RESOURCES => entries.try_for_each(|_| {
                let (index, is_removal) = self.after_flagged_gap()?;
                self.item(Place::Resource(index), &nth(resources, index)?.listed, is_removal)
            }),
            section::MISSED_EVENTS => {
                self.update.missed_events = count;
                Ok(())
            }
            section::EVENTS => entries.try_for_each(|_| {
                let index = self.unread.number()?;
                self.item(Place::Event(index), &nth(events, index)?.listed, false)
            }),
            _ if let Some(of) = components.get(number - section::FIRST_PART) => entries.try_for_each(|_| {
                let (index, is_removal) = self.after_flagged_gap()?;
                let part = Part::Component(number - section::FIRST_PART);
                self.item(Place::Of(self.slot_at(index)?, part), &of.listed, is_removal)
            }),
            _ => {
                let relation = number - section::FIRST_PART - components.len();
                let of = nth(relations, relation)?;
                entries.try_for_each(|_| {
                    let (source, target): (usize, _) = (self.unread.number()?, self.unread.number()?);
                    let part = Part::Pair(relation, self.slot_at(target)?);
                    self.item(Place::Of(self.slot_at(source >> 1)?, part), &of.listed, source & 1 == 1)
                })
            }
        }
    }

    fn entities(&self) -> &[Mirrored] {
        self.update.entities.as_deref().unwrap_or(self.known)
    }

    fn slot_at(&self, index: usize) -> Result<u32> {
        nth(self.entities(), index).map(Mirrored::slot)
    }

    fn skip(&mut self, gap: usize) -> usize {
        let number = self.next.saturating_add(gap);
        self.next = number.saturating_add(1);
        number
    }

    fn after_gap(&mut self) -> Result<usize> {
        self.unread.number().map(|gap| self.skip(gap))
    }

    fn after_flagged_gap(&mut self) -> Result<(usize, bool)> {
        self.unread.number().map(|flagged: usize| (self.skip(flagged >> 1), flagged & 1 == 1))
    }

    fn item(&mut self, place: Place, of: &Listed, is_removal: bool) -> Result<()> {
        let bytes = if is_removal { None } else { Some(of.take_value(&mut self.unread)?) };
        self.update.items.push(Item { place, bytes, mentions: self.observer.take() });
        Ok(())
    }

    fn departures(&mut self, count: u64) -> Result<()> {
        let mut staying = Vec::with_capacity(self.known.len());
        for _ in 0..count {
            let (from, index) = (self.next, self.after_gap()?);
            self.update.departures.push(*nth(self.known, index)?);
            staying.extend_from_slice(&self.known[from..index]);
        }
        staying.extend_from_slice(&self.known[self.next..]);
        self.update.entities = Some(staying);
        Ok(())
    }

    fn arrivals(&mut self, count: u64) -> Result<()> {
        let (mut entities, limit) =
            (self.update.entities.take().unwrap_or_else(|| self.known.to_vec()), self.limits.mirrored_entities);
        if count > limit.saturating_sub(entities.len()) as u64 {
            return Err(NetError::TooManyEntities { limit });
        }
        for _ in 0..count {
            let slot = Some(self.after_gap()?).filter(|&slot| slot <= LAST_SLOT);
            let (Some(slot), Some(generation)) = (slot, NonZeroU32::new(self.unread.number()?)) else {
                return Err(NetError::malformed("no world can hold one of its entities"));
            };
            let remote_id = unzigzag(self.unread.number()?).cast_unsigned().wrapping_add(slot as u64);
            entities.push(Mirrored { remote: handle(slot as u32, generation), remote_id, local: None });
        }
        // This sort merges the two ascending runs.
        entities.sort_by_key(Mirrored::slot);
        if entities.array_windows().any(|[first, second]| first.slot() == second.slot()) {
            return Err(NetError::malformed("an entity arrives in the place of one that stays"));
        }
        self.update.entities = Some(entities);
        Ok(())
    }
}
