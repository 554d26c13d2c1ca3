//! A group's `where`, `key` and `position`, in loops that are made for its terms.

use std::marker::PhantomData;
use std::mem::needs_drop;
use std::sync::Arc;

use smallvec::SmallVec;

use super::Terms;
use super::terms::{Column, Need, Source};
use crate::base::{BitSet, slots_in};
use crate::group::{Buckets, Filing, Filter, Index, Key, KeySource, Predicate, Scan};
use crate::space::{Coordinates, Space};
use crate::storage::{Entities, Storage};

/// From this many slots in a word, mispredicted branches cost more than a second look at some.
const MANY: u32 = 8;

/// The columns of `Q` for one look at some candidates.
struct Columns<'w, Q: Terms> {
    fetch: Q::Fetch,
    alive: &'w BitSet,
    /// The members of the required pools, if each of those is direct.
    direct: Option<SmallVec<[&'w BitSet; 4]>>,
}

struct Finder<'w> {
    storage: &'w Storage,
    direct: Option<SmallVec<[&'w BitSet; 4]>>,
}

// SAFETY: pools are found by the type needed, and `Columns::new` refuses terms that write.
unsafe impl Source for Finder<'_> {
    #[cfg_attr(debug_assertions, inline)]
    fn column(&mut self, need: Need) -> Column {
        let pool = self.storage.find_type(need.id).map(|id| self.storage.pool(id));
        match (pool.filter(|pool| pool.is_direct()), &mut self.direct) {
            _ if !need.required => {}
            (Some(pool), Some(direct)) => direct.push(pool.members()),
            _ => self.direct = None,
        }
        pool.map_or(Column::empty(), |pool| Column::new(pool, pool.members()))
    }

    fn entities(&self) -> &Entities {
        &self.storage.entities
    }
}

impl<'w, Q: Terms> Columns<'w, Q> {
    #[inline]
    fn new(storage: &'w Storage) -> Self {
        assert!(!Q::WRITES);
        let mut finder = Finder { storage, direct: Some(SmallVec::new()) };
        Self { fetch: Q::fetch(&mut finder), alive: storage.entities.alive(), direct: finder.direct }
    }

    #[inline(always)]
    fn get(&self, slot: u32) -> Q::Item<'w> {
        // SAFETY: the storage is borrowed for `'w`, nothing is written, and the slot is as checked here.
        unsafe {
            assert!(
                self.alive.contains(slot) && Q::contains(&self.fetch, slot),
                "a candidate has every required component"
            );
            Q::get::<false>(&self.fetch, slot, 0)
        }
    }

    /// Looks up the slots of word `index`, if all 64 have their values side by side.
    #[inline(always)]
    fn block(&self, index: usize) -> Option<impl Fn(u32) -> Q::Item<'w>> {
        let present = self.direct.as_ref()?.iter().fold(self.alive.word(index), |all, set| all & set.word(index));
        let fetch = self.fetch;
        (present == u64::MAX).then_some(move |slot: u32| {
            let slot = index * 64 + slot as usize % 64;
            // SAFETY: each slot of the word is alive and in every required pool, in the row of its own number.
            unsafe { Q::get::<true>(&fetch, slot as u32, slot) }
        })
    }
}

/// The bits of those slots of one word that pass `test`. It takes no branch on the answers, which may be coin tosses.
#[inline(always)]
fn bits_where(slots: impl Iterator<Item = u32>, test: impl Fn(u32) -> bool) -> u64 {
    slots.fold(0, |bits, slot| bits | u64::from(test(slot)) << (slot % 64))
}

struct Typed<Q, F>(F, PhantomData<fn() -> Q>);

impl<Q: Terms, F: for<'a> Fn(Q::Item<'a>) -> bool + Send + Sync> Predicate for Typed<Q, F> {
    fn accepts(&self, scan: Scan<'_>, slot: u32) -> bool {
        self.0(Columns::<Q>::new(scan.storage).get(slot))
    }

    fn retain(&self, scan: Scan<'_>, slots: &mut BitSet) {
        let columns = Columns::<Q>::new(scan.storage);
        slots.retain_words(|index, word| match columns.block(index) {
            Some(item) if word == u64::MAX => bits_where(0..64, |slot| self.0(item(slot))),
            Some(item) => bits_where(slots_in(index, word), |slot| self.0(item(slot))),
            None => bits_where(slots_in(index, word), |slot| self.0(columns.get(slot))),
        });
    }
}

impl<Q: Terms, I: Filing, F: for<'a> Fn(Q::Item<'a>) -> I::Key + Send + Sync> KeySource<I> for Typed<Q, F> {
    fn file(&self, scan: Scan<'_>, slots: &BitSet, filing: &mut I) {
        let columns = Columns::<Q>::new(scan.storage);
        for (index, word) in slots.nonzero_words() {
            let Some(item) = columns.block(index) else {
                slots_in(index, word).for_each(|slot| filing.set(slot, self.0(columns.get(slot))));
                continue;
            };
            let (filed, mut due) = (filing.filed(), word);
            // Most writes leave the key as it is. Plain keys are cheap to make twice, so those that differ are found first.
            if !needs_drop::<I::Key>() && word.count_ones() >= MANY {
                due = match filed.block::<I::Key>(index).filter(|_| word == u64::MAX) {
                    Some(keys) => {
                        let is_filed = |offset: u32| self.0(item(offset)) == keys[offset as usize % 64];
                        let all_are = is_filed(0) && (0..64).fold(true, |all, offset| all & is_filed(offset));
                        if all_are { 0 } else { !bits_where(0..64, is_filed) }
                    }
                    None => bits_where(slots_in(index, word), |slot| filed.get(slot) != Some(&self.0(item(slot)))),
                };
            }
            slots_in(index, due).for_each(|slot| filing.set(slot, self.0(item(slot))));
        }
    }
}

impl Filter {
    /// `Q` binds the filter's own terms, so the group follows all that `predicate` can read.
    #[doc(hidden)]
    pub fn __where<Q: Terms + 'static>(
        self,
        predicate: impl for<'a> Fn(Q::Item<'a>) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.with_predicate(Typed::<Q, _>(predicate, PhantomData))
    }

    #[doc(hidden)]
    pub fn __keyed_by<Q: Terms + 'static, K: Key>(
        self,
        key: impl for<'a> Fn(Q::Item<'a>) -> K + Send + Sync + 'static,
    ) -> Self {
        self.filed_in(Buckets::new, Arc::new(Typed::<Q, _>(key, PhantomData)))
    }

    #[doc(hidden)]
    pub fn __positioned_by<Q: Terms + 'static, P: Coordinates>(
        self,
        position: impl for<'a> Fn(Q::Item<'a>) -> P + Send + Sync + 'static,
    ) -> Self {
        self.filed_in(Space::new, Arc::new(Typed::<Q, _>(position, PhantomData)))
    }

    fn filed_in<F: Filing>(self, new: fn() -> F, source: Arc<dyn KeySource<F>>) -> Self {
        self.with_index(move || Box::new(Index { source: source.clone(), filing: new() }))
    }
}
