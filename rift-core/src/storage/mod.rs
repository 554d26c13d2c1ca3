//! Entities and their components. The `unsafe` in here sits behind safe functions.

#![allow(unsafe_code)]

mod batch;
mod blocks;
mod entities;
mod generations;
mod id_index;
mod layout;
mod pack;
mod pairs;
mod pool;
mod release;
mod replace;
mod reserve;
mod resources;
#[cfg(test)]
mod tests;
mod type_table;
mod typed;

use std::any::TypeId;
use std::sync::{Arc, LazyLock};

pub use batch::{MOST_IN_BULK, RowWriter};
pub use blocks::{has_wide_registers, prefetch, with_wide_registers};
pub use entities::{Entities, Footprint, MAX_SLOTS};
pub use generations::{HandleChecker, LazyGeneration, QuickChecker};
pub use pack::{PackId, PackRule, PackShape, PoolList};
pub use pairs::{Locate, Many, One, ReadableRelation, Rules, SourceList, Sources, TargetList, list_from_saved, locate};
pub use pool::{Observers, Pool};
pub use replace::{Incoming, NewPools};
pub use reserve::Offer;
pub use resources::{ResourceId, Resources};

use crate::base::{FirstPanic, ListMap, Opaque, opaque};
use crate::types::{Children, Inactive, Name, Parent, Readable, TypeInfo, Values};

/// A pool's number in one world. It stays valid for the life of that world, but must never decide an outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[doc(hidden)]
pub struct PoolId(u32);

impl PoolId {
    pub const INACTIVE: Self = Self(0);
    pub const NAME: Self = Self(1);
    pub const PARENT: Self = Self(2);
    pub const CHILDREN: Self = Self(3);
    /// Past the last pool of any world.
    const NONE: Self = Self(u32::MAX);

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

pub struct Storage {
    pub entities: Entities,
    pools: Vec<Pool>,
    by_type: type_table::TypeTable,
    by_label: Opaque<ListMap<Arc<str>, Vec<PoolId>>>,
    packs: Vec<Option<pack::Pack>>,
    packs_formed: u64,
}

impl Storage {
    pub fn new() -> Self {
        let mut storage = Self {
            entities: Entities::default(),
            pools: Vec::new(),
            by_type: type_table::TypeTable::new(),
            by_label: opaque(ListMap::default()),
            packs: Vec::new(),
            packs_formed: 0,
        };
        // Looking up a type takes a lock, which would be a good part of the cost of a new world.
        static BUILT_IN: LazyLock<[&TypeInfo; 4]> = LazyLock::new(|| {
            [
                TypeInfo::component::<Inactive>(),
                TypeInfo::component::<Name>(),
                TypeInfo::component::<Parent>(),
                TypeInfo::component::<Children>(),
            ]
        });
        BUILT_IN.iter().for_each(|info| _ = storage.register_info(info, None));
        storage
    }

    #[inline]
    pub fn pool(&self, id: PoolId) -> &Pool {
        // A debug build indexes a slice in place, but a vector through three calls.
        &self.pools.as_slice()[id.index()]
    }

    /// # Safety
    ///
    /// The id is of this storage.
    #[inline(always)]
    pub unsafe fn pool_unchecked(&self, id: PoolId) -> &Pool {
        // SAFETY: a storage never loses a pool.
        unsafe { self.pools.get_unchecked(id.index()) }
    }

    pub fn pools(&self) -> impl ExactSizeIterator<Item = (PoolId, &Pool)> {
        self.pools.iter().enumerate().map(|(index, pool)| (PoolId(index as u32), pool))
    }

    #[inline]
    pub fn pool_count(&self) -> usize {
        self.pools.len()
    }

    pub fn find_labelled(&self, id: TypeId, label: Option<&str>) -> Option<PoolId> {
        match label {
            None => self.find_type(id),
            Some(label) => self.by_label.get(label)?.iter().copied().find(|&pool| self.pool(pool).info.id() == id),
        }
    }

    #[inline]
    pub fn register<T: Readable>(&mut self) -> PoolId {
        match self.find_type(TypeId::of::<T>()) {
            Some(id) => id,
            None => self.register_info(TypeInfo::component::<T>(), None),
        }
    }

    #[cold]
    pub fn register_info(&mut self, info: &'static TypeInfo, label: Option<&Arc<str>>) -> PoolId {
        if let Some(known) = self.find_labelled(info.id(), label.map(|label| &**label)) {
            return known;
        }
        let id = PoolId(self.pools.len() as u32);
        self.pools.push(Pool::new(info, label.cloned()));
        self.pools[id.index()].footprint.add(id);
        if let Some(label) = label {
            self.by_label.get_or_insert(label.clone(), Vec::new()).push(id);
        } else {
            self.by_type.add(id, &mut self.pools[id.index()]);
        }
        id
    }

    #[inline]
    pub fn get_mut<T: 'static>(&mut self, id: PoolId, slot: u32) -> Option<&mut T> {
        self.pools[id.index()].get_mut(slot)
    }

    /// Returns the value that it replaces. The slot must be alive.
    #[inline]
    pub fn insert<T: 'static>(&mut self, id: PoolId, slot: u32, value: T) -> Option<T> {
        let old = self.before_insertion(id, slot).insert(slot, value);
        self.after_insertion(id, slot);
        old
    }

    /// The footprint comes first, because it also proves that the slot has a generation, which walks take on trust.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn before_insertion(&mut self, id: PoolId, slot: u32) -> &mut Pool {
        self.entities.footprint(slot).add(id);
        &mut self.pools[id.index()]
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn after_insertion(&mut self, id: PoolId, slot: u32) {
        let pool = &mut self.pools[id.index()];
        pool.renew_simple_rows();
        if !pool.packs.is_empty() {
            self.repack(id, slot);
        }
    }

    /// Takes the slot out of its packs, so that its value can be removed from the pool that this returns.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn before_removal(&mut self, id: PoolId, slot: u32) -> &mut Pool {
        if !self.pool(id).packs.is_empty() {
            self.evict(id, slot);
        }
        let pool = &mut self.pools[id.index()];
        pool.renew_simple_rows();
        pool
    }

    /// The slot may now belong in a pack that excludes this pool.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn after_removal(&mut self, id: PoolId, slot: u32) {
        if !self.pool(id).packs.is_empty() {
            self.repack(id, slot);
        }
    }

    #[inline]
    pub fn take<T: 'static>(&mut self, id: PoolId, slot: u32) -> Option<T> {
        let value = self.before_removal(id, slot).take(slot);
        self.after_removal(id, slot);
        value
    }

    /// Drops a value. If its `Drop` panics, the storage is whole and `panics` holds the panic.
    #[inline]
    pub fn discard(&mut self, id: PoolId, slot: u32, panics: &mut FirstPanic) {
        let pool = self.before_removal(id, slot);
        panics.catch(|| pool.discard(slot));
        self.after_removal(id, slot);
    }

    /// Like `take`, for a value whose type is known only at run time.
    pub fn take_untyped(&mut self, id: PoolId, slot: u32) -> Option<Values> {
        let value = self.before_removal(id, slot).take_untyped(slot);
        self.after_removal(id, slot);
        value
    }

    /// Like `insert`, with the last of `values`.
    pub fn insert_untyped(&mut self, id: PoolId, slot: u32, values: &mut Values) -> Option<Values> {
        let old = self.before_insertion(id, slot).insert_untyped(slot, values);
        self.after_insertion(id, slot);
        old
    }

    #[inline]
    pub fn footprint(&mut self, slot: u32) -> Footprint {
        *self.entities.footprint(slot)
    }
}
