//! The members of a keyed group, by key.

use std::any::Any;
use std::collections::BTreeSet;
use std::sync::Arc;

use hashbrown::HashMap;
use hashbrown::hash_map::Entry;
use smallvec::SmallVec;

use super::{Key, Scan};
use crate::base::BitSet;
use crate::storage::Pool;
use crate::types::TypeInfo;

pub trait AnyIndex: Any + Send + Sync {
    /// Files these members under their present keys.
    fn file(&mut self, scan: Scan<'_>, slots: &BitSet);
    fn remove(&mut self, slot: u32);
}

/// A group's `key`, in a loop that is made for it.
pub trait KeySource<K>: Send + Sync {
    /// Calls [`Index::set_key`] for each of these members whose key may not be the filed one.
    fn file(&self, scan: Scan<'_>, slots: &BitSet, index: &mut Index<K>);
}

pub struct Index<K> {
    source: Arc<dyn KeySource<K>>,
    /// The key that each member is filed under.
    keys: Pool,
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
                if let Err(position) = slots.binary_search(&slot) {
                    slots.insert(position, slot);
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
                if let Ok(position) = slots.binary_search(&slot) {
                    slots.remove(position);
                }
                slots.is_empty()
            }
            Self::Many(slots) => slots.remove(&slot) && slots.is_empty(),
        }
    }
}

impl<K: Key> Index<K> {
    pub fn new(source: Arc<dyn KeySource<K>>) -> Self {
        Self { source, keys: Pool::new(TypeInfo::internal::<K>(), None), buckets: HashMap::new() }
    }

    /// The filed keys of all 64 slots of a word, if they lie side by side.
    #[inline(always)]
    pub fn filed_block(&self, index: usize) -> Option<&[K; 64]> {
        self.keys.block(index)
    }

    #[inline]
    pub fn set_key(&mut self, slot: u32, key: K) {
        if self.keys.get(slot) != Some(&key) {
            self.refile(slot, key);
        }
    }

    #[inline(never)]
    fn refile(&mut self, slot: u32, key: K) {
        let old = self.keys.insert(slot, key.clone());
        self.leave_bucket(slot, old);
        self.buckets.entry(key).or_insert(Bucket::Few(SmallVec::new())).insert(slot);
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
    fn file(&mut self, scan: Scan<'_>, slots: &BitSet) {
        self.source.clone().file(scan, slots, self);
    }

    fn remove(&mut self, slot: u32) {
        let old = self.keys.take(slot);
        self.leave_bucket(slot, old);
    }
}
