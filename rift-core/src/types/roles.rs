//! The traits of the types that a world stores.

use super::{Description, TypeInfo};

/// Any [`Component`](crate::Component), or one of the read-only built-ins `Name`, `Parent` and `Children`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a component",
    label = "needs `#[derive(Component)]`",
    note = "if it is a relation, follow it: `{Self} -> [Entity]`, or `{Self} -> (Entity)` for a `one` relation",
    note = "if it is an event, read it in `uses`: `name: events({Self})`"
)]
pub trait Readable: Sized + Send + Sync + 'static {
    #[doc(hidden)]
    fn __stored_description() -> Description<Self>;
}

/// What an entity can be asked to lack: a component, or a target of a relation.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is neither a component nor a relation",
    label = "needs `#[derive(Component)]` or `#[derive(Relation)]`"
)]
pub trait Excludable: 'static {
    /// The type of the pool that holds the entities which have it.
    #[doc(hidden)]
    fn __pool_type() -> &'static TypeInfo;

    #[doc(hidden)]
    fn __pool_type_id() -> std::any::TypeId {
        Self::__pool_type().id()
    }
}

#[diagnostic::do_not_recommend]
impl<T: Readable> Excludable for T {
    fn __pool_type() -> &'static TypeInfo {
        TypeInfo::component::<T>()
    }

    #[inline]
    fn __pool_type_id() -> std::any::TypeId {
        std::any::TypeId::of::<T>()
    }
}

/// A value of which the world holds at most one. Implement it with `#[derive(Resource)]`.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a resource", label = "needs `#[derive(Resource)]`")]
pub trait Resource: Sized + Send + Sync + 'static {
    #[doc(hidden)]
    const TRANSIENT: bool = false;

    #[doc(hidden)]
    fn __describe() -> Description<Self> {
        Description::new()
    }
}

/// A message from one system to others. Implement it with `#[derive(Event)]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an event that can be emitted",
    label = "needs `#[derive(Event)]`",
    note = "only the world emits `Spawned`, `Despawned`, `Removed`, `Joined`, `Left`, `Related` and `Unrelated`"
)]
pub trait Event: Sized + Send + Sync + 'static {
    #[doc(hidden)]
    const TRANSIENT: bool = false;

    #[doc(hidden)]
    fn __describe() -> Description<Self> {
        Description::new()
    }
}
