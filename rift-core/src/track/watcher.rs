//! What one system has seen of one component, for `added` and `changed`.

use std::sync::Arc;

use crate::bitset::BitSet;
use crate::schedule::Listing;
use crate::storage::{Cloner, Pool, PoolId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Freshness {
    Added,
    Changed,
}

/// A type's `Clone` and `PartialEq`, applied to many values at once.
#[derive(Clone, Copy)]
pub struct Differ {
    pub cloner: Cloner,
    /// Keeps the slots whose value differs from its copy.
    keep_changed: fn(&mut BitSet, &Pool, &Pool),
    /// Makes the copies of these slots equal to the values.
    update: fn(&BitSet, &Pool, &mut Pool),
}

impl Differ {
    pub fn of<T: Clone + PartialEq + 'static>() -> Self {
        Self {
            cloner: Cloner::of::<T>(),
            keep_changed: |slots, values, copies| slots.retain(|slot| values.get::<T>(slot) != copies.get::<T>(slot)),
            update: |slots, values, copies| {
                slots.iter().for_each(|slot| match (values.get::<T>(slot), copies.get_mut::<T>(slot)) {
                    (Some(value), Some(copy)) => copy.clone_from(value),
                    (Some(value), None) => _ = copies.insert(slot, value.clone()),
                    (None, _) => copies.discard_unpacked(slot),
                });
            },
        }
    }
}

pub struct Watcher {
    pub listing: Arc<Listing>,
    pub pool: PoolId,
    /// The entities that gained the component since the system last ran, and still have it.
    pub arrived: BitSet,
    /// The entities whose value may differ from its copy.
    pub dirty: BitSet,
    /// The values as the system last saw them. Only `changed` keeps them.
    pub copies: Option<Pool>,
    /// Unknown between a load and the loop's next call.
    pub differ: Option<Differ>,
    changed: BitSet,
}

impl Watcher {
    pub fn new(listing: Arc<Listing>, pool: PoolId, arrived: BitSet, dirty: BitSet, copies: Option<Pool>) -> Self {
        Self { listing, pool, arrived, dirty, copies, differ: None, changed: BitSet::new() }
    }

    /// Starts or stops keeping copies, as the system now asks.
    pub fn compare_with(&mut self, differ: Option<Differ>, values: &Pool) {
        self.differ = differ;
        match differ {
            Some(differ) => _ = self.copies.get_or_insert_with(|| values.cloned(&differ.cloner)),
            None => {
                self.copies = None;
                self.dirty.clear();
            }
        }
    }

    pub fn follows_values(&self) -> bool {
        self.copies.is_some()
    }

    pub(super) fn arrive(&mut self, slot: u32) {
        self.arrived.insert(slot);
    }

    pub(super) fn depart(&mut self, slot: u32) {
        self.arrived.remove(slot);
        if self.follows_values() {
            self.dirty.insert(slot);
        }
    }

    /// Valid from `compare` until the pool next changes.
    #[inline]
    pub fn fresh(&self, freshness: Freshness) -> &BitSet {
        match freshness {
            Freshness::Added => &self.arrived,
            Freshness::Changed => &self.changed,
        }
    }

    /// Finds what has changed, and forgets nothing: `when` may still skip the system.
    pub fn compare(&mut self, values: &Pool) {
        if let (Some(differ), Some(copies)) = (self.differ, &self.copies) {
            (differ.keep_changed)(&mut self.dirty, values, copies);
            self.changed.clear();
            for (index, word) in self.dirty.nonzero_words().chain(self.arrived.nonzero_words()) {
                self.changed.insert_word(index, word & values.members().word(index));
            }
        }
    }

    /// The entities that the system has seen with another value than they have now.
    pub fn really_changed(&self, values: &Pool) -> BitSet {
        let Some(copies) = &self.copies else { return BitSet::new() };
        let mut changed = self.dirty.clone();
        changed.retain(|slot| values.members().contains(slot) && !self.arrived.contains(slot));
        match self.differ {
            Some(differ) => (differ.keep_changed)(&mut changed, values, copies),
            None => changed.retain(|slot| {
                values.value(slot).zip(copies.value(slot)).is_some_and(|(a, b)| !values.info().look_equal(a, b))
            }),
        }
        changed
    }

    /// The system has run, and has seen the pool as it is now.
    pub fn catch_up(&mut self, values: &Pool) {
        if let (Some(differ), Some(copies)) = (self.differ, &mut self.copies) {
            self.dirty.insert_all(&self.arrived);
            (differ.update)(&self.dirty, values, copies);
            self.dirty.clear();
        }
        self.arrived.clear();
    }
}
