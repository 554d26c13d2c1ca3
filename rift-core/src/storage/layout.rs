//! Choosing a pool's layout, and moving whole pools.

use std::sync::Arc;

use super::pool::{Index, Pool};
use super::release::copy_table;
use crate::base::{BitSet, ToList};
use crate::types::{Buffer, Cloner, Rows, Values};

/// An indexed pool turns direct once it holds one slot in this many.
const DIRECT_FROM: usize = 4;
/// A direct pool turns indexed below one slot in this many. The gap between the two stops a pool from flapping.
const INDEXED_BELOW: usize = 12;
/// A direct pool this small wastes nothing worth an index.
const SMALL_BYTES: usize = 1024;

impl Pool {
    pub(super) fn suits_direct(&self, len: usize, end: usize) -> bool {
        let spacing = if self.is_direct() { INDEXED_BELOW } else { DIRECT_FROM };
        !self.is_packed && (len * spacing >= end || end.saturating_mul(self.values.item_size()) <= SMALL_BYTES)
    }

    /// Makes room for `more` values in slots below `end`. Growing is the moment to change layout, as it copies anyway.
    #[cold]
    pub(super) fn make_room(&mut self, end: usize, more: usize) {
        let (len, end) = (self.members.len() + more, end.max(self.members.end()));
        self.lay_out(self.suits_direct(len, end));
        match &mut self.index {
            None => self.values.reserve(end),
            Some(index) => {
                self.values.reserve(len);
                if index.rows.len() < end {
                    index.rows.resize(end.next_multiple_of(256), 0);
                }
            }
        }
    }

    /// Changes the layout if the pool has thinned or filled since it last grew.
    pub(super) fn tidy(&mut self) {
        // A pool that is nearly empty now may be one that fills and drains, and is quick to walk either way.
        if self.members.len() >= 64 {
            self.lay_out(self.suits_direct(self.members.len(), self.members.exact_end()));
        }
    }

    pub(super) fn lay_out(&mut self, direct: bool) {
        if direct == self.is_direct() {
            return;
        }
        self.forget_simple_rows();
        let mut values = Buffer::new(&self.info.shape);
        if let Some(index) = &self.index {
            values.reserve(self.members.exact_end());
            for (row, &slot) in index.owners.iter().enumerate() {
                // SAFETY: the row is filled, and the new buffer reaches every member's slot.
                unsafe { values.copy_in(slot as usize, self.values.row(row), 1) };
            }
            self.index = None;
        } else {
            values.reserve(self.members.len());
            let mut row = 0;
            for run in self.members.runs() {
                // SAFETY: the run's rows are filled, and the new buffer has a row for each member.
                unsafe { values.copy_in(row, self.values.row(run.start), run.len()) };
                row += run.len();
            }
            self.index = Some(Index::in_slot_order(&self.members));
        }
        self.values = values;
    }

    /// Builds a pool from one value for each member, in slot order.
    pub fn from_values(members: BitSet, values: Values, label: Option<Arc<str>>) -> Self {
        assert_eq!(members.len(), values.len());
        let mut pool = Self::new(values.info(), label);
        let (mut row, end) = (members.len(), members.exact_end());
        let direct = pool.is_marker() || row * DIRECT_FROM >= end;
        let mut buffer = values.into_buffer();
        if direct {
            buffer.reserve(end);
            // From the top, because each value moves up.
            for run in members.runs().to_list().into_iter().rev() {
                row -= run.len();
                // SAFETY: the buffer reaches the last slot, and rows below this run's have not been touched yet.
                unsafe { buffer.copy_in(run.start, buffer.row(row), run.len()) };
            }
        } else {
            pool.index = Some(Index::in_slot_order(&members));
        }
        (pool.values, pool.members) = (buffer, members);
        pool
    }

    /// Makes this pool, which must be outside any pack, a copy of `source`. If a `clone` panics it is left empty.
    pub fn copy_from(&mut self, source: &Self, cloner: &Cloner) {
        assert!(self.info.id() == source.info.id() && !self.is_packed);
        self.forget_simple_rows();
        self.clear();
        let members = &source.members;
        let (rows, end) = match source.is_direct() && !members.is_solid() {
            true => (Rows::Of(members), members.exact_end()),
            false => (Rows::First(members.len()), members.len()),
        };
        self.values.reserve(end);
        // SAFETY: those rows of `source` are filled. This pool is empty, of the same type, and has room for them.
        unsafe { cloner.clone_rows(&self.info.shape, source.values.start(), self.values.start(), rows) };
        self.members.clone_from(members);
        self.index = source.index.as_ref().map(|index| {
            let mut copy = self.index.take().unwrap_or_default();
            copy_table(&mut copy.rows, &index.rows, members);
            copy.owners.clone_from(&index.owners);
            copy
        });
        if self.values.capacity() / 4 > source.values.capacity() {
            self.shrink_if_drained();
        }
    }

    pub fn cloned(&self, cloner: &Cloner) -> Self {
        let mut copy = Self::new(self.info, self.label.clone());
        copy.copy_from(self, cloner);
        copy
    }
}

impl Index {
    fn in_slot_order(members: &BitSet) -> Self {
        let mut index = Self { rows: vec![0; members.exact_end()], owners: Vec::with_capacity(members.len()) };
        for slot in members.iter() {
            index.rows[slot as usize] = index.owners.len() as u32;
            index.owners.push(slot);
        }
        index
    }
}
