//! `World::query` and `World::query_mut`.

use std::marker::PhantomData;

use smallvec::SmallVec;

use super::terms::{Column, Need, Query, ReadQuery, Source};
use super::walk::{Route, walk};
use crate::base::without_paths;
use crate::change::AllMarks;
use crate::selection::{Matches, Presence, Selection};
use crate::storage::{Entities, Pool, PoolId, PoolList, Storage};
use crate::types::{Excludable, Readable};
use crate::world::World;

impl World {
    /// Iterates the entities that have the components of `Q`, in entity order.
    pub fn query<Q: ReadQuery>(&self) -> QueryIter<'_, Q> {
        assert!(!Q::WRITES);
        // SAFETY: `Q` only reads, as just checked.
        unsafe { QueryIter::new(&self.data().storage, None) }
    }

    /// Like [`query`](Self::query), with `&mut T` allowed.
    ///
    /// # Panics
    ///
    /// If `Q` writes a component and also names it a second time.
    #[track_caller]
    pub fn query_mut<Q: Query>(&mut self) -> QueryIter<'_, Q> {
        let (data, tracking) = self.parts_mut();
        // SAFETY: the world stays borrowed mutably for as long as the query lives.
        unsafe { QueryIter::new(&data.storage, Some(&mut tracking.changes.marks)) }
    }
}

/// The iterator of [`World::query`] and [`World::query_mut`].
///
/// ```
/// use rift::prelude::*;
///
/// #[derive(Component)] struct Fish;
/// #[derive(Component)] struct Dead;
///
/// let mut world = World::new();
/// let living = world.spawn(Fish);
/// world.spawn((Fish, Dead));
/// assert!(world.query::<Entity>().with::<Fish>().without::<Dead>().eq([living]));
/// ```
#[must_use = "a query does nothing until it is iterated"]
pub struct QueryIter<'w, Q: Query> {
    fetch: Q::Fetch,
    cursor: Cursor<'w>,
    items: PhantomData<fn() -> Q>,
}

// SAFETY: the pointers of `fetch` stand for a borrow of components, which are `Send + Sync`.
unsafe impl<Q: Query> Send for QueryIter<'_, Q> {}

/// The part of a query that does not depend on its types.
struct Cursor<'w> {
    storage: &'w Storage,
    selection: Selection,
    /// Made at the first step, because `with::<Inactive>()` may still follow the query.
    matches: Option<Matches<'w>>,
    needs: SmallVec<[Need; 4]>,
    /// The pool of the last required term.
    last_pool: Option<&'w Pool>,
    direct: bool,
    unordered: bool,
    /// The written pools that something follows.
    followed: PoolList,
    marks: Option<&'w mut AllMarks>,
    /// The word after the one that `bits` are the rest of.
    next_index: usize,
    bits: u64,
}

// SAFETY: pools are found by the type needed, and `QueryIter::new` refuses a written type that is named twice.
unsafe impl Source for Cursor<'_> {
    fn column(&mut self, need: Need) -> Column {
        self.needs.push(need);
        let id = self.storage.find_type(need.id);
        let pool = id.map(|id| self.storage.pool(id));
        self.selection.add(id, if need.required { Presence::Required } else { Presence::Optional });
        if need.required {
            self.direct &= pool.is_none_or(Pool::is_direct);
            self.last_pool = pool;
        }
        self.followed.extend(id.filter(|&id| need.write && self.storage.pool(id).observers().follow_values()));
        pool.map_or(Column::empty(), |pool| Column::new(pool, pool.members()))
    }

    fn entities(&self) -> &Entities {
        &self.storage.entities
    }
}

impl<'w> Cursor<'w> {
    #[track_caller]
    fn refuse_aliasing(&self) {
        for (index, need) in self.needs.iter().enumerate() {
            if self.needs[..index].iter().any(|earlier| earlier.id == need.id && (earlier.write || need.write)) {
                panic!("a query writes `{}` and names it a second time; keep the `&mut`", without_paths((need.name)()));
            }
        }
    }

    fn narrow(&mut self, pool: Option<PoolId>, presence: Presence) {
        self.selection.add(pool, presence);
        if let Some(matches) = &mut self.matches {
            *matches = self.selection.matches(self.storage);
            self.bits &= matches.word(self.next_index.saturating_sub(1));
        }
    }

    fn next_word(&mut self) -> Option<()> {
        let matches = self.matches.get_or_insert_with(|| self.selection.matches(self.storage));
        let (index, bits) = matches.next_word(self.next_index)?;
        (self.next_index, self.bits) = (index + 1, bits);
        Some(())
    }

    #[inline]
    fn next_slot(&mut self) -> Option<u32> {
        if self.bits == 0 {
            self.next_word()?;
        }
        let slot = (self.next_index as u32 - 1) * 64 + self.bits.trailing_zeros();
        self.bits &= self.bits - 1;
        Some(slot)
    }

    fn note_write(&mut self, slot: u32) {
        if let Some(marks) = &mut self.marks {
            self.followed.iter().for_each(|&pool| marks.of(pool).written.mark(slot));
        }
    }

    /// The owners of the one pool that the query walks, if it may go in their order.
    fn owners_in_any_order(&self, matches: &Matches<'_>) -> Option<&'w [u32]> {
        self.last_pool.filter(|_| self.unordered && matches.set_count() == 1)?.owners()
    }
}

impl<'w, Q: Query> QueryIter<'w, Q> {
    /// # Safety
    ///
    /// If `Q` writes, nothing else reaches the storage for `'w`.
    #[track_caller]
    unsafe fn new(storage: &'w Storage, marks: Option<&'w mut AllMarks>) -> Self {
        let mut cursor = Cursor {
            storage,
            selection: Selection::default(),
            matches: None,
            needs: SmallVec::new(),
            last_pool: None,
            direct: true,
            unordered: false,
            followed: PoolList::new(),
            marks,
            next_index: 0,
            bits: 0,
        };
        let fetch = Q::fetch(&mut cursor);
        if Q::WRITES {
            cursor.refuse_aliasing();
        }
        Self { fetch, cursor, items: PhantomData }
    }

    /// Keeps only the entities that have `T`.
    pub fn with<T: Readable>(mut self) -> Self {
        self.cursor.narrow(self.cursor.storage.find::<T>(), Presence::Required);
        self
    }

    /// Keeps only the entities that lack the component `T`, or have no target of the relation `T`.
    pub fn without<T: Excludable>(mut self) -> Self {
        self.cursor.narrow(self.cursor.storage.find_type(T::__pool_type_id()), Presence::Excluded);
        self
    }

    /// Gives up entity order, and with it the promise of determinism, where another order is faster.
    pub fn unordered(mut self) -> Self {
        self.cursor.unordered = true;
        self
    }
}

impl<'w, Q: Query> Iterator for QueryIter<'w, Q> {
    type Item = Q::Item<'w>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let slot = self.cursor.next_slot()?;
        if Q::WRITES && !self.cursor.followed.is_empty() {
            self.cursor.note_write(slot);
        }
        // SAFETY: the slot matches and is yielded once, and the world stays borrowed for `'w`.
        Some(unsafe { Q::get::<false>(&self.fetch, slot, 0) })
    }

    #[inline]
    fn for_each<F: FnMut(Self::Item)>(mut self, mut visit: F) {
        if self.cursor.matches.is_some() {
            return self.fold((), |(), item| visit(item));
        }
        let matches = self.cursor.selection.matches(self.cursor.storage);
        if let Some(marks) = &mut self.cursor.marks {
            self.cursor.followed.iter().for_each(|&pool| matches.add_to(&mut marks.of(pool).written));
        }
        let route = match self.cursor.owners_in_any_order(&matches) {
            Some(owners) => Route::Rows { len: owners.len(), owners: Some(owners) },
            None => Route::Masks { matches: &matches, direct: self.cursor.direct },
        };
        // SAFETY: the route is of the pools of `fetch`, each entity is visited once, and none has been yielded before.
        unsafe {
            walk::<Q>(route, route.span(), &self.fetch, &mut move |_, item| visit(item));
        }
    }

    fn count(mut self) -> usize {
        if self.cursor.matches.is_some() {
            return std::iter::from_fn(|| self.cursor.next_slot()).count();
        }
        self.cursor.selection.matches(self.cursor.storage).count()
    }
}

impl<Q: Query> std::iter::FusedIterator for QueryIter<'_, Q> {}
