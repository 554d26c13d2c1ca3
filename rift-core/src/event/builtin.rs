//! The events that the world itself emits.

use std::fmt;
use std::marker::PhantomData;

use super::{EventInfo, EventKind};
use crate::base::{Entity, short_name};
use crate::group::{Group, GroupInfo};
use crate::storage::ReadableRelation;
use crate::types::{EntityWrapper, Event, Readable, TypeInfo};

/// Any [`Event`], or one of [`Spawned`], [`Despawned`], [`Removed`], [`Joined`], [`Left`], [`Related`] and [`Unrelated`].
///
/// ```
/// use rift::prelude::*;
///
/// #[rift::resource(default)] #[derive(Default)] struct Tally(usize);
///
/// system! {
///     Count<E: rift::ReadableEvent> {
///         uses { events: events(E), tally: mut Tally }
///         run { tally.0 += events.len(); }
///     }
/// }
/// game_loop! { Game { main(Count<Spawned>) } }
///
/// let mut world = World::new();
/// Game::start(&mut world)?;
/// world.spawn(());
/// Game::tick(&mut world)?;
/// assert_eq!(world.resource(), Some(&Tally(1)));
/// # Ok::<(), rift::Error>(())
/// ```
#[diagnostic::on_unimplemented(message = "`{Self}` is not an event", label = "needs `#[derive(Event)]`")]
pub trait ReadableEvent: 'static {
    #[doc(hidden)]
    fn __info() -> EventInfo;
}

#[diagnostic::do_not_recommend]
impl<E: Event> ReadableEvent for E {
    fn __info() -> EventInfo {
        EventInfo { kind: EventKind::User(TypeInfo::event::<E>()), name: short_name::<E>, wrap: |events| events }
    }
}

macro_rules! builtin_event {
    ($(#[$doc:meta])* $name:ident$(<$param:ident: $bound:ident>)? => $kind:expr) => {
        $(#[$doc])*
        #[repr(transparent)]
        #[non_exhaustive]
        pub struct $name$(<$param>)? {
            /// The entity that it happened to.
            pub entity: Entity,
            $(marker: PhantomData<fn() -> $param>,)?
        }

        impl$(<$param: $bound>)? ReadableEvent for $name$(<$param>)? {
            fn __info() -> EventInfo {
                EventInfo { kind: $kind, name: short_name::<Self>, wrap: |entities| entities.wrapped::<Self>() }
            }
        }

        // SAFETY: it is `repr(transparent)` over `Entity`, as declared above.
        unsafe impl$(<$param: 'static>)? EntityWrapper for $name$(<$param>)? {
            type Entities = Entity;
        }

        impl$(<$param>)? Copy for $name$(<$param>)? {}

        impl$(<$param>)? Clone for $name$(<$param>)? {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl$(<$param>)? PartialEq for $name$(<$param>)? {
            fn eq(&self, other: &Self) -> bool {
                self.entity == other.entity
            }
        }

        impl$(<$param>)? Eq for $name$(<$param>)? {}

        impl$(<$param>)? fmt::Debug for $name$(<$param>)? {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(&short_name::<Self>()).field("entity", &self.entity).finish()
            }
        }
    };
}

builtin_event! {
    /// An entity was spawned.
    ///
    /// ```
    /// use rift::prelude::*;
    ///
    /// #[derive(Component)] struct Greeted;
    ///
    /// system! {
    ///     Greet {
    ///         uses { newcomers: events(Spawned) }
    ///         run { for newcomer in newcomers { commands.entity(newcomer.entity).add(Greeted); } }
    ///     }
    /// }
    /// game_loop! { Game { main(Greet) } }
    ///
    /// let mut world = World::new();
    /// Game::start(&mut world)?;
    /// let guest = world.spawn(());
    /// Game::tick(&mut world)?;
    /// assert!(world.has::<Greeted>(guest));
    /// # Ok::<(), rift::Error>(())
    /// ```
    Spawned => EventKind::Spawned
}
builtin_event! {
    /// An entity was despawned.
    ///
    /// ```
    /// use rift::prelude::*;
    ///
    /// #[derive(Component)] struct Grave(Entity);
    ///
    /// system! {
    ///     Bury {
    ///         uses { deaths: events(Despawned) }
    ///         run { for death in deaths { commands.spawn(Grave(death.entity)); } }
    ///     }
    /// }
    /// game_loop! { Game { main(Bury) } }
    ///
    /// let mut world = World::new();
    /// let king = world.spawn(());
    /// Game::start(&mut world)?;
    /// world.despawn(king)?;
    /// Game::tick(&mut world)?;
    /// assert!(world.query::<&Grave>().map(|grave| grave.0).eq([king]));
    /// # Ok::<(), rift::Error>(())
    /// ```
    Despawned => EventKind::Despawned
}
builtin_event! {
    /// An entity lost its `T`, by a removal or a despawn. Replacing a `T` is no removal.
    ///
    /// ```
    /// use rift::prelude::*;
    ///
    /// #[derive(Component)] struct Shield;
    /// #[derive(Component)] struct Afraid;
    ///
    /// system! {
    ///     Panic {
    ///         uses { losses: events(Removed<Shield>) }
    ///         run { for loss in losses { commands.entity(loss.entity).add(Afraid); } }
    ///     }
    /// }
    /// game_loop! { Game { main(Panic) } }
    ///
    /// let mut world = World::new();
    /// let squire = world.spawn(Shield);
    /// Game::start(&mut world)?;
    /// world.remove::<Shield>(squire);
    /// Game::tick(&mut world)?;
    /// assert!(world.has::<Afraid>(squire));
    /// # Ok::<(), rift::Error>(())
    /// ```
    Removed<T: Readable> => EventKind::Removed(TypeInfo::component::<T>())
}
builtin_event! {
    /// An entity became a member of `G`. A system's first run also gets one for each entity that already is.
    ///
    /// ```
    /// use rift::prelude::*;
    ///
    /// #[derive(Component)] struct Health(i32);
    /// #[derive(Component)] struct Fleeing;
    /// group! { Wounded(Health) { where { (health) -> health.0 < 5 } } }
    ///
    /// system! {
    ///     Flee {
    ///         uses { wounded: events(Joined<Wounded>) }
    ///         run { for joined in wounded { commands.entity(joined.entity).add(Fleeing); } }
    ///     }
    /// }
    /// game_loop! { Game { main(Flee) } }
    ///
    /// let mut world = World::new();
    /// let rat = world.spawn(Health(2));
    /// Game::tick(&mut world)?;
    /// assert!(world.has::<Fleeing>(rat));
    /// # Ok::<(), rift::Error>(())
    /// ```
    Joined<G: Group> => EventKind::Joined(GroupInfo::of::<G>())
}
builtin_event! {
    /// An entity stopped being a member of `G`, perhaps by a despawn.
    ///
    /// ```
    /// use rift::prelude::*;
    ///
    /// #[derive(Component)] struct Health(i32);
    /// #[derive(Component)] struct Fleeing;
    /// group! { Wounded(Health) { where { (health) -> health.0 < 5 } } }
    ///
    /// system! {
    ///     Rally {
    ///         uses { healed: events(Left<Wounded>) }
    ///         run { for left in healed { commands.entity(left.entity).remove::<Fleeing>(); } }
    ///     }
    /// }
    /// game_loop! { Game { main(Rally) } }
    ///
    /// let mut world = World::new();
    /// let rat = world.spawn((Health(2), Fleeing));
    /// Game::tick(&mut world)?;
    /// world.add(rat, Health(9))?;
    /// Game::tick(&mut world)?;
    /// assert!(!world.has::<Fleeing>(rat));
    /// # Ok::<(), rift::Error>(())
    /// ```
    Left<G: Group> => EventKind::Left(GroupInfo::of::<G>())
}

macro_rules! pair_event {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[repr(C)]
        #[non_exhaustive]
        pub struct $name<R> {
            /// The pair's source.
            pub entity: Entity,
            /// The pair's target.
            pub target: Entity,
            marker: PhantomData<fn() -> R>,
        }

        impl<R: ReadableRelation> ReadableEvent for $name<R> {
            fn __info() -> EventInfo {
                let kind = EventKind::$name(TypeInfo::component::<R::Targets>());
                EventInfo { kind, name: short_name::<Self>, wrap: |pairs| pairs.wrapped::<Self>() }
            }
        }

        // SAFETY: it is two entities under `repr(C)`, as declared above.
        unsafe impl<R: 'static> EntityWrapper for $name<R> {
            type Entities = [Entity; 2];
        }

        impl<R> Copy for $name<R> {}

        impl<R> Clone for $name<R> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<R> PartialEq for $name<R> {
            fn eq(&self, other: &Self) -> bool {
                (self.entity, self.target) == (other.entity, other.target)
            }
        }

        impl<R> Eq for $name<R> {}

        impl<R> fmt::Debug for $name<R> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(&short_name::<Self>()).field("entity", &self.entity).field("target", &self.target).finish()
            }
        }
    };
}

pair_event! {
    /// A pair of the relation `R` began. Giving a pair new data is no beginning. A symmetric pair gives one for each end.
    ///
    /// ```
    /// use rift::prelude::*;
    ///
    /// #[rift::relation(one)] struct Attacks;
    /// #[derive(Component)] struct Alert;
    ///
    /// system! {
    ///     Warn {
    ///         uses { attacks: events(rift::Related<Attacks>) }
    ///         run { for attack in attacks { commands.entity(attack.target).add(Alert); } }
    ///     }
    /// }
    /// game_loop! { Game { main(Warn) } }
    ///
    /// let mut world = World::new();
    /// let (wolf, sheep) = (world.spawn(()), world.spawn(()));
    /// Game::start(&mut world)?;
    /// world.relate(wolf, Attacks, sheep)?;
    /// Game::tick(&mut world)?;
    /// assert!(world.has::<Alert>(sheep));
    /// # Ok::<(), rift::Error>(())
    /// ```
    Related
}
pair_event! {
    /// A pair of the relation `R` ended: by `unrelate`, by a despawn, or by a new target of a `one` relation.
    ///
    /// ```
    /// use rift::prelude::*;
    ///
    /// #[rift::relation(one)] struct Attacks;
    /// #[derive(Component)] struct Idle;
    ///
    /// system! {
    ///     Rest {
    ///         uses { ended: events(rift::Unrelated<Attacks>) }
    ///         run { for attack in ended { commands.entity(attack.entity).add(Idle); } }
    ///     }
    /// }
    /// game_loop! { Game { main(Rest) } }
    ///
    /// let mut world = World::new();
    /// let (wolf, sheep) = (world.spawn(()), world.spawn(()));
    /// world.relate(wolf, Attacks, sheep)?;
    /// Game::start(&mut world)?;
    /// world.despawn(sheep)?;
    /// Game::tick(&mut world)?;
    /// assert!(world.has::<Idle>(wolf));
    /// # Ok::<(), rift::Error>(())
    /// ```
    Unrelated
}
