//! The bucket of each key.

use std::borrow::Borrow;
use std::collections::hash_map::Entry;
use std::hash::{Hash, Hasher};
use std::mem::needs_drop;

use foldhash::HashMap;

use super::Key;
use super::bucket::Bucket;
use crate::base::is_oversized;
use crate::storage::prefetch;

/// No bucket stays empty. The map's own order is never looked at.
///
/// An `Entry` saves a second lookup, but takes a copy of the key. So a key that owns memory gets one only if it is new.
pub(super) struct BucketMap<K>(HashMap<Filed<K>, Bucket>);

/// A key in the map. It is a type of its own so that it can be looked up by a [`Guess`] too.
#[derive(PartialEq, Eq, Hash)]
struct Filed<K>(K);

impl<K> Borrow<K> for Filed<K> {
    #[inline(always)]
    fn borrow(&self) -> &K {
        &self.0
    }
}

/// Has the hash of a key, but equals every entry. Looking it up gives the address of the first candidate without waiting
/// for what is there. That may be another key's entry, so it serves only to prefetch.
struct Guess<'k, K>(Option<&'k K>);

impl<K: Hash> Hash for Guess<'_, K> {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        if let Some(key) = self.0 {
            key.hash(hasher);
        }
    }
}

impl<K> PartialEq for Guess<'_, K> {
    #[inline(always)]
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<K> Eq for Guess<'_, K> {}

impl<'k, K> Borrow<Guess<'k, K>> for Filed<K> {
    #[inline(always)]
    fn borrow(&self) -> &Guess<'k, K> {
        &Guess(None)
    }
}

impl<K: Key> BucketMap<K> {
    pub fn new() -> Self {
        Self(HashMap::default())
    }

    pub fn capacity(&self) -> usize {
        self.0.capacity()
    }

    #[inline(always)]
    pub fn get(&self, key: &K) -> Option<&Bucket> {
        self.0.get(key)
    }

    #[inline(always)]
    pub fn prefetch(&self, key: &K) {
        if let Some((filed, bucket)) = self.0.get_key_value(&Guess(Some(key))) {
            // The two often lie in different cache lines.
            prefetch(std::ptr::from_ref(filed));
            prefetch(std::ptr::from_ref(bucket));
        }
    }

    /// `add` puts a slot in the bucket of the key, which is made if there is none.
    #[inline(always)]
    pub fn add(&mut self, key: &K, add: impl FnOnce(&mut Bucket)) {
        match needs_drop::<K>().then(|| self.0.get_mut(key)).flatten() {
            Some(bucket) => add(bucket),
            None => add(self.0.entry(Filed(key.clone())).or_insert(Bucket::EMPTY)),
        }
    }

    #[inline(always)]
    pub fn remove(&mut self, key: &K, slot: u32) {
        if needs_drop::<K>() {
            if self.0.get_mut(key).is_some_and(|bucket| bucket.remove(slot)) {
                self.0.remove(key);
            }
        } else if let Entry::Occupied(mut entry) = self.0.entry(Filed(key.clone()))
            && entry.get_mut().remove(slot)
        {
            entry.remove();
        }
    }

    /// Replaces all the slots by those that `fill` adds.
    #[inline(always)]
    pub fn refill(&mut self, fill: impl FnOnce(&mut Self)) {
        // Emptying the map at once would leak the other keys if the `Drop` of one panics.
        let mut has_kept = needs_drop::<K>();
        self.0.values_mut().for_each(|bucket| has_kept |= bucket.clear());
        if !has_kept {
            self.0.clear();
        }
        fill(self);
        if has_kept {
            self.0.retain(|_, bucket| !bucket.is_empty());
        }
    }

    pub fn release_spare(&mut self) {
        if is_oversized(self.0.capacity(), self.0.len(), size_of::<(K, Bucket)>()) {
            self.0.shrink_to_fit();
        }
    }
}
