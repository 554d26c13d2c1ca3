use crate::description::Description;

use crate::{Commands, Entity};

/// What `on_attach` and `on_detach` take.
pub type Hook<T> = fn(Entity, &T, &Commands<'_>);

/// Data that an entity can have. Implement it with `#[derive(Component)]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a component that can be written",
    label = "needs `#[derive(Component)]`",
    note = "the built-in `Name`, `Parent` and `Children` are read-only: use `set_name`, `set_parent` and `unparent`"
)]
pub trait Component: Sized + Send + Sync + 'static {
    #[doc(hidden)]
    const TRANSIENT: bool = false;
    #[doc(hidden)]
    const ON_ATTACH: Option<Hook<Self>> = None;
    #[doc(hidden)]
    const ON_DETACH: Option<Hook<Self>> = None;

    #[doc(hidden)]
    fn __describe() -> Description<Self> {
        Description::new()
    }
}

/// Any [`Component`], or one of the read-only built-ins `Name`, `Parent` and `Children`.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a component", label = "needs `#[derive(Component)]`")]
pub trait Readable: Sized + Send + Sync + 'static {
    #[doc(hidden)]
    fn __stored_description() -> Description<Self>;
}

#[diagnostic::do_not_recommend]
impl<T: Component> Readable for T {
    fn __stored_description() -> Description<Self> {
        T::__describe().of_component()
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
