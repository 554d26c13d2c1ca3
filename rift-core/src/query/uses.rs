//! The entries of `uses`, as types.

use std::marker::PhantomData;
use std::ptr::NonNull;
use std::sync::OnceLock;

use super::Sealed;
use super::group_view::GroupView;
use super::join::At;
use super::planned::unplanned;
use super::terms::Terms;
use super::view::{NO_SLOT, Scope, View};
use crate::base::{BitSet, Error, Result, short_name};
use crate::group::GroupState;
use crate::storage::QuickChecker;
use crate::system::{Context, Plan, Use};
use crate::types::Values;

/// Hands each entry of `uses` its part of the plan, in order.
pub struct Planned<'w> {
    pub(super) context: Context<'w>,
    /// One set for each entry.
    pub(super) touched: *mut BitSet,
    pub(super) next: usize,
}

impl<'w> Planned<'w> {
    #[inline(always)]
    pub(super) fn take(&mut self) -> &'w Use {
        self.next += 1;
        &self.context.plan.uses[self.next - 1]
    }

    #[inline(always)]
    fn resource<T: 'static>(&mut self, writes: bool) -> Option<NonNull<T>> {
        match *self.take() {
            Use::Resource { id, write } if write || !writes => {
                if writes {
                    self.context.resources.note_write(id);
                }
                self.context.resources.cell(id).first_ptr()
            }
            _ => unplanned(),
        }
    }

    #[inline(always)]
    fn required_resource<T: 'static>(&mut self, writes: bool) -> Result<NonNull<T>> {
        self.resource(writes).map_or_else(|| stand_in(self.context.plan, self.next - 1), Ok)
    }
}

/// For a missing resource, in this entry of `uses`: what render reads in its place, or else the error.
#[cold]
pub(super) fn stand_in<T: 'static>(plan: &Plan, entry: usize) -> Result<NonNull<T>> {
    let (Use::Resource { id, .. } | Use::Watch { id, .. }) = plan.uses[entry] else { unplanned() };
    let missing = || Error::MissingResource { system: plan.declaration.name.clone(), resource: short_name::<T>() };
    plan.stand_in(id).and_then(Values::first_ptr).ok_or_else(missing)
}

/// One entry of `uses`, or a tuple of them. Like [`Terms`], it asks nothing of the user's types.
#[doc(hidden)]
pub trait Uses: Sealed {
    /// What a system keeps through its passes.
    type Held<'w>;
    /// What a loop copies into registers.
    type Handle<'h>: Copy;
    /// What a body gets for one turn.
    type Item<'t>;
    const HAS_VIEW: bool = false;

    fn hold<'w>(planned: &mut Planned<'w>) -> Result<Self::Held<'w>>;

    fn handle<'h>(held: &'h Self::Held<'_>) -> Self::Handle<'h>;

    /// # Safety
    ///
    /// `slot` is the entity whose turn it is. If the entry writes, no item of another turn is in use.
    unsafe fn item<'h>(handle: Self::Handle<'h>, slot: u32) -> Self::Item<'h>;
}

macro_rules! resource_use {
    ($(#[$doc:meta])* $name:ident: $pointer:ty => $item:ty, |$planned:ident| $hold:expr, |$handle:ident| $get:expr) => {
        $(#[$doc])*
        pub struct $name<T>(PhantomData<T>);

        impl<T> Sealed for $name<T> {}

        impl<T: 'static> Uses for $name<T> {
            type Held<'w> = $pointer;
            type Handle<'h> = $pointer;
            type Item<'t> = $item;

            #[inline(always)]
            fn hold<'w>($planned: &mut Planned<'w>) -> Result<Self::Held<'w>> {
                $hold
            }

            #[inline(always)]
            fn handle<'h>(held: &'h Self::Held<'_>) -> Self::Handle<'h> {
                *held
            }

            #[inline(always)]
            #[allow(unused_mut, reason = "only the entries that write need it")]
            unsafe fn item<'h>(mut $handle: Self::Handle<'h>, _: u32) -> Self::Item<'h> {
                // SAFETY: the world stays borrowed, a plan names each resource once, and turns that write take turns.
                unsafe { $get }
            }
        }
    };
}
resource_use!(
    /// `name: T`
    Read: NonNull<T> => &'t T, |planned| planned.required_resource(false), |value| value.as_ref()
);
resource_use!(
    /// `name: mut T`
    Write: NonNull<T> => &'t mut T, |planned| planned.required_resource(true), |value| value.as_mut()
);
resource_use!(
    /// `name: T?`
    MaybeRead: Option<NonNull<T>> => Option<&'t T>, |planned| Ok(planned.resource(false)),
    |value| value.map(|value| value.as_ref())
);
resource_use!(
    /// `name: mut T?`
    MaybeWrite: Option<NonNull<T>> => Option<&'t mut T>, |planned| Ok(planned.resource(true)),
    |value| value.map(|mut value| value.as_mut())
);

/// An entry that `when` does not mention.
pub struct Unused;

impl Sealed for Unused {}

impl Uses for Unused {
    type Held<'w> = ();
    type Handle<'h> = ();
    type Item<'t> = ();

    #[inline(always)]
    fn hold(planned: &mut Planned<'_>) -> Result<()> {
        planned.next += 1;
        Ok(())
    }

    #[inline(always)]
    fn handle((): &()) {}

    #[inline(always)]
    unsafe fn item<'h>((): Self::Handle<'h>, _: u32) -> Self::Item<'h> {}
}

/// `name: events(E)`
pub struct EventsOf<E>(PhantomData<E>);

impl<E> Sealed for EventsOf<E> {}

impl<E: 'static> Uses for EventsOf<E> {
    type Held<'w> = &'w [E];
    type Handle<'h> = &'h [E];
    type Item<'t> = &'t [E];

    #[inline]
    fn hold<'w>(planned: &mut Planned<'w>) -> Result<&'w [E]> {
        let &Use::Events(reading) = planned.take() else { unplanned() };
        Ok(planned.context.plan.readings[reading].unseen(planned.context.events).of())
    }

    #[inline(always)]
    fn handle<'h>(held: &'h &[E]) -> &'h [E] {
        held
    }

    #[inline(always)]
    unsafe fn item<'h>(events: Self::Handle<'h>, _: u32) -> Self::Item<'h> {
        events
    }
}

/// `name: view(…)`
pub struct ViewOf<Q>(PhantomData<Q>);

pub struct HeldView<'w, Q: Terms> {
    fetch: Q::Fetch,
    scope: Scope<'w>,
    plain: QuickChecker<'w>,
    excluded: &'w [u64],
    filtered: bool,
    hides_current: bool,
    group: Option<&'w GroupState>,
}

pub struct ViewHandle<'h, F> {
    fetch: F,
    scope: &'h Scope<'h>,
    plain: QuickChecker<'h>,
    excluded: &'h [u64],
    filtered: bool,
    hides_current: bool,
}

impl<F: Copy> Copy for ViewHandle<'_, F> {}

impl<F: Copy> Clone for ViewHandle<'_, F> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Q> Sealed for ViewOf<Q> {}

impl<Q: Terms> Uses for ViewOf<Q> {
    type Held<'w> = HeldView<'w, Q>;
    type Handle<'h> = ViewHandle<'h, Q::Fetch>;
    type Item<'t> = View<'t, Q>;
    const HAS_VIEW: bool = true;

    #[inline]
    fn hold<'w>(planned: &mut Planned<'w>) -> Result<Self::Held<'w>> {
        let touched = planned.touched.wrapping_add(planned.next);
        let Use::View { terms, hides_current } = planned.take() else { unplanned() };
        let context = &planned.context;
        let is_followed = Q::WRITES && terms.followed_writes(context.storage).next().is_some();
        let mut source = terms.source(context);
        let (fetch, group) = (Q::fetch(&mut source), terms.group.map(|group| context.groups.get(group)));
        let has_plain_members = source.is_used_up() && group.is_some_and(|group| terms.only_requires(context, group));
        let scope = Scope {
            matches: terms.matches(context),
            handles: context.storage.entities.checker(),
            plain_members_end: if has_plain_members { context.storage.entities.ids().len() } else { 0 },
            direct: terms.is_direct(context),
            count: OnceLock::new(),
            first_slots: OnceLock::new(),
            touched: if is_followed { touched } else { std::ptr::null_mut() },
        };
        let excluded = scope.matches.only_excluded().filter(|_| terms.is_plain && source.is_used_up());
        let (filtered, excluded) = (excluded.is_none(), excluded.map_or(&[][..], BitSet::words));
        let is_plain = scope.direct && !filtered && !hides_current;
        let plain = if is_plain { scope.handles.quick() } else { QuickChecker::default() };
        Ok(HeldView { fetch, scope, plain, excluded, filtered, hides_current: *hides_current, group })
    }

    #[inline(always)]
    fn handle<'h>(held: &'h Self::Held<'_>) -> Self::Handle<'h> {
        let HeldView { fetch, ref scope, plain, excluded, filtered, hides_current, .. } = *held;
        ViewHandle { fetch, scope, plain, excluded, filtered, hides_current }
    }

    #[inline(always)]
    unsafe fn item<'h>(handle: Self::Handle<'h>, slot: u32) -> View<'h, Q> {
        let ViewHandle { mut fetch, scope, plain, excluded, filtered, hides_current } = handle;
        // Outside any turn there is nobody to hide, and no entity has the slot before `NO_SLOT` either.
        Q::aim(&mut fetch, At { current: slot.min(NO_SLOT - 1), pair: std::ptr::null_mut() });
        View { fetch, scope, plain, excluded, filtered, hidden: if hides_current { slot } else { NO_SLOT } }
    }
}

/// `name: view(…) in G`
pub struct GroupViewOf<Q, G>(PhantomData<(Q, G)>);

impl<Q, G> Sealed for GroupViewOf<Q, G> {}

impl<Q: Terms, G> Uses for GroupViewOf<Q, G> {
    type Held<'w> = HeldView<'w, Q>;
    type Handle<'h> = (ViewHandle<'h, Q::Fetch>, &'h GroupState);
    type Item<'t> = GroupView<'t, Q, G>;
    const HAS_VIEW: bool = true;

    #[inline]
    fn hold<'w>(planned: &mut Planned<'w>) -> Result<Self::Held<'w>> {
        ViewOf::<Q>::hold(planned)
    }

    #[inline(always)]
    fn handle<'h>(held: &'h Self::Held<'_>) -> Self::Handle<'h> {
        (ViewOf::<Q>::handle(held), held.group.unwrap_or_else(|| unplanned()))
    }

    #[inline(always)]
    unsafe fn item<'h>((view, group): Self::Handle<'h>, slot: u32) -> Self::Item<'h> {
        // SAFETY: the caller's promise is the same.
        GroupView { view: unsafe { ViewOf::<Q>::item(view, slot) }, group, marker: PhantomData }
    }
}

macro_rules! tuple_uses {
    ($($entry:ident $index:tt)*) => {
        #[allow(clippy::unused_unit, unused_unsafe, reason = "for the empty tuple")]
        impl<$($entry: Uses),*> Uses for ($($entry,)*) {
            type Held<'w> = ($($entry::Held<'w>,)*);
            type Handle<'h> = ($($entry::Handle<'h>,)*);
            type Item<'t> = ($($entry::Item<'t>,)*);
            const HAS_VIEW: bool = false $(|| $entry::HAS_VIEW)*;

            #[inline(always)]
            fn hold<'w>(_planned: &mut Planned<'w>) -> Result<Self::Held<'w>> {
                // `?` would bring two more functions to compile for each type of entry.
                Ok(($(match $entry::hold(_planned) { Ok(held) => held, Err(error) => return Err(error) },)*))
            }

            #[inline(always)]
            fn handle<'h>(_held: &'h Self::Held<'_>) -> Self::Handle<'h> {
                ($($entry::handle(&_held.$index),)*)
            }

            #[inline(always)]
            unsafe fn item<'h>(_handle: Self::Handle<'h>, _slot: u32) -> Self::Item<'h> {
                // SAFETY: the caller's promise covers each entry.
                unsafe { ($($entry::item(_handle.$index, _slot),)*) }
            }
        }
    };
}
// The macros nest a longer list. Tuples of up to 16 entries would take ten times as long to check.
for_each_tuple!(tuple_uses [] A 0 B 1 C 2 D 3);
