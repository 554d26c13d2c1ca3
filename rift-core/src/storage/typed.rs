//! The commonest operations by type, for a pool that nothing else follows. Finding the pool proves its type.

use super::Storage;
use crate::{Entity, Readable};

impl Storage {
    #[inline(always)]
    pub fn get<T: Readable>(&self, entity: Entity) -> Option<&T> {
        let pool = self.pool(self.find::<T>()?);
        // SAFETY: `find` gave the pool of `T`, a member's row is filled, and `self` stays borrowed.
        unsafe { pool.locate(entity.slot).filter(|_| self.entities.is_latest(entity)).map(|value| value.as_ref()) }
    }

    /// Adds or replaces a value, or hands it back if a pack, a group or a watcher would have to know.
    #[inline(always)]
    pub fn insert_unobserved<T: Readable>(&mut self, slot: u32, value: T) -> Result<(), T> {
        let Some(id) = self.find::<T>().filter(|&id| self.pool(id).is_unobserved()) else { return Err(value) };
        let pool = &mut self.pools[id.place()];
        self.entities.footprint(slot).add(id);
        // SAFETY: `find` gave the pool of `T`.
        drop(unsafe { pool.insert_unchecked(slot, value) });
        Ok(())
    }

    /// Takes a value if there is one, or gives `None` if a pack, a group or a watcher would have to know.
    #[inline(always)]
    pub fn take_unobserved<T: Readable>(&mut self, slot: u32) -> Option<Option<T>> {
        let Some(id) = self.find::<T>() else { return Some(None) };
        let pool = &mut self.pools[id.place()];
        // SAFETY: `find` gave the pool of `T`.
        pool.is_unobserved().then(|| unsafe { pool.take_unchecked(slot) })
    }
}
