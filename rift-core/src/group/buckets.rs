//! The members of a keyed group, by key.

use std::collections::BTreeSet;
use std::hint::select_unpredictable;
use std::mem::{needs_drop, replace};

use hashbrown::HashMap;
use hashbrown::hash_map::EntryRef;
use smallvec::SmallVec;

use super::{Filing, Key};
use crate::base::{release_spare, release_spare_entries};
use crate::storage::Pool;
use crate::types::TypeInfo;

/// Once more than one member in this many has a new key, filing them all in order is quicker than moving each.
const REFILE_SHARE: usize = 4;
/// A tree takes over from a longer list when one slot comes or goes, since moving the list's tail would cost too much.
const MOST_IN_A_LIST: usize = 4096;
/// A list of up to this many needs no memory of its own.
const SHORT: usize = 6;
/// Up to this length, one loop that steps through a list beats a search and a call to move its tail.
const MOST_TO_STEP_THROUGH: usize = 24;
/// A group that never had more members keeps its memory, since it may well fill and drain on every tick.
const SMALL_GROUP: usize = 8192;

pub struct Buckets<K> {
    /// The key of each member.
    keys: Pool,
    /// The slots whose key has changed, come or gone since `settle`, each with the key that `buckets` has it under.
    moved: Vec<(u32, Option<K>)>,
    /// None is empty. The map's own order is never looked at.
    buckets: HashMap<K, Bucket>,
}

/// Ascending slots.
enum Bucket {
    List(SmallVec<[u32; SHORT]>),
    Tree(BTreeSet<u32>),
}

impl Default for Bucket {
    fn default() -> Self {
        Self::List(SmallVec::new())
    }
}

impl Bucket {
    #[inline]
    fn ready_to_edit(&mut self) -> &mut Self {
        if let Self::List(slots) = self
            && slots.len() > MOST_IN_A_LIST
        {
            *self = Self::Tree(slots.iter().copied().collect());
        }
        self
    }

    #[inline]
    fn insert(&mut self, slot: u32) {
        match self.ready_to_edit() {
            Self::List(slots) if slots.len() < MOST_TO_STEP_THROUGH => {
                let carried =
                    slots.iter_mut().fold(slot, |carried, other| carried.max(replace(other, carried.min(*other))));
                slots.push(carried);
            }
            Self::List(slots) => slots.insert(slots.partition_point(|&other| other < slot), slot),
            Self::Tree(slots) => _ = slots.insert(slot),
        }
    }

    /// It holds the slot. Returns whether it is now empty.
    #[inline]
    fn remove(&mut self, slot: u32) -> bool {
        match self.ready_to_edit() {
            Self::List(slots) if slots.len() < MOST_TO_STEP_THROUGH => {
                let last = slots.pop().unwrap_or_default();
                slots
                    .iter_mut()
                    .rfold(last, |next, other| replace(other, select_unpredictable(*other < slot, *other, next)));
                slots.is_empty()
            }
            Self::List(slots) => {
                slots.remove(slots.partition_point(|&other| other < slot));
                false
            }
            Self::Tree(slots) => slots.remove(&slot) && slots.is_empty(),
        }
    }
}

impl<K: Key> Buckets<K> {
    pub fn new() -> Self {
        Self { keys: Pool::new(TypeInfo::internal::<K>(), None), moved: Vec::new(), buckets: HashMap::new() }
    }

    #[inline]
    pub fn slots_at<'a>(&'a self, key: &K) -> impl Iterator<Item = u32> + use<'a, K> {
        let (list, tree) = match self.buckets.get(key) {
            Some(Bucket::List(slots)) => (&slots[..], None),
            Some(Bucket::Tree(slots)) => (&[][..], Some(slots)),
            None => (&[][..], None),
        };
        list.iter().chain(tree.into_iter().flatten()).copied()
    }

    fn move_each(&mut self) {
        for (slot, old) in self.moved.drain(..) {
            if let Some(EntryRef::Occupied(mut bucket)) = old.as_ref().map(|key| self.buckets.entry_ref(key))
                && bucket.get_mut().remove(slot)
            {
                bucket.remove();
            }
            if let Some(key) = self.keys.get::<K>(slot) {
                self.buckets.entry(key.clone()).or_default().insert(slot);
            }
        }
    }

    /// One lookup for each member, and no search within a bucket.
    fn refile_all(&mut self) {
        self.moved.clear();
        // Emptying the map at once would leak the other keys if the `Drop` of one panics.
        let mut has_kept = needs_drop::<K>();
        self.buckets.values_mut().for_each(|bucket| match bucket {
            // A list that has memory of its own is likely to need it again.
            Bucket::List(slots) if slots.spilled() && slots.capacity() <= 4 * slots.len() => {
                slots.clear();
                has_kept = true;
            }
            _ => *bucket = Bucket::default(),
        });
        if !has_kept {
            self.buckets.clear();
        }
        for slot in self.keys.members().iter() {
            let Some(key) = self.keys.get::<K>(slot) else { continue };
            if let Bucket::List(slots) = self.buckets.entry(key.clone()).or_default() {
                slots.push(slot);
            }
        }
        if has_kept {
            self.buckets.retain(|_, bucket| !matches!(bucket, Bucket::List(slots) if slots.is_empty()));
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
        if self.moved.len() * REFILE_SHARE > members.max(self.buckets.capacity() / 4) {
            self.refile_all();
        } else {
            self.move_each();
        }
        self.keys.release_if_drained();
        release_spare(&mut self.moved, members.max(SMALL_GROUP));
        if self.buckets.capacity() > SMALL_GROUP {
            release_spare_entries(&mut self.buckets);
        }
    }
}
