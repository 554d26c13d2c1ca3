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

mod bitset;
mod builtin;
mod bundle;
mod command;
mod component;
mod description;
mod entity;
mod error;
mod event;
mod group;
mod persist;
mod probe;
mod query;
#[cfg(feature = "reflect")]
mod reflect;
mod rng;
mod schedule;
mod storage;
mod time;
mod track;
mod type_name;
mod world;

pub use builtin::{Children, Inactive, Name, Parent};
pub use bundle::Bundle;
pub use command::{Commands, EntityCommands, SpawnCommands};
pub(crate) use component::Hook;
pub use component::{Component, Readable, Resource};
pub use entity::{Entity, EntityId};
pub use error::{Conflict, Error, Result};
pub use event::{Despawned, Event, Joined, Left, ReadableEvent, Removed, Spawned};
pub use group::{Candidate, Filter, Group, Key, KeyedBy, Members};
pub use persist::{Difference, OldValue, SaveFault, Serializable, Snapshot};
pub use query::{GroupView, Query, QueryIter, ReadQuery, View};
pub use rng::Rng;
pub use schedule::{Profile, SystemProfile};
pub use time::Time;
pub use world::World;

/// What generated code and Rift's other crates need. It may change in any release.
#[doc(hidden)]
#[allow(missing_docs, reason = "it is no public interface")]
pub mod __private {
    pub use inventory;
    pub use serde;

    pub use crate::bundle::{ComponentSink, TypeVisitor};
    pub use crate::component::Hook;
    pub use crate::description::{Description, Detect, Property, Saveable, TypeInfo, Undetected};
    pub use crate::persist::LinkedType;
    pub use crate::probe::{ComponentProbe, Fallback, ResourceProbe, Same, first_fault, refuse, refuse_if};
    pub use crate::query::{EventsOf, GroupViewOf, MaybeRead, MaybeWrite, Passes, Read, Turn, Unused, ViewOf, Write};
    #[cfg(feature = "reflect")]
    pub use crate::reflect::*;
    pub use crate::schedule::{
        Access, Declaration, DeclaredTerm, DeclaredTerms, Halt, LoopCall, LoopSpec, Order, Pass, Phase, Runner, Step,
    };

    pub use crate::time::DEFAULT_TICK;
    pub use crate::track::Freshness;
    pub use crate::type_name::short_name;

    /// How many packs the loops have chosen, so that a test can tell that it covers them.
    pub fn pack_count(world: &crate::World) -> usize {
        world.storage.packs().count()
    }
}
