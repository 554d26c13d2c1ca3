//! The events that the world itself emits.

use std::fmt;
use std::marker::PhantomData;

use super::{EventInfo, EventKind};
use crate::base::{Entity, short_name};
use crate::group::{Group, GroupInfo};
use crate::storage::ReadableRelation;
use crate::types::{EntityWrapper, Event, Readable, TypeInfo};

/// Any [`Event`], or one of [`Spawned`], [`Despawned`], [`Removed`], [`Joined`], [`Left`], [`Related`] and [`Unrelated`].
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
    Spawned => EventKind::Spawned
}
builtin_event! {
    /// An entity was despawned.
    Despawned => EventKind::Despawned
}
builtin_event! {
    /// An entity lost its `T`, by a removal or a despawn. Replacing a `T` is no removal.
    Removed<T: Readable> => EventKind::Removed(TypeInfo::component::<T>())
}
builtin_event! {
    /// An entity became a member of `G`. A system's first run also gets one for each entity that already is.
    Joined<G: Group> => EventKind::Joined(GroupInfo::of::<G>())
}
builtin_event! {
    /// An entity stopped being a member of `G`, perhaps by a despawn.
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
    Related
}
pair_event! {
    /// A pair of the relation `R` ended: by `unrelate`, by a despawn, or by a new target of a `one` relation.
    Unrelated
}
