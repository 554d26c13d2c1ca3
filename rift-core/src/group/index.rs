//! The members of a keyed group, by key.

use std::any::Any;
use std::collections::BTreeSet;

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::{Candidate, Key};

pub(super) trait AnyIndex: Any + Send + Sync {
    /// Files a member under its present key.
    fn file(&mut self, slot: u32, candidate: &Candidate<'_>);
    fn remove(&mut self, slot: u32);
    fn clear(&mut self);
}

pub(super) struct Index<K> {
    key_of: fn(&Candidate<'_>) -> K,
    keys: HashMap<u32, K>,
    /// None is empty. The map's own order is never looked at.
    buckets: HashMap<K, Bucket>,
}

/// Ascending slots. A tree takes over where moving a list's tail would cost more than the change is worth.
enum Bucket {
    Few(SmallVec<[u32; 4]>),
    Many(BTreeSet<u32>),
}

const MOST_IN_A_LIST: usize = 4096;

impl Bucket {
    fn insert(&mut self, slot: u32) {
        match self {
            Self::Few(slots) if slots.len() < MOST_IN_A_LIST => {
                if let Err(place) = slots.binary_search(&slot) {
                    slots.insert(place, slot);
                }
            }
            Self::Few(slots) => *self = Self::Many(slots.iter().copied().chain([slot]).collect()),
            Self::Many(slots) => _ = slots.insert(slot),
        }
    }

    /// Returns whether the bucket is now empty.
    fn remove(&mut self, slot: u32) -> bool {
        match self {
            Self::Few(slots) => {
                if let Ok(place) = slots.binary_search(&slot) {
                    slots.remove(place);
                }
                slots.is_empty()
            }
            Self::Many(slots) => slots.remove(&slot) && slots.is_empty(),
        }
    }
}

impl<K: Key> Index<K> {
    pub fn new(key_of: fn(&Candidate<'_>) -> K) -> Self {
        Self { key_of, keys: HashMap::new(), buckets: HashMap::new() }
    }

    #[inline]
    pub fn slots_at<'a>(&'a self, key: &K) -> impl Iterator<Item = u32> + use<'a, K> {
        let (few, many) = match self.buckets.get(key) {
            Some(Bucket::Few(slots)) => (&slots[..], None),
            Some(Bucket::Many(slots)) => (&[][..], Some(slots)),
            None => (&[][..], None),
        };
        few.iter().chain(many.into_iter().flatten()).copied()
    }
}

impl<K: Key> AnyIndex for Index<K> {
    fn file(&mut self, slot: u32, candidate: &Candidate<'_>) {
        let key = (self.key_of)(candidate);
        if self.keys.get(&slot) != Some(&key) {
            self.remove(slot);
            self.buckets.entry(key.clone()).or_insert(Bucket::Few(SmallVec::new())).insert(slot);
            self.keys.insert(slot, key);
        }
    }

    fn remove(&mut self, slot: u32) {
        if let Some(key) = self.keys.remove(&slot)
            && self.buckets.get_mut(&key).is_some_and(|bucket| bucket.remove(slot))
        {
            self.buckets.remove(&key);
        }
    }

    fn clear(&mut self) {
        self.keys.clear();
        self.buckets.clear();
    }
}
