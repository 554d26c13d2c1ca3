//! The types that a query is written in.

use std::any::{TypeId, type_name};
use std::num::NonZeroU32;

use super::join::{At, JoinFetch};
use super::planned::unplanned;
use crate::base::{BitSet, EMPTY, Entity, EntityId};
use crate::storage::{Entities, LazyGeneration, Pool};
use crate::system::JoinKind;
use crate::types::Readable;
use crate::world::Component;

/// What one term asks of a pool.
#[derive(Clone, Copy)]
pub struct Need {
    pub id: TypeId,
    pub name: fn() -> &'static str,
    pub write: bool,
    pub required: bool,
}

impl Need {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn of<T: 'static>(write: bool, required: bool) -> Self {
        Self { id: TypeId::of::<T>(), name: type_name::<T>, write, required }
    }
}

/// A pool, taken apart so that a loop keeps it in registers.
#[derive(Clone, Copy)]
pub struct Column {
    values: *mut u8,
    /// Null for a direct pool.
    rows: *const u32,
    words: *const u64,
    word_count: usize,
}

impl Column {
    /// `visible` must be a subset of the pool's members.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn new(pool: &Pool, visible: &BitSet) -> Self {
        let ((values, rows), words) = (pool.raw_parts(), visible.words());
        Self { values, rows, words: words.as_ptr(), word_count: words.len() }
    }

    pub(super) fn empty() -> Self {
        Self { values: std::ptr::null_mut(), rows: std::ptr::null(), words: EMPTY.words().as_ptr(), word_count: 0 }
    }

    /// # Safety
    ///
    /// The pool is still borrowed.
    #[inline(always)]
    pub(super) unsafe fn contains(&self, slot: u32) -> bool {
        let index = slot as usize / 64;
        // SAFETY: the index is in bounds, as just checked.
        let word = if index < self.word_count { unsafe { *self.words.add(index) } } else { 0 };
        word & 1 << (slot % 64) != 0
    }

    /// # Safety
    ///
    /// The pool is still borrowed, contains `slot`, and holds values of `size` bytes.
    #[inline(always)]
    pub(super) unsafe fn address(&self, slot: u32, size: usize) -> *mut u8 {
        // SAFETY: a member has an entry in the index, and its row lies within the values.
        unsafe {
            let row = if self.rows.is_null() { slot } else { *self.rows.add(slot as usize) };
            self.values.add(row as usize * size)
        }
    }

    /// # Safety
    ///
    /// The pool holds `T`, is still borrowed and contains `slot`. If `AT_ROW`, that slot's value lies in `row`.
    #[inline(always)]
    unsafe fn value<T, const AT_ROW: bool>(&self, slot: u32, row: usize) -> *mut T {
        // SAFETY: a member has an entry in the index, and its row lies within the values, which are not at null.
        unsafe {
            // A debug build would make a call of `size_of` and of `is_null`, for each entity.
            let row = if const { AT_ROW || size_of::<T>() == 0 } {
                row
            } else if self.rows as usize == 0 {
                slot as usize
            } else {
                *self.rows.add(slot as usize) as usize
            };
            let value = (self.values as *mut T).add(row);
            #[cfg(not(debug_assertions))]
            std::hint::assert_unchecked(!value.is_null());
            value
        }
    }
}

/// Gives the terms of a query their pools, in order.
///
/// # Safety
///
/// Each column is of the type needed. One that is written is given to no other term that may see the same entity at once.
pub unsafe trait Source {
    fn column(&mut self, need: Need) -> Column;
    fn entities(&self) -> &Entities;

    /// Only a system's plan has joins.
    fn join<Q: Terms>(&mut self, _: &[JoinKind]) -> JoinFetch<Q::Fetch> {
        unplanned()
    }

    /// Checks that the terms may bind the data of their join's pair.
    fn pair(&mut self, _: Need) {
        unplanned()
    }
}

/// Keeps other crates from implementing a trait whose implementations soundness rests on.
pub trait Sealed {}

impl<T> Sealed for &T {}
impl<T> Sealed for &mut T {}
impl<T> Sealed for Option<T> {}
impl Sealed for Entity {}
impl Sealed for EntityId {}

/// The shape of a query. It asks nothing of the component types, so that a missing derive is reported once, where a
/// system declares them.
pub trait Terms: Sealed {
    /// What the query yields for each entity.
    type Item<'a>;
    #[doc(hidden)]
    type Fetch: Copy;
    /// The same query with nothing mutable.
    #[doc(hidden)]
    type Shared: Terms<Fetch = Self::Fetch>;
    #[doc(hidden)]
    const WRITES: bool;
    /// Whether it holds a `R -> (…)`, so that [`accepts`](Self::accepts) must be asked.
    #[doc(hidden)]
    const FILTERS: bool = false;
    /// Whether it binds the data of a pair.
    #[doc(hidden)]
    const BINDS_PAIR: bool = false;

    /// Tells its joins whose turn it is, and its pair's term where the data lies.
    #[doc(hidden)]
    #[inline(always)]
    fn aim(_: &mut Self::Fetch, _: At) {}

    /// Whether the targets of its joins match.
    ///
    /// # Safety
    ///
    /// The pools are still borrowed, and the slot has every required component.
    #[doc(hidden)]
    #[inline(always)]
    unsafe fn accepts(_: &Self::Fetch, _: u32) -> bool {
        true
    }

    #[doc(hidden)]
    fn fetch(source: &mut impl Source) -> Self::Fetch;

    /// Whether the slot has every required component.
    ///
    /// # Safety
    ///
    /// The pools are still borrowed.
    #[doc(hidden)]
    unsafe fn contains(fetch: &Self::Fetch, slot: u32) -> bool;

    /// # Safety
    ///
    /// The pools stay borrowed for `'a`. The slot is alive and has every required component, in `row` if `AT_ROW`, and
    /// is accepted. No other reference to a component that it writes is in use.
    #[doc(hidden)]
    unsafe fn get<'a, const AT_ROW: bool>(fetch: &Self::Fetch, slot: u32, row: usize) -> Self::Item<'a>;

    /// Calls `work` with the item. Each `&mut` goes through a parameter of its own, which tells the optimiser that nothing
    /// else points there. It learns no such thing of one inside a tuple, and so would update a vector field by field.
    #[doc(hidden)]
    #[inline(always)]
    fn lend<'a>(item: Self::Item<'a>, work: impl FnOnce(Self::Item<'a>)) {
        work(item);
    }
}

/// `&T`, `&mut T`, an `Option` of either, [`Entity`], [`EntityId`], or a tuple of those.
///
/// ```
/// use rift::prelude::*;
///
/// #[derive(Component)] struct Health(i32);
/// #[derive(Component)] struct Armour(i32);
///
/// let mut world = World::new();
/// world.spawn(Health(10));
/// world.spawn((Health(10), Armour(3)));
/// for (health, armour) in world.query_mut::<(&mut Health, Option<&Armour>)>() {
///     health.0 -= 5 - armour.map_or(0, |armour| armour.0);
/// }
/// assert!(world.query::<&Health>().map(|health| health.0).eq([5, 8]));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a query",
    label = "expected `&T`, `&mut T`, an `Option` of either, `Entity`, `EntityId`, or a tuple of those"
)]
pub trait Query: Terms {}

/// A [`Query`] without `&mut`.
///
/// ```
/// use rift::prelude::*;
///
/// #[derive(Component)] struct Wolf;
///
/// fn count<Q: rift::ReadQuery>(world: &World) -> usize {
///     world.query::<Q>().count()
/// }
///
/// let mut world = World::new();
/// world.spawn(Wolf);
/// world.spawn(());
/// assert_eq!((count::<&Wolf>(&world), count::<Entity>(&world)), (1, 2));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a read-only query",
    label = "expected `&T`, `Option<&T>`, `Entity`, `EntityId`, or a tuple of those",
    note = "to write components, call `query_mut`"
)]
pub trait ReadQuery: Query {}

macro_rules! reference_terms {
    ($write:literal $($mut:tt)?) => {
        impl<'q, T: 'static> Terms for &'q $($mut)? T {
            type Item<'a> = &'a $($mut)? T;
            type Fetch = Column;
            type Shared = &'q T;
            const WRITES: bool = $write;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn fetch(source: &mut impl Source) -> Column {
                source.column(Need::of::<T>($write, true))
            }

            #[inline(always)]
            unsafe fn contains(column: &Column, slot: u32) -> bool {
                // SAFETY: the caller's promise is the same.
                unsafe { column.contains(slot) }
            }

            #[inline(always)]
            unsafe fn get<'a, const AT_ROW: bool>(column: &Column, slot: u32, row: usize) -> Self::Item<'a> {
                // SAFETY: the source gave a pool of `T`, and the caller vouches for the slot and the borrow.
                unsafe { &$($mut)? *column.value::<T, AT_ROW>(slot, row) }
            }

            // Not `always`: that would inline it before the optimiser has seen what `work` does with the item.
            $(#[inline]
            fn lend<'a>(item: Self::Item<'a>, work: impl FnOnce(Self::Item<'a>)) {
                let item: &'a $mut T = item;
                work(item);
            })?
        }

        impl<'q, T: 'static> Terms for Option<&'q $($mut)? T> {
            type Item<'a> = Option<&'a $($mut)? T>;
            type Fetch = Column;
            type Shared = Option<&'q T>;
            const WRITES: bool = $write;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn fetch(source: &mut impl Source) -> Column {
                source.column(Need::of::<T>($write, false))
            }

            #[inline(always)]
            unsafe fn contains(_: &Column, _: u32) -> bool {
                true
            }

            #[inline(always)]
            unsafe fn get<'a, const AT_ROW: bool>(column: &Column, slot: u32, _: usize) -> Self::Item<'a> {
                // SAFETY: the source gave a pool of `T`, it contains the slot, and the caller vouches for the borrow.
                unsafe { if column.contains(slot) { Some(&$($mut)? *column.value::<T, false>(slot, 0)) } else { None } }
            }
        }
    };
}
reference_terms!(false);
reference_terms!(true mut);

impl<T: Readable> Query for &T {}
impl<T: Readable> ReadQuery for &T {}
impl<T: Readable> Query for Option<&T> {}
impl<T: Readable> ReadQuery for Option<&T> {}
impl<T: Component> Query for &mut T {}
impl<T: Component> Query for Option<&mut T> {}

macro_rules! identity_terms {
    ($identity:ty, $fetch:ty, |$entities:ident| $tables:expr, |$table:ident, $slot:ident, $at_row:ident| $get:expr) => {
        impl Terms for $identity {
            type Item<'a> = Self;
            type Fetch = $fetch;
            type Shared = Self;
            const WRITES: bool = false;

            #[inline(always)]
            fn fetch(source: &mut impl Source) -> Self::Fetch {
                let $entities = source.entities();
                $tables
            }

            #[inline(always)]
            unsafe fn contains(_: &Self::Fetch, _: u32) -> bool {
                true
            }

            #[inline(always)]
            unsafe fn get<'a, const $at_row: bool>($table: &Self::Fetch, $slot: u32, _: usize) -> Self::Item<'a> {
                // SAFETY: each table has an entry for every living slot.
                unsafe { $get }
            }
        }

        impl Query for $identity {}
        impl ReadQuery for $identity {}
    };
}
identity_terms!(
    Entity,
    (*const NonZeroU32, *const u8),
    |entities| entities.raw_generations(),
    |tables, slot, AT_ROW| {
        let generation = LazyGeneration { full: &*tables.0.add(slot as usize), short: &*tables.1.add(slot as usize) };
        Entity { slot, generation: if AT_ROW { *generation.full } else { generation.get() } }
    }
);
identity_terms!(EntityId, *const EntityId, |entities| entities.ids().as_ptr(), |ids, slot, AT_ROW| *ids
    .add(slot as usize));

#[cfg(not(debug_assertions))]
macro_rules! lend_each {
    ($work:expr;) => { $work };
    ($work:expr; $term:ident $($rest:ident)*) => {
        $term::lend($term, #[inline(always)] move |$term| lend_each!($work; $($rest)*))
    };
}

macro_rules! tuple_terms {
    ($($term:ident $index:tt)*) => {
        #[allow(clippy::unused_unit, unused_unsafe, reason = "for the empty tuple")]
        impl<$($term: Terms),*> Terms for ($($term,)*) {
            type Item<'a> = ($($term::Item<'a>,)*);
            type Fetch = ($($term::Fetch,)*);
            type Shared = ($($term::Shared,)*);
            const WRITES: bool = false $(|| $term::WRITES)*;
            const FILTERS: bool = false $(|| $term::FILTERS)*;
            const BINDS_PAIR: bool = false $(|| $term::BINDS_PAIR)*;

            #[inline(always)]
            fn aim(_fetch: &mut Self::Fetch, _at: At) {
                $($term::aim(&mut _fetch.$index, _at);)*
            }

            #[inline(always)]
            unsafe fn accepts(_fetch: &Self::Fetch, _slot: u32) -> bool {
                // SAFETY: the caller's promise covers each term.
                unsafe { true $(&& $term::accepts(&_fetch.$index, _slot))* }
            }

            #[inline(always)]
            fn fetch(_source: &mut impl Source) -> Self::Fetch {
                ($($term::fetch(_source),)*)
            }

            #[inline(always)]
            unsafe fn contains(_fetch: &Self::Fetch, _slot: u32) -> bool {
                // SAFETY: the caller's promise covers each term.
                unsafe { true $(&& $term::contains(&_fetch.$index, _slot))* }
            }

            #[inline(always)]
            unsafe fn get<'a, const AT_ROW: bool>(_fetch: &Self::Fetch, _slot: u32, _row: usize) -> Self::Item<'a> {
                // SAFETY: the caller's promise covers each term, and the source keeps the terms apart.
                unsafe { ($($term::get::<AT_ROW>(&_fetch.$index, _slot, _row),)*) }
            }

            // Only an optimised build calls it, and its nested closures take long to check.
            #[cfg(not(debug_assertions))]
            #[inline(always)]
            #[allow(non_snake_case, reason = "each item is named after its type")]
            fn lend<'a>(($($term,)*): Self::Item<'a>, work: impl FnOnce(Self::Item<'a>)) {
                lend_each!(work(($($term,)*)); $($term)*);
            }
        }

        impl<$($term),*> Sealed for ($($term,)*) {}
        impl<$($term: Query),*> Query for ($($term,)*) {}
        impl<$($term: ReadQuery),*> ReadQuery for ($($term,)*) {}
    };
}
for_each_tuple!(tuple_terms);
