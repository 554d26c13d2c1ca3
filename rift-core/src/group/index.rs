//! The members of a keyed group, by key.

use std::any::Any;
use std::collections::BTreeSet;

use hashbrown::HashMap;
use hashbrown::hash_map::Entry;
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
    /// Each member's key, in pages of 64 slots, so that a refresh in entity order reads them in order.
    keys: Vec<Option<Box<[Option<K>; 64]>>>,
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
        Self { key_of, keys: Vec::new(), buckets: HashMap::new() }
    }

    fn leave_bucket(&mut self, slot: u32, key: Option<K>) {
        if let Some(Entry::Occupied(mut bucket)) = key.map(|key| self.buckets.entry(key))
            && bucket.get_mut().remove(slot)
        {
            bucket.remove();
        }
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
        let page = slot as usize / 64;
        if self.keys.len() <= page {
            self.keys.resize_with(page + 1, || None);
        }
        let filed = &mut self.keys[page].get_or_insert_with(|| Box::new([const { None }; 64]))[slot as usize % 64];
        if filed.as_ref() != Some(&key) {
            let old = filed.replace(key.clone());
            self.leave_bucket(slot, old);
            self.buckets.entry(key).or_insert(Bucket::Few(SmallVec::new())).insert(slot);
        }
    }

    fn remove(&mut self, slot: u32) {
        let page = self.keys.get_mut(slot as usize / 64).and_then(Option::as_mut);
        let old = page.and_then(|page| page[slot as usize % 64].take());
        self.leave_bucket(slot, old);
    }

    fn clear(&mut self) {
        self.keys.clear();
        self.buckets.clear();
    }
}
