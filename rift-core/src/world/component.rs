use super::components::Attach;
use super::{Require, World};
use crate::base::Entity;
use crate::command::Commands;
use crate::storage::PoolId;
use crate::types::{Description, Readable, Slice, Values};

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
        let description = T::__describe().transient_if(T::TRANSIENT).attach(Placing::of::<T>());
        // A constant chooses, so that a debug build compiles nothing for a hook that is not there.
        match const { if T::ON_DETACH.is_some() { Some(with_detach_hook::<T> as fn(_) -> _) } else { None } } {
            Some(add_hook) => add_hook(description),
            None => description,
        }
    }
}

fn with_detach_hook<T: Component>(description: Description<T>) -> Description<T> {
    description.attach(DetachHook(|entity, value, commands| {
        T::ON_DETACH.inspect(|hook| hook(entity, &value.of::<T>()[0], commands));
    }))
}

/// A component's `on_detach`, for a despawn to call without knowing the type.
#[derive(Clone, Copy)]
pub(super) struct DetachHook(pub fn(Entity, Slice<'_>, &Commands<'_>));

/// Adds and removes a component whose type is known only at run time. Each takes one value.
pub struct Placing {
    /// As one part of a bundle: see [`World::add_untyped`].
    pub(super) put: fn(&mut World, Entity, Values),
    /// Takes the last of the values. It calls no hook, and adds nothing that the type requires.
    pub put_quietly: fn(&mut World, PoolId, u32, &mut Values),
    pub(super) requires: Option<Require>,
    #[cfg(feature = "reflect")]
    has_on_attach: bool,
    #[cfg(feature = "reflect")]
    pub assign: fn(&mut World, Entity, Values),
    pub remove: fn(&mut World, Entity) -> bool,
}

impl Placing {
    #[cfg(feature = "reflect")]
    pub fn has_hook_or_requirement(&self) -> bool {
        self.has_on_attach || self.requires.is_some()
    }

    fn of<T: Component>() -> Self {
        Self {
            put: |world, entity, mut value| {
                if let Some(value) = value.pop::<T>() {
                    Attach(world, entity).put_with_upkeep(value);
                }
            },
            put_quietly: |world, pool, slot, values| {
                if let Some(value) = values.pop::<T>() {
                    world.insert(pool, slot, value);
                }
            },
            requires: T::REQUIRES,
            #[cfg(feature = "reflect")]
            has_on_attach: T::ON_ATTACH.is_some(),
            #[cfg(feature = "reflect")]
            assign: |world, entity, mut value| {
                if let (Some(old), Some(new)) = (world.get_mut::<T>(entity), value.pop()) {
                    *old = new;
                }
            },
            remove: |world, entity| world.remove::<T>(entity).is_some(),
        }
    }
}
