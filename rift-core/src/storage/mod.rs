//! Entities and their components. The `unsafe` in here sits behind safe functions.

#![allow(unsafe_code)]

mod batch;
mod buffer;
mod entities;
mod id_index;
mod layout;
mod pack;
mod pool;
mod resources;
mod shape;
mod tape;
#[cfg(test)]
mod tests;
mod type_cache;
mod typed;
mod values;

use std::any::TypeId;
use std::sync::Arc;

pub use batch::MOST_IN_BULK;
pub use entities::{Entities, Footprint, MAX_SLOTS};
use hashbrown::HashMap;
pub use pack::{PackId, PackRule, PoolList};
pub use pool::{Observers, Pool};
pub use resources::{ResourceId, Resources};
pub use shape::{Cloner, FirstPanic, Shape};
pub use tape::{Command, Tape};

pub use values::{Slice, Values};

use crate::description::TypeInfo;
use crate::{Children, Inactive, Name, Parent, Readable};

/// A pool's place in one world. It stays valid for the life of that world, but must never decide an outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PoolId(u32);

impl PoolId {
    pub const INACTIVE: Self = Self(0);
    pub const NAME: Self = Self(1);
    pub const PARENT: Self = Self(2);
    pub const CHILDREN: Self = Self(3);

    #[inline]
    pub fn place(self) -> usize {
        self.0 as usize
    }
}

pub struct Storage {
    pub entities: Entities,
    pools: Vec<Pool>,
    cache: type_cache::TypeCache,
    by_type: HashMap<TypeId, PoolId>,
    by_label: HashMap<Arc<str>, Vec<PoolId>>,
    packs: Vec<Option<pack::Pack>>,
    packs_formed: u64,
    has_detach_hooks: bool,
}

impl Storage {
    pub fn new() -> Self {
        let mut storage = Self {
            entities: Entities::default(),
            pools: Vec::new(),
            cache: type_cache::TypeCache::new(),
            by_type: HashMap::new(),
            by_label: HashMap::new(),
            packs: Vec::new(),
            packs_formed: 0,
            has_detach_hooks: false,
        };
        storage.register::<Inactive>();
        storage.register::<Name>();
        storage.register::<Parent>();
        storage.register::<Children>();
        storage
    }

    #[inline]
    pub fn pool(&self, id: PoolId) -> &Pool {
        &self.pools[id.place()]
    }

    pub fn pools(&self) -> impl ExactSizeIterator<Item = (PoolId, &Pool)> {
        self.pools.iter().enumerate().map(|(place, pool)| (PoolId(place as u32), pool))
    }

    #[inline]
    pub fn pool_count(&self) -> usize {
        self.pools.len()
    }

    #[inline]
    pub fn has_detach_hooks(&self) -> bool {
        self.has_detach_hooks
    }

    #[inline(always)]
    pub fn find<T: 'static>(&self) -> Option<PoolId> {
        self.guess_type(TypeId::of::<T>()).or_else(|| self.find_by_hash::<T>())
    }

    #[inline]
    pub fn find_type(&self, id: TypeId) -> Option<PoolId> {
        self.guess_type(id).or_else(|| self.by_type.get(&id).copied())
    }

    #[inline(always)]
    fn guess_type(&self, id: TypeId) -> Option<PoolId> {
        Some(self.cache.guess(id)).filter(|guess| self.pools.get(guess.place()).is_some_and(|pool| pool.id == id))
    }

    /// Generic, so that the compiler sees that it writes nothing, and can lift `find` out of a loop.
    #[cold]
    #[inline(never)]
    fn find_by_hash<T: 'static>(&self) -> Option<PoolId> {
        self.by_type.get(&TypeId::of::<T>()).copied()
    }

    pub fn find_labelled(&self, id: TypeId, label: Option<&str>) -> Option<PoolId> {
        match label {
            None => self.find_type(id),
            Some(label) => self.by_label.get(label)?.iter().copied().find(|&pool| self.pool(pool).info.id() == id),
        }
    }

    #[inline]
    pub fn register<T: Readable>(&mut self) -> PoolId {
        self.find::<T>().unwrap_or_else(|| self.register_info(TypeInfo::component::<T>(), None))
    }

    #[cold]
    pub fn register_info(&mut self, info: &'static TypeInfo, label: Option<&Arc<str>>) -> PoolId {
        if let Some(known) = self.find_labelled(info.id(), label.map(|label| &**label)) {
            return known;
        }
        let id = PoolId(self.pools.len() as u32);
        self.pools.push(Pool::new(info, label.cloned()));
        self.pools[id.place()].footprint.add(id);
        self.has_detach_hooks |= info.on_detach.is_some();
        if let Some(label) = label {
            self.by_label.entry(label.clone()).or_default().push(id);
        } else {
            self.cache.remember(info.id(), id);
            self.by_type.insert(info.id(), id);
        }
        id
    }

    #[inline]
    pub fn get_mut<T: 'static>(&mut self, id: PoolId, slot: u32) -> Option<&mut T> {
        self.pools[id.place()].get_mut(slot)
    }

    /// Returns the value that it replaces. The slot must be alive.
    #[inline]
    pub fn insert<T: 'static>(&mut self, id: PoolId, slot: u32, value: T) -> Option<T> {
        // First, because it also proves that the slot has a generation, which walks take on trust.
        self.entities.footprint(slot).add(id);
        let pool = &mut self.pools[id.place()];
        let old = pool.insert(slot, value);
        if !pool.packs.is_empty() {
            self.repack(id, slot);
        }
        old
    }

    #[inline]
    pub fn take<T: 'static>(&mut self, id: PoolId, slot: u32) -> Option<T> {
        let pool = &mut self.pools[id.place()];
        if pool.packs.is_empty() {
            return pool.take(slot);
        }
        self.evict(id, slot);
        let value = self.pools[id.place()].take(slot);
        self.repack(id, slot);
        value
    }

    /// Drops a value. If its `Drop` panics, the storage is whole and `panics` holds the panic.
    #[inline]
    pub fn discard(&mut self, id: PoolId, slot: u32, panics: &mut FirstPanic) {
        let in_packs = !self.pool(id).packs.is_empty();
        if in_packs {
            self.evict(id, slot);
        }
        panics.catch(|| self.pools[id.place()].discard(slot));
        if in_packs {
            self.repack(id, slot);
        }
    }

    #[inline]
    pub fn footprint(&mut self, slot: u32) -> Footprint {
        *self.entities.footprint(slot)
    }

    /// Gives each pool that has thinned or filled the layout that suits it.
    pub fn tidy(&mut self) {
        self.pools.iter_mut().for_each(Pool::tidy);
    }

    /// Replaces the entities, and every pool but those that `keep` names, and dissolves all packs. A pool comes with the
    /// place that the footprints of `entities` give it, if any. Returns the old pools, to be dropped when it is safe.
    pub fn replace(
        &mut self,
        entities: Entities,
        pools: Vec<(Option<PoolId>, Pool)>,
        keep: impl Fn(&Pool) -> bool,
    ) -> Vec<Pool> {
        self.packs.clear();
        let mut old = Vec::new();
        for pool in &mut self.pools {
            pool.packs.clear();
            pool.is_packed = false;
            if !pool.members.is_empty() && !keep(pool) {
                old.push(std::mem::replace(pool, Pool::new(pool.info, pool.label.clone())));
            }
        }
        let kept: Vec<PoolId> = self.pools().filter(|(_, pool)| !pool.members.is_empty()).map(|(id, _)| id).collect();
        self.entities = entities;
        let mut footprints_hold = true;
        for (place, pool) in pools {
            let id = self.register_info(pool.info, pool.label.as_ref());
            footprints_hold &= place == Some(id);
            old.push(std::mem::replace(&mut self.pools[id.place()], pool));
        }
        if !footprints_hold {
            self.entities.forget_footprints();
        }
        for (place, pool) in self.pools.iter_mut().enumerate() {
            assert!(pool.members.exact_end() <= self.entities.ids().len(), "a component has no entity");
            let id = PoolId(place as u32);
            pool.footprint = Footprint::default();
            pool.footprint.add(id);
            if !footprints_hold || kept.contains(&id) {
                pool.members.iter().for_each(|slot| self.entities.footprint(slot).add(id));
            }
        }
        old
    }
}
