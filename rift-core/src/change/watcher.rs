//! What one system has yet to see of one component, for `added` and `changed`.

use std::sync::Arc;

use super::Differ;
use super::compare::Copier;
use crate::base::{BitSet, Chunk, Listing, ToList, release_spare};
use crate::storage::Pool;
use crate::types::{Cloner, Slice, TypeInfo, Values};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Freshness {
    Added,
    Changed,
}

/// The values that a system last saw, of those slots that may have another value now.
pub struct Baselines {
    values: Values,
    /// The slot of each value. No slot is listed twice.
    slots: Vec<u32>,
    /// The slots whose baseline counts. One whose entity lost the component stays listed until the system runs.
    valid: BitSet,
    cloner: Option<Cloner>,
}

impl Baselines {
    pub(super) fn new(info: &'static TypeInfo) -> Self {
        Self::from_values(BitSet::new(), Values::new(info))
    }

    /// From one value for each slot, in slot order.
    pub fn from_values(valid: BitSet, values: Values) -> Self {
        Self { cloner: values.info().cloner, values, slots: valid.iter().to_list(), valid }
    }

    /// Each slot with its baseline, in no fixed order.
    pub fn iter(&self) -> impl Iterator<Item = (u32, Slice<'_>)> {
        let rows = self.slots.iter().enumerate().filter(|&(_, &slot)| self.valid.contains(slot));
        rows.map(|(row, &slot)| (slot, self.values.slice(row..row + 1)))
    }

    #[inline]
    pub(super) fn typed<T: 'static>(&self) -> impl Iterator<Item = (u32, &T)> {
        self.slots.iter().copied().zip(self.values.all().of()).filter(|&(slot, _)| self.valid.contains(slot))
    }

    #[inline]
    pub(super) fn has(&self, slot: u32) -> bool {
        self.valid.contains(slot)
    }

    #[inline]
    pub(super) fn push<T: 'static>(&mut self, slot: u32, value: T) {
        self.values.push(value);
        self.slots.push(slot);
        self.valid.mark(slot);
    }

    pub(super) fn release_beyond(&mut self, needed: usize) {
        self.values.release_spare(needed);
        release_spare(&mut self.slots, needed);
    }

    fn retain(&mut self, keep: &BitSet) {
        self.valid.retain_words(|index, _| keep.word(index));
        if self.valid.is_empty() {
            self.slots.clear();
            return self.values.clear();
        }
        for row in (0..self.slots.len()).rev() {
            if !self.valid.contains(self.slots[row]) {
                self.slots.swap_remove(row);
                self.values.swap_remove(row);
            }
        }
    }
}

impl Clone for Baselines {
    fn clone(&self) -> Self {
        let mut clone = Self::new(self.values.info());
        if let Some(cloner) = &self.cloner {
            for (slot, value) in self.iter() {
                clone.values.extend_cloned(value, cloner);
                clone.slots.push(slot);
            }
            (clone.valid, clone.cloner) = (self.valid.clone(), self.cloner);
        }
        clone
    }
}

pub struct Watcher {
    pub listing: Arc<Listing>,
    /// The entities that gained the component since the system last saw them, and still have it.
    pub arrived: BitSet,
    /// Only `changed` keeps them.
    pub baselines: Option<Baselines>,
    changed: BitSet,
}

impl Watcher {
    pub fn new(listing: Arc<Listing>, arrived: BitSet, baselines: Option<Baselines>) -> Self {
        Self { listing, arrived, baselines, changed: BitSet::new() }
    }

    /// Valid from [`ChangeLog::find_fresh`](super::ChangeLog::find_fresh) until the pool next changes.
    #[inline]
    pub fn fresh(&self, freshness: Freshness) -> &BitSet {
        match freshness {
            Freshness::Added => &self.arrived,
            Freshness::Changed => &self.changed,
        }
    }

    pub(super) fn log_moves(&mut self, moved: &BitSet, members: &BitSet) {
        for (index, word) in moved.nonzero_words() {
            self.arrived.remove_word(index, word & !members.word(index));
            self.arrived.insert_word(index, word & members.word(index));
            self.baselines.iter_mut().for_each(|baselines| baselines.valid.remove_word(index, word));
        }
    }

    /// Keeps the old value of each changed slot, unless an older one is kept already or the system has never seen it.
    pub(super) fn keep_baselines(&mut self, changed: &[u32], copy: &Pool, copier: &Copier) {
        let Some(baselines) = &mut self.baselines else { return };
        baselines.cloner.get_or_insert(copier.cloner);
        (copier.keep_baselines)(changed, &self.arrived, copy, baselines);
    }

    pub(super) fn find_changed(&mut self, values: &Pool, differ: &Differ) {
        if let Some(baselines) = &self.baselines {
            self.changed.clear();
            for chunk in Chunk::all_of(&baselines.valid) {
                chunk.add_to(&mut self.changed);
            }
            (differ.drop_equal)(baselines, values, &mut self.changed);
            self.changed.insert_all(&self.arrived);
        }
    }

    /// Forgets every change but those of the `waiting` slots.
    pub(super) fn catch_up(&mut self, waiting: &BitSet) {
        if waiting.is_empty() {
            self.arrived.clear();
        }
        self.arrived.retain_words(|index, _| waiting.word(index));
        if let Some(baselines) = &mut self.baselines {
            if waiting.is_empty() {
                baselines.valid.clear();
            }
            baselines.retain(waiting);
        }
    }
}

impl Clone for Watcher {
    fn clone(&self) -> Self {
        Self::new(self.listing.clone(), self.arrived.clone(), self.baselines.clone())
    }
}
