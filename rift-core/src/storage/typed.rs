//! The commonest operations by type, where they take no more than a few instructions and no call.

use std::any::TypeId;

use super::{Pool, Storage};
use crate::base::{Entity, Result};

impl Storage {
    #[inline(always)]
    pub fn get<T: 'static>(&self, entity: Entity) -> Option<&T> {
        // Most lookups are for a component that every entity has. No branch comes before this, so that a loop reads it once.
        let guess = self.by_type.guess(TypeId::of::<T>()).index();
        // SAFETY: every storage has a pool 0.
        let pool = unsafe { self.pools.get_unchecked(if guess < self.pools.len() { guess } else { 0 }) };
        let is_solid = (pool.id == TypeId::of::<T>()) & pool.is_direct() & pool.members.is_solid();
        let (solid_rows, values, handles) =
            (if is_solid { pool.members.len() } else { 0 }, pool.values.start(), self.entities.checker());
        if (entity.slot as usize) < solid_rows {
            // SAFETY: the pool is direct and holds `T`, all those rows are filled, and `self` stays borrowed.
            let value = unsafe { &*values.cast::<T>().add(entity.slot as usize) };
            return handles.is_latest(entity).then_some(value);
        }
        self.find_pool(TypeId::of::<T>())?.1.get(entity.slot).filter(|_| handles.is_latest(entity))
    }

    /// Adds a value, or hands it back if there is more to do than to write it and set its bit.
    #[inline(always)]
    pub fn try_insert<T: 'static>(&mut self, slot: u32, value: T) -> Result<(), T> {
        let pool = self.pools.get_mut(self.by_type.guess(TypeId::of::<T>()).index());
        let pool = pool.filter(|pool| pool.is_simple::<T>() && (slot as usize) < pool.values.capacity());
        let (Some(pool), Some(footprint)) = (pool, self.entities.try_footprint(slot)) else { return Err(value) };
        if !pool.members.try_insert(slot) {
            return Err(value);
        }
        footprint.join(pool.footprint);
        pool.churn += 1;
        // SAFETY: the pool is direct and holds `T`, and the slot's row is vacant and within the capacity.
        unsafe { pool.values.start().cast::<T>().add(slot as usize).write(value) };
        Ok(())
    }

    /// Takes a value, unless there is none, or more to do than to read it and clear its bit.
    #[inline(always)]
    pub fn try_take<T: 'static>(&mut self, slot: u32) -> Option<T> {
        let pool = self.pools.get_mut(self.by_type.guess(TypeId::of::<T>()).index())?;
        (pool.is_simple::<T>() && pool.members.try_remove(slot)).then(|| {
            pool.churn += 1;
            // SAFETY: the pool is direct and holds `T`, and the slot's row was filled and now counts as vacant.
            unsafe { pool.values.start().cast::<T>().add(slot as usize).read() }
        })
    }

    /// Forgets a slot's value, if it has one and there is no more to do than to clear its bit.
    #[inline(always)]
    pub fn try_discard(&mut self, id: super::PoolId, slot: u32) -> bool {
        let pool = &mut self.pools[id.index()];
        let is_done = pool.is_unobserved_and_direct() && !pool.info.shape.needs_drop() && pool.members.try_remove(slot);
        pool.churn += u64::from(is_done);
        is_done
    }
}

impl Pool {
    /// Whether neither a pack nor the change log follows it, and it has no index.
    #[inline(always)]
    fn is_unobserved_and_direct(&self) -> bool {
        self.is_direct() && !self.observers().follow_membership() && self.packs.is_empty()
    }
    #[inline(always)]
    fn is_simple<T: 'static>(&self) -> bool {
        self.id == TypeId::of::<T>() && self.is_unobserved_and_direct()
    }
}
