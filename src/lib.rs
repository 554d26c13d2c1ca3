//! An entity-component-system framework for games and simulations.
//!
//! Behaviour is written with [`system!`], [`game_loop!`] and [`group!`], and all state lives in a [`World`]. A tick gives
//! the same result on any number of threads and across a save. The manual is in the package's `docs` folder.

#[cfg(feature = "console")]
#[doc(inline)]
pub use rift_console as console;
pub use rift_core::{
    Bundle, Candidate, Children, Commands, Component, Conflict, Coordinates, Delay, Despawned, Difference, Dropped,
    Entity, EntityCommands, EntityId, EntityLater, Error, Event, Excludable, Filter, Group, GroupView, Inactive,
    Joined, Joining, Key, KeyedBy, Later, Left, Members, Name, OldValue, OneRelation, Panicked, Parcel, Parent,
    PositionedBy, Profile, Query, QueryIter, ReadQuery, Readable, ReadableEvent, ReadableRelation, Related, Relation,
    Removed, Resource, Result, Rng, SaveFault, Serializable, Snapshot, SpawnCommands, Spawned, SystemProfile, Time,
    Unrelated, View, Watch, World, WorldLater,
};
#[cfg(feature = "journal")]
#[doc(inline)]
pub use rift_journal as journal;
#[cfg(feature = "kit")]
#[doc(inline)]
pub use rift_kit as kit;
pub use rift_loop::{
    GameLoop, OnRender, OnUpdate, Render, Schedule, ScheduledSystem, System, Turn, Update, game_loop, group, system,
};
pub use rift_macros::{Bundle, Component, Event, Relation, Resource, component, event, relation, resource};
#[cfg(feature = "net")]
#[doc(inline)]
pub use rift_net as net;
#[cfg(feature = "scene")]
#[doc(inline)]
pub use rift_scene as scene;
#[cfg(feature = "zones")]
#[doc(inline)]
pub use rift_zones as zones;

/// What generated code needs. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use rift_loop::__private::*;
    // Only this crate needs serde's derive, so that no other has to wait for it to be compiled.
    pub use serde;
}

/// Everything that a game needs: `use rift::prelude::*`.
pub mod prelude {
    pub use crate::{
        Bundle, Children, Commands, Component, Despawned, Entity, EntityCommands, EntityId, Event, Filter, GameLoop,
        Group, GroupView, Inactive, Joined, Left, Name, OnRender, OnUpdate, Parent, Removed, Render, Resource, Rng,
        Snapshot, Spawned, System, Time, Turn, Update, View, World, game_loop, group, system,
    };
}

#[cfg(doctest)]
mod manual;
