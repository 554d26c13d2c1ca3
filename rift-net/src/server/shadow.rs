//! The replicated state of a world as bytes, so that each value is encoded once however many clients get it.
//!
//! Updates are numbered from 1. Everything here has the number of the update in which it last changed, so one comparison
//! tells whether a client lacks it, however long that client has been behind.

use rift_core::__private::map_jobs;
use rift_core::__replicating::{BitSet, entity_at, slot_of};
use rift_core::{Entity, EntityId, World};
use smallvec::SmallVec;

use crate::error::{NetError, Result};
use crate::protocol::{ComponentType, Declaration, RelationType};

/// How many slots one thread takes at a time.
const SLOTS_PER_JOB: usize = 4096;

/// A component, the data of a pair, or a resource.
#[derive(Default)]
pub struct Value {
    /// `None` once it has been removed.
    bytes: Option<SmallVec<[u8; 16]>>,
    pub changed_at: u64,
}

impl Value {
    #[inline]
    pub fn bytes(&self) -> Option<&[u8]> {
        self.bytes.as_deref()
    }

    /// Returns whether that is a change.
    #[inline]
    fn set(&mut self, bytes: Option<&[u8]>, now: u64) -> bool {
        let differs = self.bytes() != bytes;
        if differs {
            *self = Self { bytes: bytes.map(SmallVec::from_slice), changed_at: now };
        }
        differs
    }
}

pub struct Component {
    /// Its index among the protocol's components.
    pub index: u32,
    pub is_for_owner: bool,
    pub value: Value,
}

pub struct Pair {
    /// Its index among the protocol's relations.
    pub relation: u32,
    pub target: u32,
    /// Where it stands among its source's targets.
    pub rank: u32,
    pub data: Value,
}

/// One slot.
#[derive(Default)]
pub struct Record {
    pub entity: Option<(Entity, EntityId)>,
    /// The update in which the slot last got or lost its entity.
    pub born_at: u64,
    /// All that this entity has had.
    pub components: Vec<Component>,
    /// Those of which it is the source, by relation and then by target.
    pub pairs: Vec<Pair>,
}

impl Record {
    pub fn pair(&self, relation: u32, target: u32) -> &Pair {
        let found = self.pairs.binary_search_by_key(&(relation, target), |pair| (pair.relation, pair.target));
        &self.pairs[found.expect("a sight holds only pairs that exist")]
    }
}

/// The slots that may differ from the shadow.
pub struct Dirty {
    pub lives: BitSet,
    /// For each of the protocol's components, and then each of its relations.
    pub parts: Vec<BitSet>,
}

pub struct Shadow {
    pub protocol: &'static Declaration,
    /// The number of the last update, and the world's tick then.
    pub now: u64,
    pub tick: u64,
    pub records: Vec<Record>,
    /// The slots whose record has pairs.
    pub sources: BitSet,
    /// Each with the world's hash of it.
    pub resources: Vec<(Value, Option<u64>)>,
}

impl Shadow {
    pub fn new(protocol: &'static Declaration) -> Self {
        let resources = protocol.resources.iter().map(|_| Default::default()).collect();
        Self { protocol, now: 0, tick: 0, records: Vec::new(), sources: BitSet::new(), resources }
    }

    #[inline]
    pub fn record(&self, slot: u32) -> &Record {
        &self.records[slot as usize]
    }

    /// Whether this entity was alive at the last update.
    pub fn holds(&self, entity: Entity) -> bool {
        let known = self.records.get(slot_of(entity) as usize).and_then(|record| record.entity);
        known.is_some_and(|(known, _)| known == entity)
    }

    /// Begins an update: encodes the dirty values, and adds the slots that really differ to `changed`. A value that fails
    /// to encode counts as absent, and the first such error is returned when all is done.
    pub fn refresh(&mut self, world: &World, dirty: &Dirty, changed: &mut BitSet) -> Result<()> {
        (self.now, self.tick) = (self.now + 1, world.time().tick);
        let mut slots = BitSet::new();
        dirty.parts.iter().chain([&dirty.lives]).for_each(|part| slots.insert_all(part));
        self.records.resize_with(self.records.len().max(slots.end()), Record::default);

        let chunks = (0..).step_by(SLOTS_PER_JOB).zip(self.records.chunks_mut(SLOTS_PER_JOB));
        let jobs = chunks
            .filter(|&(first, _)| slots.first_from(first).is_some_and(|slot| slot - first < SLOTS_PER_JOB as u32));
        let (protocol, now) = (self.protocol, self.now);
        let outcomes = map_jobs(jobs.collect(), |(first, records): (u32, &mut [Record])| {
            let mut encoder = Encoder { world, protocol, now, bytes: Vec::new(), error: None };
            let (mut from, mut changed) = (first, Vec::new());
            while let Some(slot) = slots.first_from(from)
                && let Some(record) = records.get_mut((slot - first) as usize)
            {
                if encoder.refresh(record, slot, dirty) {
                    changed.push(slot);
                }
                from = slot + 1;
            }
            (changed, encoder.error)
        });
        outcomes.iter().flat_map(|(slots, _)| slots).for_each(|&slot| changed.mark(slot));

        let relations = dirty.parts[protocol.components.len()..].iter().chain([&dirty.lives]);
        for slot in relations.flat_map(BitSet::iter) {
            _ = if self.record(slot).pairs.is_empty() { self.sources.remove(slot) } else { self.sources.insert(slot) };
        }
        let resources = self.refresh_resources(world);
        outcomes.into_iter().find_map(|(_, error)| error).map_or(resources, Err)
    }

    fn refresh_resources(&mut self, world: &World) -> Result<()> {
        let (mut outcome, mut bytes) = (Ok(()), Vec::new());
        for (resource, (value, known)) in self.protocol.resources.iter().zip(&mut self.resources) {
            let digest = (resource.digest)(world);
            if digest.is_none() || digest != *known {
                bytes.clear();
                let encoded = (resource.encode)(world, resource.listed.form, &mut bytes).transpose();
                value.set(matches!(encoded, Ok(Some(()))).then_some(&bytes), self.now);
                *known = digest;
                outcome = outcome.and(encoded.map(drop).map_err(|reason| resource.listed.unencodable(reason)));
            }
        }
        outcome
    }
}

/// One thread's share of a refresh. Its calls return whether they have changed the record.
struct Encoder<'a> {
    world: &'a World,
    protocol: &'static Declaration,
    now: u64,
    bytes: Vec<u8>,
    error: Option<NetError>,
}

impl Encoder<'_> {
    #[inline]
    fn refresh(&mut self, record: &mut Record, slot: u32, dirty: &Dirty) -> bool {
        let is_new = dirty.lives.contains(slot) && entity_at(self.world, slot) != record.entity;
        if is_new {
            *record = Record { entity: entity_at(self.world, slot), born_at: self.now, ..Record::default() };
        }
        let Some((entity, _)) = record.entity else { return is_new };
        let (mut changed, mut is_dirty) = (is_new, dirty.parts.iter().map(|slots| is_new || slots.contains(slot)));
        for ((index, component), is_dirty) in (0..).zip(&self.protocol.components).zip(&mut is_dirty) {
            changed |= is_dirty && self.refresh_component(record, entity, index, component);
        }
        for ((index, relation), is_dirty) in (0..).zip(&self.protocol.relations).zip(is_dirty) {
            changed |= is_dirty && self.refresh_pairs(record, entity, index, relation);
        }
        changed
    }

    #[inline]
    fn refresh_component(&mut self, record: &mut Record, entity: Entity, index: u32, of: &ComponentType) -> bool {
        self.bytes.clear();
        let bytes = match (of.encode)(self.world, entity, of.listed.form, &mut self.bytes) {
            Some(Ok(())) => Some(&self.bytes[..]),
            Some(Err(reason)) => {
                self.error.get_or_insert_with(|| of.listed.unencodable(reason));
                None
            }
            None => None,
        };
        let component = match record.components.iter().position(|component| component.index == index) {
            Some(position) => &mut record.components[position],
            None if bytes.is_none() => return false,
            None => {
                record.components.reserve_exact(1);
                let is_for_owner = of.listed.is_for_owner();
                record.components.push_mut(Component { index, is_for_owner, value: Value::default() })
            }
        };
        component.value.set(bytes, self.now)
    }

    fn refresh_pairs(&mut self, record: &mut Record, source: Entity, relation: u32, of: &RelationType) -> bool {
        let start = record.pairs.partition_point(|pair| pair.relation < relation);
        let range = start..record.pairs.partition_point(|pair| pair.relation <= relation);
        let (old, mut new, mut changed) = (&record.pairs[range.clone()], Vec::new(), false);
        for (rank, target) in (0..).zip((of.targets)(self.world, source)) {
            if of.is_symmetric && target < source {
                continue;
            }
            self.bytes.clear();
            if let Err(reason) = (of.encode)(self.world, [source, target], of.listed.form, &mut self.bytes) {
                self.error.get_or_insert_with(|| of.listed.unencodable(reason));
                continue;
            }
            let target = slot_of(target);
            let same = old.binary_search_by_key(&target, |pair| pair.target).ok().map(|position| &old[position].data);
            let same = same.filter(|data| data.bytes() == Some(&self.bytes));
            changed |= same.is_none();
            let changed_at = same.map_or(self.now, |data| data.changed_at);
            let data = Value { bytes: Some(SmallVec::from_slice(&self.bytes)), changed_at };
            new.push(Pair { relation, target, rank, data });
        }
        changed |= new.len() != old.len();
        new.sort_unstable_by_key(|pair| pair.target);
        record.pairs.reserve_exact(new.len().saturating_sub(range.len()));
        record.pairs.splice(range, new);
        changed
    }
}
