//! The members of a keyed group, by key.

use std::mem::replace;

use super::bucket::BucketSlots;
use super::bucket_map::BucketMap;
use super::{Filing, Key};
use crate::base::release_spare;
use crate::storage::{Pool, with_wide_registers};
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
    buckets: BucketMap<K>,
}

impl<K: Key> Buckets<K> {
    pub fn new() -> Self {
        let keys = Pool::new(TypeInfo::internal::<K>(), None);
        Self { keys, moved: Vec::new(), buckets: BucketMap::new() }
    }

    #[inline(always)]
    pub fn slots_at(&self, key: &K) -> BucketSlots<'_> {
        match self.buckets.get(key) {
            Some(bucket) => bucket.slots(),
            None => BucketSlots::default(),
        }
    }

    #[inline(always)]
    fn move_each(&mut self) {
        let Self { keys, moved, buckets } = self;
        for batch in moved.chunks(BATCH) {
            for (slot, old) in batch {
                for key in [old.as_ref(), keys.get::<K>(*slot)].into_iter().flatten() {
                    buckets.prefetch(key);
                }
            }
            for (slot, old) in batch {
                if let Some(old) = old {
                    buckets.remove(old, *slot);
                }
                if let Some(key) = keys.get::<K>(*slot) {
                    buckets.add(
                        key,
                        #[inline(always)]
                        |bucket| bucket.insert(*slot),
                    );
                }
            }
        }
        moved.clear();
    }

    /// One lookup for each member, and no search within a bucket.
    #[inline(always)]
    fn refile_all(&mut self) {
        let Self { keys, moved, buckets } = self;
        moved.clear();
        buckets.refill(
            #[inline(always)]
            |buckets| {
                for slot in keys.members().iter() {
                    let Some(key) = keys.get::<K>(slot) else { continue };
                    buckets.add(
                        key,
                        #[inline(always)]
                        |bucket| bucket.push(slot),
                    );
                }
            },
        );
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
        if self.buckets.capacity() > SMALL_GROUP {
            self.buckets.release_spare();
        }
    }
}
