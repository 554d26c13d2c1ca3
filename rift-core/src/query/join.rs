//! The terms that follow a relation. They read its lists without their types, so they ask no trait of the relation.

use std::marker::PhantomData;

use super::terms::{Column, Need, Source};
use super::view::NO_SLOT;
use super::{Sealed, Terms};
use crate::base::Entity;
use crate::change::AllMarks;
use crate::selection::Matches;
use crate::storage::{Locate, PoolId, PoolList, Storage, prefetch};
use crate::system::{BoundJoin, JoinKind};
use crate::types::{Link, Links};

/// How many slots ahead a list is fetched into the cache.
const LOOK_AHEAD: u32 = 8;

/// What the terms of a join or a view need to know besides the slot that they are asked about.
#[derive(Clone, Copy)]
pub struct At {
    /// The entity whose turn it is.
    pub(super) current: u32,
    /// The data of the pair that leads to the slot, or null.
    pub(super) pair: *mut u8,
}

/// One pool of a relation.
#[derive(Clone, Copy)]
struct Lists {
    column: Column,
    size: usize,
    /// Whether each list is one link. If not, it begins with [`Links`].
    is_single: bool,
}

impl Lists {
    fn new(join: &BoundJoin, storage: &Storage, id: PoolId) -> Self {
        let pool = storage.pool(id);
        let is_single = join.relation.is_single && id == join.targets;
        Self { column: Column::new(pool, pool.members()), size: pool.info().shape.size(), is_single }
    }

    /// The entities in a slot's list, with holes, of which the first is none.
    ///
    /// # Safety
    ///
    /// The pool is borrowed for `'a`, and contains the slot.
    #[inline(always)]
    unsafe fn of_member<'a>(&self, slot: u32) -> &'a [Entity] {
        // SAFETY: every type of list begins as `is_single` says, under `repr(C)`. A pair's data lies outside that part.
        unsafe {
            let list = self.column.address(slot, self.size);
            if self.is_single {
                std::slice::from_ref(&(*list.cast::<Link>()).target)
            } else {
                (*list.cast::<Links>()).span()
            }
        }
    }

    /// # Safety
    ///
    /// The pool is borrowed for `'a`.
    #[inline(always)]
    unsafe fn of<'a>(&self, slot: u32) -> &'a [Entity] {
        // SAFETY: the caller vouches for the pool, which contains the slot.
        unsafe { if self.column.contains(slot) { self.of_member(slot) } else { &[] } }
    }
}

/// A join, taken apart. `F` is the fetch of its terms.
#[derive(Clone, Copy)]
pub struct JoinFetch<F> {
    terms: F,
    followed: Lists,
    /// Of these columns only the members count: the entities that match the terms.
    shown: Column,
    hides_current: bool,
    /// Whose turn it is. `NO_SLOT` in a signature, where that is the slot that the join starts from.
    current: u32,
    pairs: Pairs,
}

/// Finds the data of a pair.
#[derive(Clone, Copy)]
struct Pairs {
    targets: Lists,
    locate: Locate,
    generations: *const std::num::NonZeroU32,
    is_symmetric: bool,
    starts_at_target: bool,
}

impl Pairs {
    /// The end of a pair that holds its data, and the other end.
    ///
    /// # Safety
    ///
    /// The slot is alive.
    #[inline(always)]
    unsafe fn ends(&self, slot: u32, reached: Entity) -> (Entity, Entity) {
        // SAFETY: a living slot has a generation.
        let start = Entity { slot, generation: unsafe { *self.generations.add(slot as usize) } };
        let is_reversed = if self.is_symmetric { reached < start } else { self.starts_at_target };
        if is_reversed { (reached, start) } else { (start, reached) }
    }
}

impl<F: Copy> JoinFetch<F> {
    /// `terms` must be the fetch of the join's own terms.
    pub(super) fn new(join: &BoundJoin, storage: &Storage, terms: F) -> Self {
        let pairs = Pairs {
            targets: Lists::new(join, storage, join.targets),
            locate: join.relation.locate[usize::from(join.pair == Some(true))],
            generations: storage.entities.generations().as_ptr(),
            is_symmetric: join.relation.rules.is_symmetric,
            starts_at_target: join.kind == JoinKind::Sources,
        };
        let shown = Column::new(storage.pool(join.followed), &join.shown);
        Self {
            terms,
            followed: Lists::new(join, storage, join.followed),
            shown,
            hides_current: join.hides_current,
            current: NO_SLOT,
            pairs,
        }
    }

    /// The fetch of its terms for a pair that starts at `slot`.
    #[inline(always)]
    fn aimed<Q: Terms<Fetch = F>>(&self, slot: u32, pair: *mut u8) -> F {
        let mut terms = self.terms;
        Q::aim(&mut terms, At { current: self.current_at(slot), pair });
        terms
    }

    #[inline(always)]
    fn current_at(&self, slot: u32) -> u32 {
        if self.current == NO_SLOT { slot } else { self.current }
    }

    /// Whether an entry of the list of `slot` matches. A hole does not.
    ///
    /// # Safety
    ///
    /// The pools are still borrowed.
    #[inline(always)]
    unsafe fn shows<Q: Terms<Fetch = F>>(&self, slot: u32, reached: Entity) -> bool {
        let is_hidden = self.hides_current & (reached.slot == self.current_at(slot));
        // SAFETY: the caller vouches for the pools, and an entity that is shown has every required component.
        unsafe {
            self.shown.contains(reached.slot)
                && !is_hidden
                && (!Q::FILTERS || Q::accepts(&self.aimed::<Q>(slot, std::ptr::null_mut()), reached.slot))
        }
    }

    /// # Safety
    ///
    /// The pools stay borrowed for `'a`. `reached` is in the list of `slot`, and is shown. If `Q` writes, no other item of
    /// that entity is in use.
    #[inline(always)]
    unsafe fn item<'a, Q: Terms<Fetch = F>>(&self, slot: u32, reached: Entity) -> Q::Item<'a> {
        // SAFETY: both ends list a pair, so its holder has a list with its data. The rest is the caller's promise.
        unsafe {
            let mut pair = std::ptr::null_mut();
            if Q::BINDS_PAIR {
                let (Pairs { targets, locate, .. }, (holder, other)) = (self.pairs, self.pairs.ends(slot, reached));
                pair = locate(targets.column.address(holder.slot, targets.size), other);
            }
            Q::get::<false>(&self.aimed::<Q>(slot, pair), reached.slot, 0)
        }
    }
}

impl BoundJoin {
    /// Marks what it will lend out mutably on the way from these entities, where something follows that.
    pub(super) fn mark_writes(&self, storage: &Storage, from: &Matches<'_>, marks: &mut AllMarks) {
        let mut pools = PoolList::new();
        for pool in self.terms.followed_writes(storage) {
            pools.push(pool);
        }
        let marks_pairs = self.pair == Some(true) && storage.pool(self.targets).observers().follow_values();
        if pools.is_empty() && !marks_pairs {
            return;
        }
        let fetch = JoinFetch::new(self, storage, ());
        for slot in from.slots() {
            // SAFETY: the storage is borrowed, and a slot that matches is alive.
            unsafe {
                for &reached in fetch.followed.of(slot).iter().filter(|&&reached| fetch.shows::<()>(slot, reached)) {
                    pools.iter().for_each(|&pool| marks.of(pool).written.mark(reached.slot));
                    if marks_pairs {
                        marks.of(self.targets).written.mark(fetch.pairs.ends(slot, reached).0.slot);
                    }
                }
            }
        }
    }
}

/// The parts of `Terms` that the three kinds of join share.
macro_rules! join_term {
    ($join:ident: $($kind:ident)|*) => {
        type Fetch = JoinFetch<Q::Fetch>;
        type Shared = $join<Q::Shared>;
        const WRITES: bool = Q::WRITES;

        #[inline]
        fn fetch(source: &mut impl Source) -> Self::Fetch {
            source.join::<Q>(&[$(JoinKind::$kind),*])
        }

        #[inline(always)]
        fn aim(fetch: &mut Self::Fetch, at: At) {
            fetch.current = at.current;
        }

        #[inline(always)]
        unsafe fn contains(fetch: &Self::Fetch, slot: u32) -> bool {
            // SAFETY: the caller's promise is the same.
            !Self::FILTERS || unsafe { fetch.followed.column.contains(slot) }
        }
    };
}

/// `R -> (Q)`
pub struct JoinOne<Q>(PhantomData<Q>);

impl<Q: Terms> Terms for JoinOne<Q> {
    type Item<'a> = Q::Item<'a>;
    const FILTERS: bool = true;
    join_term!(JoinOne: Target);

    #[inline(always)]
    unsafe fn accepts(fetch: &Self::Fetch, slot: u32) -> bool {
        // SAFETY: the plan requires the list.
        unsafe { fetch.followed.of_member(slot).first().is_some_and(|&target| fetch.shows::<Q>(slot, target)) }
    }

    #[inline(always)]
    unsafe fn get<'a, const AT_ROW: bool>(fetch: &Self::Fetch, slot: u32, _: usize) -> Self::Item<'a> {
        // SAFETY: the slot is accepted, so its list has a first target, which is shown.
        unsafe { fetch.item::<Q>(slot, *fetch.followed.of_member(slot).get_unchecked(0)) }
    }
}

/// `R -> (Q)?`
pub struct MaybeJoinOne<Q>(PhantomData<Q>);

impl<Q: Terms> Terms for MaybeJoinOne<Q> {
    type Item<'a> = Option<Q::Item<'a>>;
    join_term!(MaybeJoinOne: MaybeTarget);

    #[inline(always)]
    unsafe fn get<'a, const AT_ROW: bool>(fetch: &Self::Fetch, slot: u32, _: usize) -> Self::Item<'a> {
        // SAFETY: the target is in the slot's list and is shown, as checked here.
        unsafe {
            let &target = fetch.followed.of(slot).first()?;
            if fetch.shows::<Q>(slot, target) { Some(fetch.item::<Q>(slot, target)) } else { None }
        }
    }
}

/// `R -> [Q]` or `R <- [Q]`
pub struct JoinAll<Q>(PhantomData<Q>);

impl<Q: Terms> Terms for JoinAll<Q> {
    type Item<'a> = Joining<'a, Q>;
    join_term!(JoinAll: Targets | Sources);

    #[inline(always)]
    unsafe fn get<'a, const AT_ROW: bool>(fetch: &Self::Fetch, slot: u32, _: usize) -> Self::Item<'a> {
        // Each list has an allocation of its own, so the processor cannot guess where those of later turns lie.
        // SAFETY: the pools are borrowed.
        let later = unsafe { fetch.followed.of(slot.wrapping_add(LOOK_AHEAD)) }.as_ptr_range();
        prefetch(later.start);
        prefetch(later.end.wrapping_sub(1));
        // SAFETY: the pools stay borrowed for `'a`.
        Joining { fetch: *fetch, slot, rest: unsafe { fetch.followed.of(slot) }.iter() }
    }
}

/// The items of an entity's targets or sources in the order related, as `R -> […]` and `R <- […]` bind them. `Q` is the
/// bindings of each: `Joining<(Entity, &Weight)>`.
///
/// ```
/// use rift::prelude::*;
///
/// #[derive(Component)] struct Weight(u32);
/// #[derive(Component)] struct Load(u32);
/// #[rift::relation(one)] struct InBagOf;
///
/// fn total(items: rift::Joining<&Weight>) -> u32 {
///     items.map(|weight| weight.0).sum()
/// }
/// system! { Weigh(mut Load, InBagOf <- [Weight]) { run { (load, items) -> load.0 = total(items); } } }
///
/// let mut world = World::new();
/// let mule = world.spawn(Load(0));
/// for item in world.spawn_batch([Weight(2), Weight(5)]) {
///     world.relate(item, InBagOf, mule)?;
/// }
/// Weigh::run_once(&mut world)?;
/// assert_eq!(world.get::<Load>(mule).unwrap().0, 7);
/// # Ok::<(), rift::Error>(())
/// ```
pub struct Joining<'a, Q: Terms> {
    fetch: JoinFetch<Q::Fetch>,
    slot: u32,
    rest: std::slice::Iter<'a, Entity>,
}

impl<Q: Terms<Shared = Q>> Clone for Joining<'_, Q> {
    fn clone(&self) -> Self {
        Self { fetch: self.fetch, slot: self.slot, rest: self.rest.clone() }
    }
}

impl<'a, Q: Terms> Joining<'a, Q> {
    /// Takes entries from one end of the list until one matches.
    #[inline(always)]
    fn take_from(
        &mut self,
        end: impl Fn(&mut std::slice::Iter<'a, Entity>) -> Option<&'a Entity>,
    ) -> Option<Q::Item<'a>> {
        loop {
            let &reached = end(&mut self.rest)?;
            // SAFETY: the pools stay borrowed for `'a`. A list names an entity once, and each entry is taken once.
            unsafe {
                if self.fetch.shows::<Q>(self.slot, reached) {
                    return Some(self.fetch.item::<Q>(self.slot, reached));
                }
            }
        }
    }
}

impl<'a, Q: Terms> Iterator for Joining<'a, Q> {
    type Item = Q::Item<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        self.take_from(Iterator::next)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, Some(self.rest.len()))
    }
}

impl<Q: Terms> DoubleEndedIterator for Joining<'_, Q> {
    #[inline(always)]
    fn next_back(&mut self) -> Option<Self::Item> {
        self.take_from(DoubleEndedIterator::next_back)
    }
}

impl<Q: Terms> std::iter::FusedIterator for Joining<'_, Q> {}

/// The relation's own name among the terms of a join. `P` is `&R` or `&mut R`.
pub struct PairData<P>(PhantomData<P>);

macro_rules! pair_term {
    ($write:literal $($mut:tt)?) => {
        impl<'q, R: 'static> Terms for PairData<&'q $($mut)? R> {
            type Item<'a> = &'a $($mut)? R;
            type Fetch = *mut u8;
            type Shared = PairData<&'q R>;
            const WRITES: bool = $write;
            const BINDS_PAIR: bool = true;

            #[inline]
            fn fetch(source: &mut impl Source) -> Self::Fetch {
                source.pair(Need::of::<R>($write, true));
                std::ptr::null_mut()
            }

            #[inline(always)]
            fn aim(data: &mut Self::Fetch, at: At) {
                *data = at.pair;
            }

            #[inline(always)]
            unsafe fn contains(_: &Self::Fetch, _: u32) -> bool {
                true
            }

            #[inline(always)]
            unsafe fn get<'a, const AT_ROW: bool>(data: &Self::Fetch, _: u32, _: usize) -> Self::Item<'a> {
                let pair = *data as *mut R;
                // SAFETY: only the source of a join's terms allows this term, once, and the join aims it at an `R`.
                unsafe { &$($mut)? *pair }
            }
        }
    };
}
pair_term!(false);
pair_term!(true mut);

impl<Q> Sealed for JoinOne<Q> {}
impl<Q> Sealed for MaybeJoinOne<Q> {}
impl<Q> Sealed for JoinAll<Q> {}
impl<P> Sealed for PairData<P> {}
