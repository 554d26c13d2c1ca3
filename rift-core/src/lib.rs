//! The storage, queries, commands, events and persistence of Rift.
//!
//! Programs depend on `rift-ecs`, which re-exports the supported part of this crate.

/// Calls a macro with the names and indexes of each tuple of up to 16 parts.
macro_rules! for_each_tuple {
    ($call:ident) => {
        for_each_tuple!($call [] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11 M 12 N 13 O 14 P 15);
    };
    ($call:ident [$($done:tt)*]) => {
        $call!($($done)*);
    };
    ($call:ident [$($done:tt)*] $name:ident $index:tt $($rest:tt)*) => {
        $call!($($done)*);
        for_each_tuple!($call [$($done)* $name $index] $($rest)*);
    };
}

// The layers, from the bottom up. Each imports only from those before it; see `tests/layers.rs`.
mod base;

mod types;

mod storage;

mod change;

mod selection;

mod space;

mod group;

mod event;

mod timer;

mod command;
mod world;

mod system;

mod query;

mod persist;

mod parcel;

#[cfg(feature = "reflect")]
mod reflect;

mod derive;

#[cfg(feature = "journal")]
mod journalling;
#[cfg(feature = "net")]
mod replicating;
#[cfg(feature = "journal")]
mod zoning;

pub use base::{Conflict, Entity, EntityId, Error, Result, Rng, SaveFault, Time};
pub use command::{Commands, EntityCommands, EntityLater, Later, SpawnCommands};
pub use event::{Despawned, Joined, Left, ReadableEvent, Related, Removed, Spawned, Unrelated};
pub use group::{Candidate, Filter, Group, Key, KeyedBy, PositionedBy};
pub use parcel::Parcel;
pub use persist::{Difference, Dropped, Serializable, Snapshot};
pub use query::{GroupView, Joining, Query, QueryIter, ReadQuery, View, Watch};
pub use space::Coordinates;
pub use storage::ReadableRelation;
pub use timer::Delay;
pub use types::{Children, Event, Excludable, Inactive, Name, OldValue, Panicked, Parent, Readable, Resource};
pub use world::{Bundle, Component, Members, OneRelation, Profile, Relation, SystemProfile, World, WorldLater};

/// What generated code and Rift's other crates need. It may change in any release.
#[doc(hidden)]
#[allow(missing_docs, reason = "it is no public interface")]
pub mod __private {
    pub use inventory;

    pub use crate::base::{DEFAULT_TICK, IdMap, short_name, without_paths};
    pub use crate::derive::*;
    pub use crate::persist::LinkedType;
    pub use crate::query::{
        EventsOf, GroupViewOf, JoinAll, JoinOne, MaybeJoinOne, MaybeRead, MaybeWrite, PairData, Passes, Read, Turn,
        Unused, ViewOf, WatchOf, Write, map_jobs,
    };
    #[cfg(feature = "reflect")]
    pub use crate::reflect::*;
    pub use crate::storage::{Many, One, Rules};
    pub use crate::system::{Declaration, JoinKind, Pass};
    pub use crate::types::{Defaultable, Description, Property, TypeInfo};
    pub use crate::world::{ComponentSink, Hook, Require, Requirements, TypeVisitor};

    /// A number that no other world of this process has. A restore or a load keeps it.
    pub fn world_id(world: &crate::World) -> u64 {
        world.data().id
    }

    /// How many packs the loops have chosen, so that a test can tell that it covers them.
    #[cfg_attr(debug_assertions, inline)]
    pub fn pack_count(world: &crate::World) -> usize {
        world.data().storage.packs().count()
    }
}

/// What the journal needs of a world. It may change in any release.
#[cfg(feature = "journal")]
#[doc(hidden)]
#[allow(missing_docs, reason = "it is no public interface")]
pub mod __journalling {
    pub use crate::journalling::*;
}

/// What replication needs of a world. It may change in any release.
#[cfg(feature = "net")]
#[doc(hidden)]
#[allow(missing_docs, reason = "it is no public interface")]
pub mod __replicating {
    pub use crate::replicating::*;
}

/// What a zone needs of a world. It may change in any release.
#[cfg(feature = "journal")]
#[doc(hidden)]
#[allow(missing_docs, reason = "it is no public interface")]
pub mod __zoning {
    pub use crate::zoning::*;
}

/// What the loop crate needs to run systems. It may change in any release.
#[doc(hidden)]
#[allow(missing_docs, reason = "it is no public interface")]
pub mod __driving {
    pub use crate::base::{Audience, FirstPanic, HAS_OPERATING_SYSTEM, ToList, check_operating_system};
    pub use crate::change::Freshness;
    pub use crate::command::{IdleQueue, Queue};
    pub use crate::event::{Lifetime, RosterKey};
    pub use crate::persist::check_savable;
    pub use crate::query::{Moment, Occasion, Uses};
    pub use crate::storage::{PackRule, PoolId};
    pub use crate::system::{
        Access, BoundSystem, DeclaredJoin, DeclaredTerm, DeclaredTerms, Driver, JoinKind, Layout, Links, Load, Order,
        bind, link,
    };
    pub use crate::types::ErasedBox;
    pub use crate::world::{LoopClock, Stop};
}
