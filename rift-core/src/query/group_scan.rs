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

    /// Looks up by position in word `index`, if all its 64 slots are asked for and their values lie side by side.
    #[inline(always)]
    fn block(&self, index: usize, word: u64) -> Option<impl Fn(usize) -> Q::Item<'w>> {
        let present = self.direct.as_ref()?.iter().fold(self.alive.word(index), |all, set| all & set.word(index));
        let fetch = self.fetch;
        (word & present == u64::MAX).then_some(move |offset: usize| {
            let slot = index * 64 + offset % 64;
            // SAFETY: each slot of the word is alive and in every required pool, in the row of its own number.
            unsafe { Q::get::<true>(&fetch, slot as u32, slot) }
        })
    }
}

struct Typed<Q, F>(F, PhantomData<fn() -> Q>);

impl<Q: Terms, F: for<'a> Fn(Q::Item<'a>) -> bool + Send + Sync> Predicate for Typed<Q, F> {
    fn accepts(&self, scan: Scan<'_>, slot: u32) -> bool {
        self.0(Columns::<Q>::new(scan.storage).get(slot))
    }

    fn retain(&self, scan: Scan<'_>, slots: &mut BitSet) {
        let columns = Columns::<Q>::new(scan.storage);
        slots.retain_words(|index, word| match columns.block(index, word) {
            Some(item) => (0..64).fold(0, |kept, offset| kept | u64::from(self.0(item(offset))) << offset),
            None => {
                slots_in(index, word).fold(0, |kept, slot| kept | u64::from(self.0(columns.get(slot))) << (slot % 64))
            }
        });
    }
}

impl<Q: Terms, I: Filing, F: for<'a> Fn(Q::Item<'a>) -> I::Key + Send + Sync> KeySource<I> for Typed<Q, F> {
    fn file(&self, scan: Scan<'_>, slots: &BitSet, filing: &mut I) {
        let columns = Columns::<Q>::new(scan.storage);
        for (index, word) in slots.nonzero_words() {
            let Some(item) = columns.block(index, u64::MAX) else {
                slots_in(index, word).for_each(|slot| filing.set(slot, self.0(columns.get(slot))));
                continue;
            };
            // Most writes leave the key as it is, and a whole block of plain keys can be compared at once.
            let keys = filing.filed().block::<I::Key>(index).filter(|_| word == u64::MAX && !needs_drop::<I::Key>());
            let is_unchanged = |keys: &[I::Key; 64]| {
                self.0(item(0)) == keys[0]
                    && (0..64).fold(true, |all, offset| all & (self.0(item(offset)) == keys[offset]))
            };
            if !keys.is_some_and(is_unchanged) {
                slots_in(index, word).for_each(|slot| filing.set(slot, self.0(item(slot as usize))));
            }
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
