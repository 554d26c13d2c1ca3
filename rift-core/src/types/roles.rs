//! The traits of the types that a world stores.

use super::Description;

/// Any [`Component`](crate::Component), or one of the read-only built-ins `Name`, `Parent` and `Children`.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a component", label = "needs `#[derive(Component)]`")]
pub trait Readable: Sized + Send + Sync + 'static {
    #[doc(hidden)]
    fn __stored_description() -> Description<Self>;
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
    note = "only the world emits `Spawned`, `Despawned`, `Removed`, `Joined` and `Left`"
)]
pub trait Event: Sized + Send + Sync + 'static {
    #[doc(hidden)]
    const TRANSIENT: bool = false;

    #[doc(hidden)]
    fn __describe() -> Description<Self> {
        Description::new()
    }
}
