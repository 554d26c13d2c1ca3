//! A system's window on other entities.

use std::sync::OnceLock;

use super::parallel::map_jobs;
use super::terms::Terms;
use super::walk::{Route, walk};
use crate::base::{BitSet, Entity};
use crate::selection::Matches;
use crate::storage::{HandleChecker, QuickChecker};

/// A slot that no entity has.
pub(super) const NO_SLOT: u32 = u32::MAX;

/// `par_fold` folds this many slots at a time. Its results depend on the number, so it is fixed for good.
const FOLD_BLOCK: usize = 1024;

/// What the views of one `uses` entry share through a pass.
pub struct Scope<'w> {
    pub(super) matches: Matches<'w>,
    pub(super) handles: HandleChecker<'w>,
    pub(super) direct: bool,
    /// A member of the view's group whose slot is below this has an id, and matches if it has the required components.
    pub(super) plain_members_end: usize,
    pub(super) count: OnceLock<usize>,
    /// Enough of the first matches to tell whether one is left when another is hidden.
    pub(super) first_slots: OnceLock<[Option<u32>; 3]>,
    /// Where to note the entities borrowed mutably. Null if nothing follows their components.
    pub(super) touched: *mut BitSet,
}

/// Other entities, as `view(…)` in `uses` gives them. `Q` is its bindings: `View<(Entity, &Position)>`.
///
/// A view is live and iterates in entity order. If it shares a component with the signature and either writes it, the
/// view leaves out the current entity.
///
/// ```
/// use rift::prelude::*;
///
/// #[derive(Component)] struct Score(u32);
/// #[derive(Component)] struct Crown;
///
/// fn leader(players: &View<(Entity, &Score)>) -> Option<Entity> {
///     players.iter().max_by_key(|(_, score)| score.0).map(|(player, _)| player)
/// }
/// system! {
///     Reward {
///         uses { players: view(Entity, Score) }
///         run { if let Some(winner) = leader(&players) { commands.entity(winner).add(Crown); } }
///     }
/// }
///
/// let mut world = World::new();
/// let players = world.spawn_batch([Score(3), Score(8)]);
/// Reward::run_once(&mut world)?;
/// assert!(world.has::<Crown>(players[1]));
/// # Ok::<(), rift::Error>(())
/// ```
pub struct View<'w, Q: Terms> {
    pub(super) fetch: Q::Fetch,
    pub(super) scope: &'w Scope<'w>,
    /// It vouches for no handle unless the view is plain: direct, not filtered, and hiding nobody.
    pub(super) plain: QuickChecker<'w>,
    /// The words of the one set that it leaves out, which is mostly that of `Inactive`.
    pub(super) excluded: &'w [u64],
    /// Whether more than that and the required terms decides what matches.
    pub(super) filtered: bool,
    pub(super) hidden: u32,
}

/// What a view of `Q` yields when it only reads.
pub(super) type Shared<'a, Q> = <<Q as Terms>::Shared as Terms>::Item<'a>;

// SAFETY: through `&View` only components are read, and they are `Sync`. `touched` is used only through `&mut View`.
unsafe impl<Q: Terms> Sync for View<'_, Q> {}

impl<Q: Terms<Shared = Q>> Copy for View<'_, Q> {}

impl<Q: Terms<Shared = Q>> Clone for View<'_, Q> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Q: Terms> View<'_, Q> {
    #[inline(always)]
    fn shows(&self, slot: u32) -> bool {
        if self.filtered {
            // SAFETY: the slot matches.
            return slot != self.hidden && self.scope.matches.contains(slot) && unsafe { self.accepts(slot) };
        }
        slot != self.hidden && self.matches_unfiltered(slot)
    }

    #[inline(always)]
    fn matches_unfiltered(&self, slot: u32) -> bool {
        let is_excluded = || self.excluded.get(slot as usize / 64).is_some_and(|word| word >> (slot % 64) & 1 != 0);
        // SAFETY: the pools are borrowed for as long as the view lives.
        (unsafe { Q::contains(&self.fetch, slot) }) && !is_excluded()
    }

    /// Whether the targets of its joins match. A view with a join is always `filtered`.
    ///
    /// # Safety
    ///
    /// The slot is one of the scope's matches.
    #[inline(always)]
    unsafe fn accepts(&self, slot: u32) -> bool {
        // SAFETY: the pools are borrowed for as long as the view lives, and a match has every required component.
        !Q::FILTERS || unsafe { Q::accepts(&self.fetch, slot) }
    }

    /// # Safety
    ///
    /// The view shows `slot`.
    #[inline(always)]
    unsafe fn read(&self, slot: u32) -> Shared<'_, Q> {
        // SAFETY: the slot matches and is not the one that the signature holds, and `&self` rules out this view's writes.
        unsafe { Q::Shared::get::<false>(&self.fetch, slot, 0) }
    }

    /// # Safety
    ///
    /// The view shows `slot`. The caller holds `&mut self` for `'a`, and takes each slot once.
    #[inline(always)]
    unsafe fn write<'a>(&self, slot: u32) -> Q::Item<'a> {
        // SAFETY: only this view reaches `touched` during the pass, and the caller keeps the items apart.
        unsafe {
            if Q::WRITES && !self.scope.touched.is_null() {
                (*self.scope.touched).insert(slot);
            }
            Q::get::<false>(&self.fetch, slot, 0)
        }
    }

    #[inline]
    fn slots(&self) -> impl Iterator<Item = u32> {
        let hidden = self.hidden;
        // SAFETY: each is a match.
        self.scope.matches.slots().filter(move |&slot| slot != hidden && unsafe { self.accepts(slot) })
    }

    /// Like `shows`, for a member of the view's group.
    #[inline(always)]
    fn shows_member(&self, slot: u32) -> bool {
        if (slot as usize) < self.scope.plain_members_end {
            // SAFETY: the pools are borrowed for as long as the view lives.
            return slot != self.hidden && unsafe { Q::contains(&self.fetch, slot) };
        }
        self.shows(slot)
    }

    /// The items of those of these members of its group that it shows.
    #[inline(always)]
    pub(super) fn read_each(&self, slots: impl Iterator<Item = u32>) -> impl Iterator<Item = Shared<'_, Q>> {
        // SAFETY: the view shows it.
        slots.filter_map(|slot| if self.shows_member(slot) { Some(unsafe { self.read(slot) }) } else { None })
    }

    /// Like `read_each`, for ascending slots, with the `mut` terms writable.
    #[inline(always)]
    pub(super) fn write_each(&mut self, slots: impl Iterator<Item = u32>) -> impl Iterator<Item = Q::Item<'_>> {
        let (view, mut next) = (&*self, 0);
        slots.filter_map(move |slot| {
            assert!(std::mem::replace(&mut next, slot + 1) <= slot);
            // SAFETY: the view shows it and stays borrowed mutably, and the slots ascend, as just checked.
            view.shows_member(slot).then(|| unsafe { view.write(slot) })
        })
    }

    /// The commonest lookup in the fewest instructions, so that the processor has more of them waiting for memory at once.
    #[inline(always)]
    fn plainly_contains(&self, entity: Entity) -> bool {
        self.plain.vouches_for(entity) && self.matches_unfiltered(entity.slot)
    }

    /// Whether the entity is alive and in the view.
    #[inline(always)]
    pub fn contains(&self, entity: Entity) -> bool {
        self.scope.handles.is_latest(entity) && self.shows(entity.slot)
    }

    /// The entity's item, if it is alive and in the view.
    #[inline(always)]
    pub fn get(&self, entity: Entity) -> Option<Shared<'_, Q>> {
        if self.plainly_contains(entity) {
            // SAFETY: as in `read`, and each required value lies in the row of its slot.
            return Some(unsafe { Q::Shared::get::<true>(&self.fetch, entity.slot, entity.slot as usize) });
        }
        // SAFETY: the view shows it.
        if self.contains(entity) { Some(unsafe { self.read(entity.slot) }) } else { None }
    }

    /// The only item, or `None` if there are none or several.
    pub fn single(&self) -> Option<Shared<'_, Q>> {
        if Q::FILTERS {
            let mut items = self.iter();
            return items.next().filter(|_| items.next().is_none());
        }
        let first = self.scope.first_slots.get_or_init(|| {
            let mut slots = self.scope.matches.slots();
            std::array::from_fn(|_| slots.next())
        });
        let mut shown = first.iter().flatten().filter(|&&slot| slot != self.hidden);
        // SAFETY: the slot matches and is not hidden.
        shown.next().filter(|_| shown.next().is_none()).map(|&slot| unsafe { self.read(slot) })
    }

    /// Every item, in entity order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Shared<'_, Q>> {
        // SAFETY: the view shows each of its slots.
        self.slots().map(|slot| unsafe { self.read(slot) })
    }

    /// How many entities are in the view. It is counted once for each system or, with a `R -> (…)`, at each call.
    pub fn len(&self) -> usize {
        if Q::FILTERS {
            return self.slots().count();
        }
        let Scope { matches, count, .. } = self.scope;
        count.get_or_init(|| matches.count()) - usize::from(matches.contains(self.hidden))
    }

    /// Whether no entity is in the view.
    pub fn is_empty(&self) -> bool {
        if Q::FILTERS { self.slots().next().is_none() } else { self.len() == 0 }
    }

    /// Folds the items on all threads, with a result that does not depend on how many there are.
    ///
    /// Fixed blocks of entities are each folded from a clone of `init`, and the results merged in entity order. So
    /// `init` should change nothing when it is merged: zero for a sum.
    pub fn par_fold<'a, A: Clone + Send + Sync>(
        &'a self,
        init: A,
        fold: impl Fn(A, Shared<'a, Q>) -> A + Sync,
        merge: impl Fn(A, A) -> A + Sync,
    ) -> A {
        let span = self.scope.matches.span();
        let fold_block = |block: usize| {
            let route = Route::Masks { matches: &self.scope.matches, direct: self.scope.direct };
            let slots = span.start.max(block * FOLD_BLOCK)..span.end.min((block + 1) * FOLD_BLOCK);
            let mut folded = None;
            let mut visit = |slot, item| {
                if slot != self.hidden {
                    folded = Some(fold(folded.take().unwrap_or_else(|| init.clone()), item));
                }
            };
            if self.hidden == NO_SLOT {
                // SAFETY: the route is this view's own, and `&self` rules out its writes.
                unsafe { walk::<Q::Shared>(route, slots, &self.fetch, &mut visit) };
            } else {
                // The walk would make a reference to the hidden entity's components, which the signature holds.

                let shown = (slots.start as u32..slots.end as u32).filter(|&slot| self.shows(slot));
                // SAFETY: the view shows each of them.
                shown.for_each(|slot| visit(slot, unsafe { self.read(slot) }));
            }
            folded
        };
        let blocks = map_jobs((span.start / FOLD_BLOCK..span.end.div_ceil(FOLD_BLOCK)).collect(), fold_block);
        blocks.into_iter().flatten().reduce(merge).unwrap_or(init)
    }

    /// The entity's item with its `mut` terms writable.
    #[inline(always)]
    pub fn get_mut(&mut self, entity: Entity) -> Option<Q::Item<'_>> {
        // SAFETY: the view shows it, and stays borrowed mutably.
        if self.contains(entity) { Some(unsafe { self.write(entity.slot) }) } else { None }
    }

    /// The writable items of two entities, or `None` if either is missing or they are the same.
    #[inline]
    pub fn get_pair_mut(&mut self, a: Entity, b: Entity) -> Option<(Q::Item<'_>, Q::Item<'_>)> {
        // SAFETY: the view shows both, they differ, and it stays borrowed mutably.
        (a != b && self.contains(a) && self.contains(b)).then(|| unsafe { (self.write(a.slot), self.write(b.slot)) })
    }

    /// Every item with its `mut` terms writable, in entity order.
    #[inline]
    pub fn iter_mut(&mut self) -> impl Iterator<Item = Q::Item<'_>> {
        let view = &*self;
        // SAFETY: the view shows each of its slots once, and stays borrowed mutably.
        view.slots().map(move |slot| unsafe { view.write(slot) })
    }
}
