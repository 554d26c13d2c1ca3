//! A resource beside what it was.

use std::borrow::Borrow;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use super::planned::unplanned;
use super::uses::{Planned, stand_in};
use super::{Sealed, Uses};
use crate::base::Result;
use crate::system::Use;

/// A resource, as `watch(R)` in `uses` gives it. It derefs to the resource, and compares that with what it was when the
/// loop last reached this system, whether or not `when` let the system run.
///
/// ```
/// use rift::prelude::*;
///
/// #[rift::resource] enum Sky { Day, Night }
/// #[rift::component] struct Bat;
///
/// system! {
///     Dusk {
///         uses { sky: watch(Sky) }
///         when { sky.became(Sky::Night) }
///         run { commands.spawn(Bat); }
///     }
/// }
///
/// let mut world = World::new();
/// for sky in [Sky::Day, Sky::Night, Sky::Night] {
///     world.insert_resource(sky);
///     Dusk::run_once(&mut world)?;
/// }
/// assert_eq!(world.len(), 1);
/// # Ok::<(), rift::Error>(())
/// ```
pub struct Watch<'w, R> {
    now: &'w R,
    before: Option<&'w R>,
}

impl<'w, R> Watch<'w, R> {
    /// What the resource was. `None` the first time.
    pub fn before(&self) -> Option<&'w R> {
        self.before
    }
}

impl<R: PartialEq> Watch<'_, R> {
    /// Whether it differs from what it was. It does the first time.
    pub fn changed(&self) -> bool {
        self.before != Some(self.now)
    }

    /// Whether it is `value` now, and was not before.
    pub fn became(&self, value: impl Borrow<R>) -> bool {
        self.now == value.borrow() && self.before != Some(value.borrow())
    }

    /// Whether it was `value` before, and is not now.
    pub fn left(&self, value: impl Borrow<R>) -> bool {
        self.before == Some(value.borrow()) && self.now != value.borrow()
    }
}

impl<R> Deref for Watch<'_, R> {
    type Target = R;

    #[inline(always)]
    fn deref(&self) -> &R {
        self.now
    }
}

impl<R> Copy for Watch<'_, R> {}

impl<R> Clone for Watch<'_, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R: fmt::Debug> fmt::Debug for Watch<'_, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.now.fmt(f)
    }
}

/// `name: watch(R)`
pub struct WatchOf<R>(PhantomData<R>);

impl<R> Sealed for WatchOf<R> {}

impl<R: 'static> Uses for WatchOf<R> {
    type Held<'w> = Watch<'w, R>;
    type Handle<'h> = Watch<'h, R>;
    type Item<'t> = Watch<'t, R>;

    fn hold<'w>(planned: &mut Planned<'w>) -> Result<Self::Held<'w>> {
        let &Use::Watch { id, number, .. } = planned.take() else { unplanned() };
        let context = planned.context;
        let now =
            context.resources.cell(id).first_ptr().map_or_else(|| stand_in(context.plan, planned.next - 1), Ok)?;
        // SAFETY: the world and the plan stay borrowed, and a plan names each resource once, so nothing writes this one.
        Ok(Watch { now: unsafe { now.as_ref() }, before: context.watched_before(number).all().of().first() })
    }

    #[inline(always)]
    fn handle<'h>(held: &'h Self::Held<'_>) -> Self::Handle<'h> {
        *held
    }

    #[inline(always)]
    unsafe fn item<'h>(watch: Self::Handle<'h>, _: u32) -> Self::Item<'h> {
        watch
    }
}
