use super::hooks::HookCalls;
use super::{Require, World};
use crate::base::Entity;
use crate::command::Commands;
use crate::storage::PoolId;
use crate::types::{Description, Readable, Slice};

/// What `on_attach` and `on_detach` take.
pub type Hook<T> = fn(Entity, &T, &Commands<'_>);

/// Data that an entity can have. Implement it with `#[derive(Component)]`.
///
/// ```
/// use rift::prelude::*;
///
/// #[derive(Component)] struct Health(i32);
///
/// let mut world = World::new();
/// let goblin = world.spawn(Health(10));
/// world.get_mut::<Health>(goblin).unwrap().0 -= 3;
/// assert_eq!(world.remove::<Health>(goblin).unwrap().0, 7);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a component that can be written",
    label = "needs `#[derive(Component)]`",
    note = "the built-in `Name`, `Parent` and `Children` are read-only: use `set_name`, `set_parent` and `unparent`",
    note = "if it is a relation, write its data in a join: `{Self} -> [mut {Self}]`"
)]
pub trait Component: Sized + Send + Sync + 'static {
    #[doc(hidden)]
    const TRANSIENT: bool = false;
    #[doc(hidden)]
    const ON_ATTACH: Option<Hook<Self>> = None;
    #[doc(hidden)]
    const ON_DETACH: Option<Hook<Self>> = None;

    /// Asks for each component that it `requires`.
    #[doc(hidden)]
    const REQUIRES: Option<Require> = None;

    #[doc(hidden)]
    fn __describe() -> Description<Self> {
        Description::new()
    }
}

#[diagnostic::do_not_recommend]
impl<T: Component> Readable for T {
    fn __stored_description() -> Description<Self> {
        let mut description = T::__describe();
        description.info.transient = T::TRANSIENT;
        description.info.attach(const { Placing::of::<T>() });
        description
    }
}

/// A component's `on_detach`, to call without knowing the type.
#[derive(Clone, Copy)]
pub(super) struct DetachHook(pub fn(Entity, Slice<'_>, &Commands<'_>));

/// Attached to a writable component: what it takes to add and remove one whose type is known only at run time.
pub struct Placing {
    pub(super) requires: Option<Require>,
    pub(super) on_attach: Option<fn(&mut World, Entity, PoolId)>,
    pub(super) on_detach: Option<DetachHook>,
    #[cfg(feature = "reflect")]
    pub assign: fn(&mut World, Entity, crate::types::Values),
}

impl Placing {
    #[cfg(feature = "reflect")]
    pub fn has_hook_or_requirement(&self) -> bool {
        self.on_attach.is_some() || self.requires.is_some()
    }

    /// Called in a constant, so that a debug build compiles nothing for a hook that is not there.
    const fn of<T: Component>() -> Self {
        let on_detach = DetachHook(|entity, value, commands| {
            T::ON_DETACH.inspect(|hook| hook(entity, &value.of::<T>()[0], commands));
        });
        Self {
            requires: T::REQUIRES,
            on_attach: HookCalls::<T>::ON_ATTACH,
            on_detach: if T::ON_DETACH.is_some() { Some(on_detach) } else { None },
            #[cfg(feature = "reflect")]
            assign: |world, entity, mut value| {
                if let (Some(old), Some(new)) = (world.get_mut::<T>(entity), value.pop()) {
                    *old = new;
                }
            },
        }
    }
}
