//! The members of a keyed group, by key.

use std::hash::BuildHasher;
use std::mem::{needs_drop, replace};

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};

use super::bucket::{Bucket, BucketSlots};
use super::{Filing, Key};
use crate::base::{is_oversized, release_spare};
use crate::storage::{Pool, prefetch, with_wide_registers};
use crate::types::TypeInfo;

/// Once more than one member in this many has a new key, filing them all in order is quicker than moving each.
const REFILE_SHARE: usize = 4;
/// The buckets of so many moves are fetched side by side.
const BATCH: usize = 16;
/// A group that never had more members keeps its memory, since it may well fill and drain on every tick.
const SMALL_GROUP: usize = 8192;

pub struct Buckets<K> {
    /// The key of each member.
    keys: Pool,
    /// The slots whose key has changed, come or gone since `settle`, each with the key that `buckets` has it under.
    moved: Vec<(u32, Option<K>)>,
    /// None is empty. The map's own order is never looked at.
    buckets: HashTable<(K, Bucket)>,
    hasher: DefaultHashBuilder,
}

impl<K: Key> Buckets<K> {
    pub fn new() -> Self {
        let keys = Pool::new(TypeInfo::internal::<K>(), None);
        Self { keys, moved: Vec::new(), buckets: HashTable::new(), hasher: DefaultHashBuilder::default() }
    }

    #[inline(always)]
    pub fn slots_at(&self, key: &K) -> BucketSlots<'_> {
        match self.buckets.find(self.hasher.hash_one(key), |(filed, _)| filed == key) {
            Some((_, bucket)) => bucket.slots(),
            None => BucketSlots::default(),
        }
    }

    /// The bucket of a key, which is made if there is none.
    #[inline(always)]
    fn bucket_for<'b>(
        buckets: &'b mut HashTable<(K, Bucket)>,
        hasher: &DefaultHashBuilder,
        hash: u64,
        key: &K,
    ) -> &'b mut Bucket {
        match buckets.entry(hash, |(filed, _)| filed == key, |(filed, _)| hasher.hash_one(filed)) {
            Entry::Occupied(entry) => &mut entry.into_mut().1,
            Entry::Vacant(vacancy) => &mut vacancy.insert((key.clone(), Bucket::EMPTY)).into_mut().1,
        }
    }

    #[inline(always)]
    fn move_each(&mut self) {
        let Self { keys, moved, buckets, hasher } = self;
        for batch in moved.chunks(BATCH) {
            let mut hashes = [[0; 2]; BATCH];
            for ((slot, old), hashes) in batch.iter().zip(&mut hashes) {
                for (key, hash) in [old.as_ref(), keys.get::<K>(*slot)].into_iter().zip(hashes) {
                    let Some(key) = key else { continue };
                    *hash = hasher.hash_one(key);
                    // Taking the first candidate finds the address without waiting for what is there.
                    buckets.find(*hash, |_| true).inspect(|&entry| prefetch(std::ptr::from_ref(entry)));
                }
            }
            for ((slot, old), [old_hash, hash]) in batch.iter().zip(hashes) {
                if let Some(old) = old
                    && let Ok(mut entry) = buckets.find_entry(old_hash, |(filed, _)| filed == old)
                    && entry.get_mut().1.remove(*slot)
                {
                    entry.remove();
                }
                if let Some(key) = keys.get::<K>(*slot) {
                    Self::bucket_for(buckets, hasher, hash, key).insert(*slot);
                }
            }
        }
        moved.clear();
    }

    /// One lookup for each member, and no search within a bucket.
    #[inline(always)]
    fn refile_all(&mut self) {
        let Self { keys, moved, buckets, hasher } = self;
        moved.clear();
        // Emptying the map at once would leak the other keys if the `Drop` of one panics.
        let mut has_kept = needs_drop::<K>();
        buckets.iter_mut().for_each(|(_, bucket)| has_kept |= bucket.clear());
        if !has_kept {
            buckets.clear();
        }
        for slot in keys.members().iter() {
            let Some(key) = keys.get::<K>(slot) else { continue };
            Self::bucket_for(buckets, hasher, hasher.hash_one(key), key).push(slot);
        }
        if has_kept {
            buckets.retain(|(_, bucket)| !bucket.is_empty());
        }
    }
}

impl<K: Key> Filing for Buckets<K> {
    type Key = K;

    #[inline(always)]
    fn filed(&self) -> &Pool {
        &self.keys
    }

    #[inline(always)]
    fn set(&mut self, slot: u32, key: K) {
        match self.keys.get_mut::<K>(slot) {
            Some(filed) if *filed == key => {}
            Some(filed) => self.moved.push((slot, Some(replace(filed, key)))),
            None => self.moved.push((slot, self.keys.insert(slot, key))),
        }
    }

    fn remove(&mut self, slot: u32) {
        self.moved.push((slot, self.keys.take(slot)));
    }

    fn settle(&mut self) {
        let members = self.keys.members().len();
        let has_many_moved = self.moved.len() * REFILE_SHARE > members.max(self.buckets.capacity() / 4);
        with_wide_registers(
            #[inline(always)]
            || if has_many_moved { self.refile_all() } else { self.move_each() },
        );
        self.keys.release_if_drained();
        release_spare(&mut self.moved, members.max(SMALL_GROUP));
        let room = self.buckets.capacity();
        if room > SMALL_GROUP && is_oversized(room, self.buckets.len(), size_of::<(K, Bucket)>()) {
            self.buckets.shrink_to_fit(|(key, _)| self.hasher.hash_one(key));
        }
    }
}
