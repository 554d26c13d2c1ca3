//! The traits of the types that a world stores.

use super::{Description, TypeInfo};

/// Any [`Component`](crate::Component), or one of the read-only built-ins `Name`, `Parent` and `Children`.
///
/// ```
/// use rift::prelude::*;
///
/// fn count<T: rift::Readable>(world: &World) -> usize {
///     world.query::<Entity>().with::<T>().count()
/// }
///
/// let mut world = World::new();
/// let hero = world.spawn(());
/// world.set_name(hero, "ada")?;
/// assert_eq!((count::<Name>(&world), count::<Parent>(&world)), (1, 0));
/// # Ok::<(), rift::Error>(())
/// ```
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
///
/// ```
/// use rift::prelude::*;
///
/// #[derive(Component)] struct Boat;
/// #[rift::relation(one)] struct MooredAt;
///
/// system! { SinkUnless<T: rift::Excludable>(Boat, !T) { run { entity.despawn(); } } }
///
/// let mut world = World::new();
/// let (pier, moored, adrift) = (world.spawn(()), world.spawn(Boat), world.spawn(Boat));
/// world.relate(moored, MooredAt, pier)?;
/// SinkUnless::<MooredAt>::run_once(&mut world)?;
/// assert!(world.contains(moored) && !world.contains(adrift));
/// # Ok::<(), rift::Error>(())
/// ```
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
///
/// ```
/// use rift::prelude::*;
///
/// #[derive(Resource)] struct Score(u32);
///
/// let mut world = World::new();
/// world.insert_resource(Score(0));
/// world.resource_mut::<Score>().unwrap().0 += 10;
/// assert_eq!(world.resource::<Score>().unwrap().0, 10);
/// ```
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
///
/// ```
/// use rift::prelude::*;
///
/// #[derive(Event)] struct Goal;
/// #[derive(Resource)] struct Score(usize);
///
/// system! { Count { uses { goals: events(Goal), score: mut Score } run { score.0 += goals.len(); } } }
///
/// let mut world = World::new();
/// world.insert_resource(Score(0));
/// world.emit(Goal);
/// Count::run_once(&mut world)?;
/// assert_eq!(world.resource::<Score>().unwrap().0, 1);
/// # Ok::<(), rift::Error>(())
/// ```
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
