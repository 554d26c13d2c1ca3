//! Which entities exist, and their ids.

use std::borrow::Cow;
use std::num::NonZeroU32;
use std::ops::Range;
use std::sync::{OnceLock, Weak};

use super::blocks::prefetch;
use super::generations::{Generations, HandleChecker};
use super::id_index::IdIndex;
use super::release::{copy_table, release_table};
use super::{Offer, PoolId};
use crate::base::{BitSet, Entity, EntityId, Opaque, is_oversized, slots_in, word_of_range};

/// Slots stay below this, so that `u32::MAX` can stand for no slot.
pub const MAX_SLOTS: usize = u32::MAX as usize;

/// A world gives back memory when it is down to one entity in this many, unless it never had `SMALL_WORLD` slots.
const THINNED_TO: usize = 8;
const SMALL_WORLD: usize = 4096;

/// The pools that an entity may be in, so that a despawn need not ask them all.
///
/// Pools lie on a grid of 32 by 32, and this holds a bit for each row and each column that the entity has used.
#[derive(Clone, Copy, Default)]
pub struct Footprint(u64);

impl Footprint {
    #[inline]
    pub fn add(&mut self, pool: PoolId) {
        self.0 |= 1 << (pool.0 % 32) | 1 << (32 + pool.0 / 32 % 32);
    }

    #[inline]
    pub fn join(&mut self, other: Self) {
        self.0 |= other.0;
    }

    /// Whether it may hold any pool that was added to `other`.
    #[inline]
    pub fn may_meet(self, other: Self) -> bool {
        (self.0 & other.0) as u32 != 0
    }

    #[inline]
    pub fn may_hold(self, pool: PoolId) -> bool {
        let mut with_pool = self;
        with_pool.add(pool);
        with_pool.0 == self.0
    }

    /// Visits every pool below `count` that was added, and perhaps a few more.
    #[inline]
    pub fn for_each(self, count: usize, mut visit: impl FnMut(PoolId)) {
        let mut grid = 0;
        while grid < count as u32 {
            for row in slots_in(0, self.0 >> 32) {
                for pool in slots_in(0, self.0 & u64::from(u32::MAX)).map(|column| grid + row * 32 + column) {
                    if (pool as usize) < count {
                        visit(PoolId(pool));
                    }
                }
            }
            grid += 32 * 32;
        }
    }
}

#[derive(Default)]
pub struct Entities {
    /// By slot: the generation of its entity, or of its last one.
    pub(super) generations: Generations,
    /// By slot, and meaningful only while it is alive. These two have one length, and may end with the last living slot.
    ids: Vec<EntityId>,
    footprints: Vec<Footprint>,
    alive: BitSet,
    /// The dead slots that have a generation left.
    pub(super) free: BitSet,
    /// The slots that `id()` has promised to spawns which have yet to apply. They are neither alive nor free.
    pub(super) reserved: BitSet,
    /// Present while a system that has the whole world may call `id()`.
    pub(super) offer: Option<Opaque<Weak<Offer>>>,
    last_id: u64,
    /// The most that were alive before a despawn, since memory was last released.
    peak: usize,
    /// Made when it is first asked, so that other programs neither keep it up nor copy it into each snapshot.
    by_id: OnceLock<IdIndex>,
}

impl Entities {
    /// `ids` has one entry for each slot. The living ones must be distinct, and in `1..=last_id`.
    pub fn from_parts(generations: Vec<NonZeroU32>, alive: BitSet, ids: Vec<EntityId>, last_id: u64) -> Option<Self> {
        assert!(ids.len() == generations.len() && alive.end() <= ids.len());
        IdIndex::of(&alive, &ids, last_id)?;
        let mut free = BitSet::new();
        let slots = 0..generations.len();
        for index in 0..slots.end.div_ceil(64) {
            let dead = slots_in(index, word_of_range(index, &slots) & !alive.word(index));
            dead.filter(|&slot| generations[slot as usize] != NonZeroU32::MAX).for_each(|slot| _ = free.insert(slot));
        }
        let footprints = vec![Footprint::default(); ids.len()];
        Some(Self {
            generations: Generations::new(generations),
            ids,
            footprints,
            alive,
            free,
            last_id,
            ..Self::default()
        })
    }

    #[inline]
    pub fn alive(&self) -> &BitSet {
        &self.alive
    }

    #[inline]
    pub fn generations(&self) -> &[NonZeroU32] {
        &self.generations
    }

    #[inline(always)]
    pub fn raw_generations(&self) -> (*const NonZeroU32, *const u8) {
        self.generations.raw_parts()
    }

    #[inline]
    pub fn ids(&self) -> &[EntityId] {
        &self.ids
    }

    /// How many slots have ever been used.
    #[inline]
    pub fn slot_count(&self) -> usize {
        self.generations.len()
    }

    pub fn last_id(&self) -> u64 {
        self.last_id
    }

    #[cfg(feature = "reflect")]
    pub fn skip_ids_through(&mut self, id: EntityId) {
        self.last_id = self.last_id.max(id.0);
    }

    /// Whether the next spawns take the slots after the last, one by one.
    pub fn can_append(&self) -> bool {
        self.free.is_empty() && self.offer.is_none()
    }

    /// Whether the slot has not been reused since. A pool's membership then settles whether the entity is alive.
    #[inline]
    pub fn is_latest(&self, entity: Entity) -> bool {
        self.checker().is_latest(entity)
    }

    #[inline(always)]
    pub fn checker(&self) -> HandleChecker<'_> {
        self.generations.checker()
    }

    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.is_latest(entity) && self.alive.contains(entity.slot)
    }

    /// The same, but quicker for a caller that goes on to the entity's footprint. Only a living slot has one.
    #[inline(always)]
    pub fn contains_by_footprint(&self, entity: Entity) -> bool {
        let has_footprint = || self.footprints.get(entity.slot as usize).is_some_and(|footprint| footprint.0 != 0);
        debug_assert!(!has_footprint() || self.alive.contains(entity.slot));
        self.is_latest(entity)
            && (has_footprint() || {
                std::hint::cold_path();
                self.alive.contains(entity.slot)
            })
    }

    #[inline]
    pub fn at(&self, slot: u32) -> Entity {
        Entity { slot, generation: self.generations[slot as usize] }
    }

    pub fn id_of(&self, entity: Entity) -> Option<EntityId> {
        self.contains(entity).then(|| self.ids[entity.slot as usize])
    }

    #[cfg_attr(debug_assertions, inline)]
    pub fn by_id(&self, id: EntityId) -> Option<Entity> {
        let index =
            self.by_id.get_or_init(|| IdIndex::of(&self.alive, &self.ids, self.last_id).expect("ids are unique"));
        let slot = index.slot_of(id)?;
        (self.alive.contains(slot) && self.ids[slot as usize] == id).then(|| self.at(slot))
    }

    /// The slots that differ from those of `other`: in being alive, in their generation, or in their entity's id.
    pub fn slots_unlike(&self, other: &Self) -> BitSet {
        let mut unlike = BitSet::new();
        let (common, with_ids) = (self.slot_count().min(other.slot_count()), self.ids.len().min(other.ids.len()));
        unlike.insert_range(common..self.slot_count().max(other.slot_count()));
        for index in 0..common.div_ceil(64) {
            let slots = index * 64..common.min(index * 64 + 64);
            unlike.insert_word(index, self.alive.word(index) ^ other.alive.word(index));
            let are_alike = |slots: Range<usize>| {
                // A slot past either table of ids is dead there, so it differs only if it is alive in the other.
                let named = slots.start.min(with_ids)..slots.end.min(with_ids);
                are_equal(&self.ids[named.clone()], &other.ids[named])
                    & are_equal(&self.generations[slots.clone()], &other.generations[slots])
            };
            if !are_alike(slots.clone()) {
                slots.filter(|&slot| !are_alike(slot..slot + 1)).for_each(|slot| unlike.mark(slot as u32));
            }
        }
        unlike
    }

    #[inline]
    pub(super) fn footprint(&mut self, slot: u32) -> &mut Footprint {
        &mut self.footprints[slot as usize]
    }

    /// That of a living slot.
    pub fn footprint_of(&self, slot: u32) -> Footprint {
        self.footprints[slot as usize]
    }

    #[inline]
    pub(super) fn try_footprint(&mut self, slot: u32) -> Option<&mut Footprint> {
        self.footprints.get_mut(slot as usize)
    }

    #[inline]
    pub fn prefetch(&self, slot: u32) {
        prefetch(self.generations.as_ptr().wrapping_add(slot as usize));
        prefetch(self.footprints.as_ptr().wrapping_add(slot as usize));
    }

    pub(super) fn forget_footprints(&mut self) {
        self.footprints.fill(Footprint::default());
    }

    #[inline]
    pub fn allocate(&mut self) -> Entity {
        if self.offer.is_some() {
            std::hint::cold_path();
            return self.allocate_beside_offer();
        }
        self.allocate_lowest()
    }

    #[inline]
    pub(super) fn allocate_lowest(&mut self) -> Entity {
        let Some(slot) = self.free.first() else {
            return self.allocate_new();
        };
        self.free.remove(slot);
        self.generations.set(slot, self.generations[slot as usize].saturating_add(1));
        self.bring_to_life(slot);
        self.at(slot)
    }

    /// Gives a slot that has its new generation an id.
    #[inline]
    pub(super) fn bring_to_life(&mut self, slot: u32) {
        let index = slot as usize;
        let id = self.issue_ids(index..index + 1);
        if index < self.ids.len() {
            self.ids[index] = id;
        } else {
            self.pad_tables_to(index);
            self.ids.push(id);
            self.footprints.push(Footprint::default());
        }
        self.alive.insert(slot);
    }

    #[inline]
    fn pad_tables_to(&mut self, end: usize) {
        if self.ids.len() < end {
            std::hint::cold_path();
            self.ids.resize(end, EntityId(0));
            self.footprints.resize(end, Footprint::default());
        }
    }

    /// Adds a slot after the last one, which is neither alive nor free.
    #[inline]
    pub(super) fn add_slot(&mut self) -> u32 {
        let slot = self.slot_count();
        assert!(slot < MAX_SLOTS, "a world holds at most {MAX_SLOTS} entities");
        self.generations.add(1);
        slot as u32
    }

    #[inline]
    fn allocate_new(&mut self) -> Entity {
        let slot = self.add_slot();
        self.bring_to_life(slot);
        Entity { slot, generation: NonZeroU32::MIN }
    }

    /// Brings `count` slots to life after the last one. No slot may be free.
    pub(super) fn append(&mut self, count: usize, footprint: Footprint) {
        let slots = self.slot_count()..self.slot_count() + count;
        self.pad_tables_to(slots.start);
        let first = self.issue_ids(slots.clone()).0;
        self.generations.add(count);
        self.ids.extend((first..first + count as u64).map(EntityId));
        self.footprints.resize(slots.end, footprint);
        self.alive.insert_range(slots);
    }

    /// Returns the first of the new ids.
    #[inline]
    fn issue_ids(&mut self, slots: Range<usize>) -> EntityId {
        let first = EntityId(self.last_id + 1);
        self.last_id += slots.len() as u64;
        if let Some(index) = self.by_id.get_mut() {
            if index.is_mostly_stale(self.alive.len()) {
                index.compact(&self.alive, &self.ids);
            }
            index.push(first, slots.start as u32, slots.len() as u32);
        }
        first
    }

    /// Ends a living entity whose components have gone.
    #[inline]
    pub fn release(&mut self, slot: u32) {
        self.peak = self.peak.max(self.alive.len());
        self.alive.remove(slot);
        // The last few of a crowd keep the tables long, until the one in the highest slot goes.
        if slot as usize + 1 == self.ids.len() {
            self.peak = self.peak.max(self.ids.len() / THINNED_TO);
        }
        if let Some(footprint) = self.try_footprint(slot) {
            *footprint = Footprint::default();
        }
        if self.generations[slot as usize] != NonZeroU32::MAX {
            self.free.insert(slot);
        }
    }

    /// Whether most entities have gone since memory was last released.
    #[inline]
    pub fn has_thinned(&self) -> bool {
        self.alive.len() * THINNED_TO < self.peak && self.peak.max(self.ids.len()) >= SMALL_WORLD
    }

    /// Cuts the tables to fit, if the last entities in high slots have gone.
    pub(super) fn tidy(&mut self) {
        if is_oversized(self.ids.len(), self.alive.exact_end(), size_of::<EntityId>()) {
            self.release_memory();
        }
    }

    /// The generations stay, since they keep old handles dead.
    pub(super) fn release_memory(&mut self) {
        self.alive.tighten();
        release_table(&mut self.ids, &self.alive, self.peak);
        release_table(&mut self.footprints, &self.alive, self.peak);
        self.footprints.resize(self.ids.len(), Footprint::default());
        self.generations.release_memory();
        (self.by_id, self.peak) = (OnceLock::new(), self.alive.len());
    }

    /// Takes the place of a world's entities, which may have been far more.
    pub(super) fn replace(&mut self, new: Cow<'_, Self>) {
        let peak = self.peak.max(self.alive.len());
        match new {
            Cow::Borrowed(entities) => self.clone_from(entities),
            Cow::Owned(entities) => *self = entities,
        }
        self.peak = peak;
    }
}

/// Without an early way out, so that it vectorises.
#[inline(always)]
fn are_equal<T: PartialEq>(a: &[T], b: &[T]) -> bool {
    a.iter().zip(b).fold(true, |equal, (a, b)| equal & (a == b))
}

impl Clone for Entities {
    #[cfg_attr(debug_assertions, inline)]
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        self.generations.copy_from(&source.generations);
        copy_table(&mut self.ids, &source.ids, &source.alive);
        copy_table(&mut self.footprints, &source.footprints, &source.alive);
        self.alive.clone_from(&source.alive);
        self.free.clone_from(&source.free);
        self.last_id = source.last_id;
        match (self.by_id.get_mut(), source.by_id.get()) {
            (Some(own), Some(theirs)) => own.copy_from(theirs),
            _ => self.by_id = source.by_id.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slot_whose_generations_run_out_is_retired() {
        let mut entities = Entities::default();
        entities.allocate();
        entities.generations.set(0, NonZeroU32::new(u32::MAX - 1).unwrap());
        entities.release(0);
        let last = entities.allocate();
        assert_eq!((last.slot, last.generation), (0, NonZeroU32::MAX));

        entities.release(0);
        assert_eq!(entities.allocate().slot, 1);
        assert!(!entities.contains(last));

        let Entities { generations, alive, ids, last_id, .. } = entities;
        assert_eq!(Entities::from_parts(generations.to_vec(), alive, ids, last_id).unwrap().allocate().slot, 2);
    }

    #[test]
    fn only_the_latest_handle_of_a_slot_is_alive_in_any_generation() {
        let (mut entities, mut old) = (Entities::default(), Vec::new());
        for _ in 0..600 {
            let latest = entities.allocate();
            assert!(entities.contains(latest) && entities.clone().contains(latest));
            assert!(!old.iter().any(|&handle| entities.is_latest(handle)));
            entities.release(latest.slot);
            old.push(latest);
        }
    }

    #[test]
    fn a_footprint_finds_its_pools_among_thousands() {
        let mut footprint = Footprint::default();
        let pools = [PoolId(3), PoolId(499), PoolId(2_100)];
        pools.iter().for_each(|&pool| footprint.add(pool));
        let mut visited = Vec::new();
        footprint.for_each(3_000, |pool| visited.push(pool));
        assert!(pools.iter().all(|pool| visited.contains(pool)));
        assert!(visited.len() <= 27);
    }
}
