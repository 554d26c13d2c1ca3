//! Running a system's bodies.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ops::Range;

use super::parallel::fan_out;
use super::solid::check_shortcut;
use super::survive::{survive, survive_each, survive_once};
use super::terms::Terms;
use super::turn::{Moment, Turn, Turns, slots_for};
use super::uses::{Planned, Uses};
use super::view::NO_SLOT;
use super::walk::{Route, walk, walk_list};
use crate::base::{BitSet, Result, Time};
use crate::change::AllMarks;
use crate::command::{Queue, Slots};
use crate::selection::Matches;
use crate::system::{BoundSystem, Context, Pass, Scratch, Shortcut};
use crate::world::World;

/// One run of a system with the uses `U`. Each pass names the signature itself, so that a debug build compiles the rest once for
/// all the systems that have the same uses.
#[doc(hidden)]
pub struct Passes<'w, U: Uses> {
    context: Context<'w>,
    held: U::Held<'w>,
    #[cfg_attr(debug_assertions, expect(dead_code, reason = "a debug build finds its shortcut anew in each pass"))]
    shortcut: &'w mut Shortcut,
    scratch: &'w mut Scratch,
    marks: &'w mut AllMarks,
    queue: &'w mut RefCell<Queue>,
    moment: &'w Moment,
}

/// Lets the threads of a parallel pass share its pointers.
struct Shareable<T>(T);

// SAFETY: the pointers lead to components, resources and events, which are `Send + Sync`. A parallel plan writes only
// through its signature, views none of that live, and gives each entity to one thread.
unsafe impl<T> Sync for Shareable<T> {}

impl<T: Copy> Shareable<T> {
    fn get(&self) -> T {
        self.0
    }
}

impl<'w, U: Uses> Passes<'w, U> {
    /// # Safety
    ///
    /// The system is bound to this world, and has been prepared since the world last changed.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) unsafe fn new(
        BoundSystem { shortcut, plan, scratch }: &'w mut BoundSystem,
        world: &'w mut World,
        queue: &'w mut RefCell<Queue>,
        moment: &'w Moment,
    ) -> Result<Self> {
        let (context, marks) = Context::of(world, plan);
        if U::HAS_VIEW {
            assert!(scratch.touched_by_uses.len() == context.plan.uses.len());
        }
        let touched: *mut BitSet = scratch.touched_by_uses.as_mut_ptr();
        let held = U::hold(&mut Planned { context, touched, next: 0 })?;
        Ok(Self { context, held, shortcut, scratch, marks, queue, moment })
    }

    /// Each pass keeps this in a variable of its own. A pointer to a field would force all of `self` into memory, and that
    /// would show in the time of a small system.
    #[inline(always)]
    fn slots(&self) -> ManuallyDrop<Slots<'w>> {
        slots_for(self.context.storage, self.context.plan)
    }

    #[inline(always)]
    fn turns<'t>(&'t self, pass: Pass, slots: &'t Slots<'t>) -> Turns<'t> {
        Turns::new(self.context.storage, self.context.plan, self.queue, slots, pass, self.moment)
    }

    /// Evaluates `when`.
    #[inline(always)]
    pub(super) fn test(&mut self, condition: impl for<'t> FnOnce(Time, U::Item<'t>) -> bool) -> bool {
        // SAFETY: it is no entity's turn, and this is the only item.
        condition(self.moment.time, unsafe { U::item(U::handle(&self.held), NO_SLOT) })
    }

    /// The body of a system without a signature.
    #[inline(always)]
    pub fn once(&mut self, pass: Pass, body: impl for<'t> FnOnce(Turn<'t>, (), U::Item<'t>)) {
        let slots = self.slots();
        let (first, uses) = (self.turns(pass, &slots).first, U::handle(&self.held));
        // SAFETY: it is no entity's turn, and this is the only item.
        let turn = move || body(first, (), unsafe { U::item(uses, NO_SLOT) });
        if self.context.plan.declaration.survives_panics {
            std::hint::cold_path();
            survive_once(self.context.plan, self.queue, turn);
        } else {
            turn();
        }
        self.queue.get_mut().end_pass();
    }

    /// Gives each matching entity its turn.
    #[cfg(debug_assertions)]
    pub fn each<Q: Terms>(&mut self, pass: Pass, mut body: impl for<'t> FnMut(Turn<'t>, Q::Item<'t>, U::Item<'t>)) {
        use super::compact::{for_each_list, signature_source};

        let (fetch, held) = (Q::fetch(&mut signature_source(&self.context)), &self.held);
        let marks = if Q::WRITES { Some(&mut *self.marks) } else { None };
        for_each_list(&self.context, pass, self.moment, marks, self.queue, &mut |turns, mut slots| {
            let uses = U::handle(held);
            // Not a `for`, which would call into an iterator for each entity.
            while let &[slot, ref rest @ ..] = slots {
                // SAFETY: the lists hold each match of the pools that are fetched once. The turns come one after the other, and
                // `body` can keep nothing past one.
                unsafe {
                    if !Q::FILTERS || Q::accepts(&fetch, slot) {
                        body(turns.of(slot, slot), Q::get::<false>(&fetch, slot, 0), U::item(uses, slot));
                    }
                }
                slots = rest;
            }
        });
        self.queue.get_mut().end_pass();
    }

    /// Gives each matching entity its turn.
    #[cfg(not(debug_assertions))]
    #[inline(always)]
    pub fn each<Q: Terms>(&mut self, pass: Pass, mut body: impl for<'t> FnMut(Turn<'t>, Q::Item<'t>, U::Item<'t>)) {
        use super::solid::try_solid;

        let (Context { storage, plan, .. }, uses) = (self.context, U::handle(&self.held));
        // SAFETY: `new` was promised that the plan is bound to this storage.
        if !unsafe { try_solid::<Q, U>(storage, self.shortcut, plan, self.queue, self.moment, pass, uses, &mut body) } {
            // Not rare, but long enough that a jump to it does not count.
            std::hint::cold_path();
            let slots = self.slots();
            let turns = Turns::new(storage, plan, self.queue, &slots, pass, self.moment);
            // SAFETY: the route is that of the pools that are fetched.
            unsafe {
                let visit = &mut turns.visitor::<Q, U>(uses, &mut body);
                walk_route::<Q>(&{ self.context }, self.shortcut, self.marks, self.queue, visit);
            }
        }
        self.queue.get_mut().end_pass();
    }

    /// Like `each`, on all threads.
    #[inline]
    pub fn each_in_parallel<Q: Terms>(
        &mut self,
        pass: Pass,
        body: impl for<'t> Fn(Turn<'_>, Q::Item<'t>, U::Item<'t>) + Sync,
    ) {
        assert!(self.context.plan.declaration.parallel);
        mark_writes(&self.context, self.marks);
        let mut matches = None;
        let route = route(&self.context, &mut matches);
        let fetch = fetch::<Q>(&self.context);
        let slots = self.slots();
        let shared = Shareable((fetch, self.turns(pass, &slots), U::handle(&self.held), self.context));
        self.queue.borrow_mut().set_in_order(route.is_in_entity_order());
        let work = |piece: Range<usize>, queue: &RefCell<Queue>, slots: &Slots<'_>| {
            let (fetch, turns, uses, context) = shared.get();
            let (turns, body) = (turns.of_piece(queue, slots), &body);
            // SAFETY: as in `each`. The pieces do not overlap, each has a queue of its own, and no use writes.
            unsafe {
                let visit = &mut std::convert::identity(
                    #[inline(always)]
                    move |slot, item| body(turns.of(slot, slot), item, U::item(uses, slot)),
                );
                walk_piece::<Q>(&context, route, piece, &fetch, queue, visit);
            }
        };
        fan_out(route.span(), self.queue, &slots, self.context.plan.declaration.may_reserve, &work);
        self.queue.get_mut().end_pass();
        self.queue.borrow_mut().set_in_order(true);
    }

    /// Evaluates `order_by`, for `each_in_order` to follow.
    pub fn order_by<Q: Terms, K: Ord + Send + Sync + 'static>(
        &mut self,
        mut key: impl for<'t> FnMut(Turn<'t>, <Q::Shared as Terms>::Item<'t>, U::Item<'t>) -> K,
    ) -> Ordered<'_, 'w, Q, U> {
        let mut keyed =
            self.scratch.keys.take().and_then(|keys| keys.downcast::<Vec<(K, u32)>>().ok()).unwrap_or_default();
        let fetch = fetch::<Q>(&self.context);
        let slots = self.slots();
        let (turns, uses) = (self.turns(Pass::OrderBy, &slots), U::handle(&self.held));

        // SAFETY: the slot matches, and `key` can keep nothing past its turn.
        let mut turn = |slot| unsafe {
            if !Q::FILTERS || Q::accepts(&fetch, slot) {
                keyed.push((
                    key(turns.of(slot, slot), Q::Shared::get::<false>(&fetch, slot, 0), U::item(uses, slot)),
                    slot,
                ));
            }
        };
        let matches = self.context.signature().matches(&self.context);
        if self.context.plan.declaration.survives_panics {
            survive_each(&self.context, matches.span(), self.queue, &mut turn);
        } else {
            matches.slots().for_each(turn);
        }
        self.queue.get_mut().end_pass();
        keyed.sort_unstable();
        self.scratch.order.clear();
        self.scratch.order.extend(keyed.drain(..).map(|(_, slot)| slot));
        self.scratch.keys = Some(keyed);
        Ordered(self, PhantomData)
    }
}

#[inline(never)]
fn fetch<Q: Terms>(context: &Context<'_>) -> Q::Fetch {
    Q::fetch(&mut context.signature().source(context))
}

/// Marks whom the signature will borrow mutably: ahead and by whole words, which keeps the loop itself free of it.
#[inline]
pub(super) fn mark_writes(context: &Context<'_>, marks: &mut AllMarks) {
    let signature = context.signature();
    if !signature.joins.is_empty() || signature.followed_writes(context.storage).next().is_some() {
        mark_followed_writes(context, marks);
    }
}

fn mark_followed_writes(context: &Context<'_>, marks: &mut AllMarks) {
    let signature = context.signature();
    for pool in signature.followed_writes(context.storage) {
        signature.matches(context).add_to(&mut marks.of(pool).written);
    }
    for join in &signature.joins {
        join.mark_writes(context.storage, &signature.matches(context), marks);
    }
}

/// # Safety
///
/// As for [`walk`], with the route of the plan's signature.
#[inline(always)]
unsafe fn walk_piece<'w, Q: Terms>(
    context: &Context<'_>,
    route: Route<'_>,
    span: Range<usize>,
    fetch: &Q::Fetch,
    queue: &RefCell<Queue>,
    visit: &mut impl FnMut(u32, Q::Item<'w>),
) {
    // SAFETY: the caller's promise is the same. A plan that survives panics goes in entity order, so `span` is of slots.
    unsafe {
        if context.plan.declaration.survives_panics {
            survive_each(context, span, queue, &mut |slot| walk_list::<Q>(slot, &[0], fetch, visit));
        } else {
            walk::<Q>(route, span, fetch, visit);
        }
    }
}

#[inline]
pub(super) fn route<'m, 'w: 'm>(context: &Context<'w>, matches: &'m mut Option<Matches<'w>>) -> Route<'m> {
    match context.plan.pack.and_then(|pack| context.storage.packed_slots(pack)) {
        Some(owners) => Route::Rows { len: owners.len(), owners: Some(owners) },
        None => route_without_pack(context, matches),
    }
}

fn route_without_pack<'m, 'w: 'm>(context: &Context<'w>, matches: &'m mut Option<Matches<'w>>) -> Route<'m> {
    let signature = context.signature();
    signature.rows(context).unwrap_or_else(|| Route::Masks {
        matches: matches.insert(signature.matches(context)),
        direct: signature.is_direct(context),
    })
}

/// Out of line, so that a small system in a tidy world stays a few instructions.
///
/// # Safety
///
/// As for [`walk`], with the route of the plan's signature.
#[inline(never)]
#[cfg_attr(debug_assertions, expect(dead_code, reason = "a debug build takes `compact`, but still checks this"))]
unsafe fn walk_route<'w, Q: Terms>(
    context: &Context<'_>,
    shortcut: &mut Shortcut,
    marks: &mut AllMarks,
    queue: &RefCell<Queue>,
    visit: &mut impl FnMut(u32, Q::Item<'w>),
) {
    if !shortcut.is_checked {
        check_shortcut::<Q>(context.storage, context.plan, shortcut);
    }
    if Q::WRITES {
        mark_writes(context, marks);
    }
    let mut matches = None;
    let route = route(context, &mut matches);
    queue.borrow_mut().set_in_order(route.is_in_entity_order());
    // SAFETY: the caller's promise is the same.
    unsafe { walk_piece::<Q>(context, route, route.span(), &fetch::<Q>(context), queue, visit) };
    queue.borrow_mut().end_pass();
    queue.borrow_mut().set_in_order(true);
}

/// The passes of a system whose `order_by` has been evaluated. They keep the signature that chose the entities.
pub struct Ordered<'p, 'w, Q, U: Uses>(&'p mut Passes<'w, U>, PhantomData<Q>);

impl<Q: Terms, U: Uses> Ordered<'_, '_, Q, U> {
    /// Gives each matching entity its turn, by key.
    #[inline]
    pub fn each(&mut self, pass: Pass, mut body: impl for<'t> FnMut(Turn<'t>, Q::Item<'t>, U::Item<'t>)) {
        mark_writes(&self.0.context, self.0.marks);
        let passes = &*self.0;
        let Context { plan, storage, .. } = passes.context;
        let fetch = fetch::<Q>(&passes.context);
        let slots = passes.slots();
        let (turns, uses) = (passes.turns(pass, &slots), U::handle(&passes.held));

        for (rank, &slot) in (0..).zip(&passes.scratch.order) {
            // SAFETY: `order_by` listed matching slots, and nothing has changed since. The rest is as in `Passes::each`.
            let mut turn =
                || unsafe { body(turns.of(slot, rank), Q::get::<false>(&fetch, slot, 0), U::item(uses, slot)) };
            if plan.declaration.survives_panics {
                survive(plan, passes.queue, rank, Some(storage.entities.at(slot)), &mut turn);
            } else {
                turn();
            }
        }
        passes.queue.borrow_mut().end_pass();
    }
}
