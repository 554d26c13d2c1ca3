//! Giving back the memory of entities and components that have gone.

use super::pool::Index;
use super::{Pool, Storage};
use crate::base::{BitSet, EntityId, is_oversized, release_spare};

/// A table by slot is *thin* if fewer than one entry in this many is in use, and so most of its pages hold none.
const THIN_BELOW: usize = 1024;
/// A pool that only mirrors another gives back its room if it is this many times too large, and at least this many bytes.
const DRAINED: (usize, usize) = (32, 256 << 10);

/// # Safety
///
/// Zero bytes are a valid value of it.
pub(super) unsafe trait Zeroable: Copy {}

// SAFETY: each is a plain number.
unsafe impl Zeroable for u32 {}
// SAFETY: as above.
unsafe impl Zeroable for EntityId {}
// SAFETY: as above.
unsafe impl Zeroable for super::Footprint {}

/// The entries of the slots in `used`, in a table that ends with the last of them. The system backs a page of zeroes with
/// memory only once it is written, so the table takes little even if that slot is high.
fn thinned<T: Zeroable>(table: &[T], used: &BitSet) -> Vec<T> {
    // SAFETY: the type is `Zeroable`.
    let mut thinned = unsafe { Box::<[T]>::new_zeroed_slice(used.exact_end()).assume_init() }.into_vec();
    for slot in used.iter() {
        thinned[slot as usize] = table[slot as usize];
    }
    thinned
}

fn is_thin<T>(table: &[T], used: &BitSet) -> bool {
    table.len() / THIN_BELOW > used.len() && is_oversized(table.len(), used.len(), size_of::<T>())
}

/// Copies a table by slot. An entry whose slot is not in `used` may become zero, or be left off the end.
pub(super) fn copy_table<T: Zeroable>(copy: &mut Vec<T>, table: &Vec<T>, used: &BitSet) {
    if is_thin(table, used) {
        *copy = thinned(table, used);
    } else {
        copy.clone_from(table);
        release_spare(copy, 0);
    }
}

/// Frees what a table by slot holds beyond the entries of `used`. At most `written` were in use since it was last thinned.
pub(super) fn release_table<T: Zeroable>(table: &mut Vec<T>, used: &BitSet, written: usize) {
    if is_thin(table, used) && written * THIN_BELOW > table.len() {
        *table = thinned(table, used);
    } else if is_oversized(table.capacity(), used.end(), size_of::<T>()) {
        table.truncate(used.end());
        table.shrink_to_fit();
    }
}

impl Pool {
    /// Frees its room beyond the values that it holds and `more`, if there is much of it.
    pub(super) fn release_memory(&mut self, more: usize) {
        let (needed, size) = (self.members.len() + more, self.values.item_size());
        let room = self.index.as_ref().map_or(self.values.capacity(), |index| index.owners.capacity());
        if self.is_marker() && self.is_direct() || !is_oversized(room, needed, size + size_of::<u32>()) {
            return;
        }
        self.members.tighten();
        self.lay_out(self.suits_direct(self.members.len(), self.members.end()));
        self.shrink_rows(room);
    }

    /// Keeps the layout and the order of the rows. At most `room` of them were ever filled.
    fn shrink_rows(&mut self, room: usize) {
        let rows = match &mut self.index {
            None => self.members.end(),
            Some(index) => {
                index.owners.shrink_to_fit();
                release_table(&mut index.rows, &self.members, room);
                self.members.len()
            }
        };
        if is_oversized(self.values.capacity(), rows, self.values.item_size()) {
            self.forget_simple_rows();
            self.values.shrink_to(rows);
        }
    }

    /// The last members to go may have had high slots, long after the index was cut to fit.
    pub fn trim_index(&mut self) {
        if let Some(Index { rows, .. }) = &mut self.index
            && is_oversized(rows.capacity(), self.members.exact_end(), size_of::<u32>())
        {
            self.members.tighten();
            release_table(rows, &self.members, 0);
        }
    }

    /// For a pool outside any storage, after it may have lost many values.
    #[inline]
    pub fn release_if_drained(&mut self) {
        if self.is_drained() {
            self.release_memory(0);
        }
    }

    /// The same for a new copy of a pool, whose rows may be in the order of a pack that it has yet to join.
    pub(super) fn shrink_if_drained(&mut self) {
        if self.is_drained() {
            self.shrink_rows(self.values.capacity());
        }
    }

    #[inline]
    fn is_drained(&self) -> bool {
        let (room, (times, bytes)) = (self.values.capacity(), DRAINED);
        room / times > self.members.len() && room.saturating_mul(self.values.item_size()) >= bytes
    }
}

impl Storage {
    /// After most entities have gone.
    pub fn release_memory(&mut self) {
        self.entities.release_memory();
        for pool in &mut self.pools {
            pool.release_memory(0);
            pool.trim_index();
        }
    }

    /// Gives each pool that has thinned or filled the layout that suits it. One that fills and drains keeps its room.
    pub fn tidy(&mut self) {
        self.entities.tidy();
        for pool in &mut self.pools {
            pool.tidy();
            let churn = pool.churn - std::mem::replace(&mut pool.churn_at_tidy, pool.churn);
            pool.release_memory(churn.min(u32::MAX.into()) as usize / 2);
            if churn == 0 {
                pool.trim_index();
            }
        }
    }
}
