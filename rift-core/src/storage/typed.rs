//! The commonest operations by type, where they take no more than a few instructions and no call.

use std::any::TypeId;
use std::mem::MaybeUninit;
use std::sync::atomic::Ordering::Relaxed;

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
        let Some(pool) = self.pools.get_mut(self.by_type.guess(TypeId::of::<T>()).index()) else { return Err(value) };
        let Some(footprint) = self.entities.try_footprint(slot) else { return Err(value) };
        if pool.id != TypeId::of::<T>() || !pool.is_simple_at(slot) || !pool.members.try_insert(slot) {
            return Err(value);
        }
        footprint.join(pool.footprint);
        pool.churn += 1;
        // SAFETY: the pool is direct and holds `T`, and the slot's row is vacant and within the capacity.
        unsafe { write_in_pieces::<T, u32>(pool.values.start().cast::<T>().add(slot as usize), value) };
        Ok(())
    }

    /// Takes a value, unless there is none, or more to do than to read it and clear its bit.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn try_take<T: 'static>(&mut self, slot: u32) -> Option<T> {
        let values = self.try_vacate(TypeId::of::<T>(), slot)?;
        // SAFETY: the pool is direct and holds `T`, and the slot's row was filled and now counts as vacant.
        Some(unsafe { values.cast::<T>().add(slot as usize).read() })
    }

    /// The part of `try_take` that a debug build need compile only once. Returns the start of the pool's values.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn try_vacate(&mut self, id: TypeId, slot: u32) -> Option<*mut u8> {
        let pool = self.pools.get_mut(self.by_type.guess(id).index())?;
        (pool.id == id && pool.is_simple_at(slot) && pool.members.try_remove(slot)).then(|| {
            pool.churn += 1;
            pool.values.start()
        })
    }

    /// Forgets a slot's value, if it has one and there is no more to do than to clear its bit.
    #[inline(always)]
    pub fn try_discard(&mut self, id: super::PoolId, slot: u32) -> bool {
        let pool = &mut self.pools[id.index()];
        let is_done = pool.is_simple_at(slot) && !pool.info.shape.needs_drop() && pool.members.try_remove(slot);
        pool.churn += u64::from(is_done);
        is_done
    }
}

impl Pool {
    #[inline(always)]
    fn is_simple_at(&self, slot: u32) -> bool {
        let rows = self.simple_rows.load(Relaxed);
        debug_assert!(rows <= self.count_simple_rows());
        slot < rows
    }

    #[inline]
    fn count_simple_rows(&self) -> u32 {
        let is_simple = self.is_direct() && !self.observers().follow_membership() && self.packs.is_empty();
        if is_simple { self.values.capacity().try_into().unwrap_or(u32::MAX) } else { 0 }
    }

    #[inline]
    pub(super) fn renew_simple_rows(&mut self) {
        *self.simple_rows.get_mut() = self.count_simple_rows();
    }

    pub(super) fn forget_simple_rows(&self) {
        self.simple_rows.store(0, Relaxed);
    }
}

/// Like `to.write(value)`, in pieces of `u32` or `u64`. The compiler moves a value such as `[f32; 3]` only as a whole, by way of
/// the stack, and reading it back from there waits for every earlier write. Read in pieces, it stays in registers.
///
/// # Safety
///
/// As for `write`.
#[inline(always)]
pub(super) unsafe fn write_in_pieces<T, Piece>(to: *mut T, value: T) {
    const { assert!(size_of::<Piece>() == 4 || size_of::<Piece>() == 8) };
    let (value, pieces) = (MaybeUninit::new(value), (size_of::<T>().saturating_sub(4)) / size_of::<Piece>());
    // SAFETY: the pieces and the last four bytes cover the value exactly, and `MaybeUninit` carries padding and pointers.
    unsafe {
        if const { size_of::<T>() % 8 != 4 || size_of::<T>() > 8 * size_of::<Piece>() || align_of::<T>() != 4 } {
            return to.write(value.assume_init());
        }
        let (from, to) = (value.as_ptr().cast::<MaybeUninit<Piece>>(), to.cast::<MaybeUninit<Piece>>());
        (0..pieces).for_each(|piece| to.add(piece).write_unaligned(from.add(piece).read_unaligned()));
        to.add(pieces).cast::<MaybeUninit<u32>>().write(from.add(pieces).cast::<MaybeUninit<u32>>().read());
    }
}
