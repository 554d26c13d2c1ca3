//! The values of one component type.

use std::any::TypeId;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, AtomicU32, Ordering::Relaxed};

use super::PoolId;
use super::blocks::prefetch;
use super::entities::Footprint;
use crate::base::BitSet;
use crate::types::{Buffer, Slice, TypeInfo};

/// A sparse set with two layouts. A thin or packed pool is *indexed*: its values fill the first rows, and an index
/// maps slots to rows. A pool that most slots are in is *direct*: each value lies in the row of its slot, which saves
/// the index, the lookup and the swap on removal.
pub struct Pool {
    pub(super) values: Buffer,
    pub(super) members: BitSet,
    pub(super) index: Option<Index>,
    pub(super) info: &'static TypeInfo,
    /// The id in `info`, kept here to save a load on each lookup.
    pub(super) id: TypeId,
    /// The mark that it leaves on its members.
    pub(super) footprint: Footprint,
    /// Tells apart the pools of a type that stands for many run-time components.
    pub(super) label: Option<Arc<str>>,
    /// Atomic because a group can be read for the first time through `&World`.
    observers: AtomicU8,
    /// A slot below this gains or loses its value with no more than a write and a bit: the pool is direct, has that row, and
    /// neither a pack nor the change log follows it. Whatever may end that sets it to 0, and the next longer way renews it.
    pub(super) simple_rows: AtomicU32,
    /// The packs that name this pool, by their index in the storage.
    pub(super) packs: Vec<u32>,
    /// Whether one of those packs decides the order of the rows.
    pub(super) is_packed: bool,
    /// Insertions and removals so far, from which the loop judges what a pack would cost.
    pub(super) churn: u64,
    pub(super) churn_at_tidy: u64,
    /// In the storage's table of types.
    pub(super) next_in_chain: PoolId,
}

#[derive(Default)]
pub(super) struct Index {
    /// By slot, and meaningful only for members.
    pub rows: Vec<u32>,
    /// The slot of each filled row.
    pub owners: Vec<u32>,
}

impl Index {
    /// Gives a member's row to the last one. Returns both rows.
    fn release(&mut self, slot: u32) -> (usize, usize) {
        let (row, last) = (self.rows[slot as usize], self.owners.len() - 1);
        self.rows[self.owners[last] as usize] = row;
        self.owners.swap_remove(row as usize);
        (row as usize, last)
    }
}

/// Which changes to a pool must go into the change log.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Observers(u8);

impl Observers {
    pub const NONE: Self = Self(0);
    /// Something follows which entities have the component.
    pub const MEMBERSHIP: Self = Self(1);
    /// Something follows the values too.
    pub const VALUES: Self = Self(3);

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub fn follow_membership(self) -> bool {
        self != Self::NONE
    }

    #[inline]
    pub fn follow_values(self) -> bool {
        self == Self::VALUES
    }
}

impl Pool {
    pub fn new(info: &'static TypeInfo, label: Option<Arc<str>>) -> Self {
        Self {
            values: Buffer::new(&info.shape),
            members: BitSet::new(),
            index: None,
            info,
            id: info.id(),
            footprint: Footprint::default(),
            label,
            observers: AtomicU8::new(Observers::NONE.0),
            simple_rows: AtomicU32::new(0),
            packs: Vec::new(),
            is_packed: false,
            churn: 0,
            churn_at_tidy: 0,
            next_in_chain: PoolId::NONE,
        }
    }

    #[inline]
    pub fn info(&self) -> &'static TypeInfo {
        self.info
    }

    pub fn label(&self) -> Option<&Arc<str>> {
        self.label.as_ref()
    }

    #[inline]
    pub fn members(&self) -> &BitSet {
        &self.members
    }

    #[inline]
    pub fn is_direct(&self) -> bool {
        self.index.is_none()
    }

    #[inline]
    pub fn is_marker(&self) -> bool {
        self.values.item_size() == 0
    }

    pub fn is_packed(&self) -> bool {
        self.is_packed
    }

    pub fn churn(&self) -> u64 {
        self.churn
    }

    #[inline]
    pub fn observers(&self) -> Observers {
        Observers(self.observers.load(Relaxed))
    }

    pub fn set_observers(&self, observers: Observers) {
        self.observers.store(observers.0, Relaxed);
        self.forget_simple_rows();
    }

    /// The slot of each row, if the pool is indexed.
    #[inline]
    pub fn owners(&self) -> Option<&[u32]> {
        self.index.as_ref().map(|index| &index.owners[..])
    }

    #[inline(always)]
    pub(super) fn assert_holds<T: 'static>(&self) {
        assert!(self.id == TypeId::of::<T>(), "a pool of one type was used as another");
    }

    /// The first row of the values, and the rows by slot, which is null for a direct pool.
    #[inline]
    pub fn raw_parts(&self) -> (*mut u8, *const u32) {
        (self.values.start(), self.index.as_ref().map_or(std::ptr::null(), |index| index.rows.as_ptr()))
    }

    /// Starts to fetch what a lookup of this slot reads first.
    #[inline(always)]
    pub fn prefetch(&self, slot: u32) {
        match &self.index {
            Some(index) => prefetch(index.rows.as_ptr().wrapping_add(slot as usize)),
            None => prefetch(self.values.start().wrapping_add(slot as usize * self.info().shape.size())),
        }
    }

    #[inline(always)]
    pub(super) fn row_of(&self, slot: u32) -> Option<usize> {
        self.members
            .contains(slot)
            .then(|| self.index.as_ref().map_or(slot, |index| index.rows[slot as usize]) as usize)
    }

    /// The value of `slot`, as a slice of one.
    #[inline]
    pub fn value(&self, slot: u32) -> Option<Slice<'_>> {
        // SAFETY: a member's row is filled, and `self` stays borrowed.
        self.row_of(slot).map(|row| unsafe { Slice::new(self.values.row(row), 1, self.info.id()) })
    }

    #[inline]
    pub fn get<T: 'static>(&self, slot: u32) -> Option<&T> {
        self.assert_holds::<T>();
        // SAFETY: the pool holds `T`, a member's row is filled, and `self` stays borrowed.
        self.row_of(slot).map(|row| unsafe { &*self.values.start().cast::<T>().add(row) })
    }

    #[inline]
    pub fn get_mut<T: 'static>(&mut self, slot: u32) -> Option<&mut T> {
        self.assert_holds::<T>();
        // SAFETY: the pool holds `T`, a member's row is filled, and `self` stays borrowed mutably.
        self.row_of(slot).map(|row| unsafe { &mut *self.values.start().cast::<T>().add(row) })
    }

    /// Returns the value that it replaces. A new value goes behind the pack, if there is one.
    #[inline]
    pub fn insert<T: 'static>(&mut self, slot: u32, value: T) -> Option<T> {
        self.assert_holds::<T>();
        let (row, is_new) = self.admit(slot);
        // SAFETY: the pool holds `T`. An old member's row is filled, and a new one's is vacant and within the capacity.
        unsafe {
            let place = self.values.start().cast::<T>().add(row);
            let old = if is_new { None } else { Some(place.read()) };
            place.write(value);
            old
        }
    }

    /// Makes the slot a member. Returns its row, and whether it is new there, in which case the caller must fill the row.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn admit(&mut self, slot: u32) -> (usize, bool) {
        let row = if self.is_direct() && (slot as usize) < self.values.capacity() {
            slot as usize
        } else {
            self.row_of(slot).unwrap_or_else(|| self.claim_row(slot))
        };
        let is_new = self.members.insert(slot);
        self.churn += u64::from(is_new);
        (row, is_new)
    }

    /// Gives a slot that is no member a vacant row.
    #[inline]
    fn claim_row(&mut self, slot: u32) -> usize {
        let position = slot as usize;
        let has_room = match &self.index {
            None => position < self.values.capacity(),
            Some(index) => index.owners.len() < self.values.capacity() && position < index.rows.len(),
        };
        if !has_room {
            self.make_room(position + 1, 1);
        }
        self.index.as_mut().map_or(position, |index| {
            index.rows[position] = index.owners.len() as u32;
            index.owners.push(slot);
            index.owners.len() - 1
        })
    }

    /// The slot must be outside the pack, if there is one.
    #[inline]
    pub fn take<T: 'static>(&mut self, slot: u32) -> Option<T> {
        self.assert_holds::<T>();
        let (row, last) = self.release_row(slot)?;
        let values = self.values.start().cast::<T>();
        // SAFETY: both rows held values of `T`. The one is moved out, and the other, now past the end, fills its place.
        unsafe {
            let value = values.add(row).read();
            if row != last {
                values.add(row).write(values.add(last).read());
            }
            Some(value)
        }
    }

    /// Drops the value, last of all, so that a panic leaves the pool whole. The slot must be outside the pack.
    #[inline]
    pub(super) fn discard(&mut self, slot: u32) {
        if let Some((row, last)) = self.release_row(slot) {
            // SAFETY: both rows held values. After the swap, the one to drop lies in a row that counts as vacant.
            unsafe {
                self.values.swap(row, last);
                self.info.shape.drop_values(self.values.row(last), 1);
            }
        }
    }

    /// Forgets a member. Returns its row, and the row whose value must move there, which may be the same.
    #[inline(always)]
    pub(super) fn release_row(&mut self, slot: u32) -> Option<(usize, usize)> {
        if !self.members.remove(slot) {
            return None;
        }
        self.churn += 1;
        Some(self.index.as_mut().map_or((slot as usize, slot as usize), |index| index.release(slot)))
    }

    /// Drops a value of a pool that is no part of a world's storage.
    pub fn discard_unpacked(&mut self, slot: u32) {
        assert!(!self.is_packed);
        self.discard(slot);
    }

    /// Moves a member of an indexed pool to `row`, which must be filled.
    pub(super) fn move_to_row(&mut self, slot: u32, row: usize) {
        let (Some(from), Some(index)) = (self.row_of(slot), &mut self.index) else { unreachable!() };
        index.owners.swap(from, row);
        index.rows[index.owners[from] as usize] = from as u32;
        index.rows[slot as usize] = row as u32;
        // SAFETY: swapping the owners checked that both rows are filled.
        unsafe { self.values.swap(from, row) }
    }

    /// Drops every value, and keeps the memory.
    pub fn clear(&mut self) {
        assert!(!self.is_packed);
        let mut members = std::mem::take(&mut self.members);
        let (shape, start) = (&self.info.shape, self.values.start());
        match &mut self.index {
            // SAFETY: the members' rows are filled, and the pool has forgotten them.
            None => unsafe { shape.drop_runs(start, members.runs()) },
            Some(index) => {
                index.owners.clear();
                // SAFETY: one row is filled for each member, and the pool has forgotten them.
                unsafe { shape.drop_values(start, members.len()) }
            }
        }
        members.clear();
        self.members = members;
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        if self.info.shape.needs_drop() {
            self.is_packed = false;
            self.clear();
        }
    }
}
