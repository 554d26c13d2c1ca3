//! The world, and the operations on it.

mod bundle;
mod clocks;
mod component;
mod components;
mod despawn;
mod events;
mod groups;
mod hierarchy;
mod hooks;
mod keepsakes;
mod lend;
mod names;
mod opening;
mod pair_order;
mod pairs;
mod pool_notes;
mod profile;
mod relation;
mod release;
mod requires;
mod resources;
mod spawn;
mod status;
mod timers;
mod untyped;

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use bundle::{Bundle, ComponentSink, TypeVisitor, check_distinct};
pub use clocks::{Clocks, LoopClock, Progress};
pub use component::{Component, Hook, Placing};
use foldhash::HashMap;
pub use groups::Members;
pub use keepsakes::{Claim, Keepsakes};
pub use profile::{Profile, SystemProfile};
pub use relation::{OneRelation, Relation, RelationInfo};
pub use requires::{Require, Requirements};
pub use status::{Status, Stop};
pub use timers::{Wait, WorldLater};

use crate::base::{Entity, EntityId, Error, Opaque, Result, opaque};
use crate::change::{ChangeLog, Digests, WatchedResources};
use crate::event::{Events, Rosters};
use crate::group::Groups;
use crate::storage::{Resources, Storage};
use crate::timer::Timers;
use crate::types::{ErasedBox, TypeInfo};

/// All the state of a game: entities, components, resources, events and clocks.
///
/// ```
/// use rift::prelude::*;
///
/// #[derive(Component)] struct Position(f32);
/// #[derive(Component)] struct Velocity(f32);
///
/// let mut world = World::new();
/// let ball = world.spawn((Position(0.0), Velocity(2.0)));
/// for (position, velocity) in world.query_mut::<(&mut Position, &Velocity)>() {
///     position.0 += velocity.0;
/// }
/// assert_eq!(world.get::<Position>(ball).unwrap().0, 2.0);
/// ```
pub struct World {
    data: Opaque<Data>,
    /// Behind a lock, so that `group` and `checksum` can bring it up to date through `&World`. With `&mut World` nothing
    /// is locked.
    tracking: Opaque<Mutex<Tracking>>,
    deferred: Opaque<Deferred>,
    clocks: Opaque<Clocks>,
    /// What the loops have prepared for this world. The core never looks inside.
    loop_cache: Option<ErasedBox>,
}

/// What systems read and write.
pub struct Data {
    pub storage: Storage,
    pub resources: Resources,
    pub events: Events,
    pub names: HashMap<Arc<str>, Entity>,
    pub seed: u64,
    /// The generic types that `load` should know.
    pub registered: Vec<&'static TypeInfo>,
    pub keepsakes: Keepsakes,
    /// Unique in the process, so that a system bound to one world never runs on another.
    pub id: u64,
}

/// The change log, and everything that is kept current from it.
#[derive(Default)]
pub struct Tracking {
    pub changes: ChangeLog,
    pub groups: Groups,
    pub rosters: Rosters,
    pub digests: Digests,
    pub watched_resources: WatchedResources,
    /// Here, because a checksum brings their hash up to date through `&World`.
    pub timers: Timers,
    /// Counts how often watchers and readers of events were replaced or dropped, which systems must then find anew.
    pub epoch: u64,
    /// How many restores and loads have replaced the contents of the world.
    pub restores: u64,
}

/// Work and outcomes that wait for the end of an operation, or for the next tick.
#[derive(Default)]
struct Deferred {
    status: Status,
    hooks: hooks::Hooks,
    pool_notes: pool_notes::PoolNotes,
    loans: Arc<lend::Loans>,
    /// The entities that a despawn has yet to take. It is kept for its memory.
    doomed: Vec<Entity>,
    /// What each tick begins with. A zone takes in its arrivals there, so that a journal replays them with the tick.
    opening: Option<fn(&mut World)>,
}

impl World {
    /// An empty world with the seed 0.
    pub fn new() -> Self {
        Self::with_seed(0)
    }

    /// An empty world. The seed decides what `rng` gives its systems.
    pub fn with_seed(seed: u64) -> Self {
        static WORLDS: AtomicU64 = AtomicU64::new(0);
        let data = Data {
            storage: Storage::new(),
            resources: Resources::default(),
            events: Events::default(),
            names: HashMap::default(),
            seed,
            registered: Vec::new(),
            keepsakes: Keepsakes::default(),
            id: WORLDS.fetch_add(1, Relaxed),
        };
        Self {
            data: opaque(data),
            tracking: opaque(Mutex::default()),
            deferred: opaque(Deferred::default()),
            clocks: opaque(Clocks::default()),
            loop_cache: None,
        }
    }

    /// Whether the entity is alive.
    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.data.storage.entities.contains(entity)
    }

    /// How many entities are alive, inactive ones included.
    pub fn len(&self) -> usize {
        self.data.storage.entities.alive().len()
    }

    /// Whether no entity is alive.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The id of a living entity.
    pub fn id_of(&self, entity: Entity) -> Option<EntityId> {
        self.data.storage.entities.id_of(entity)
    }

    /// The living entity with this id. It costs a binary search, after a first call that sorts the ids.
    #[cfg_attr(debug_assertions, inline)]
    pub fn by_id(&self, id: EntityId) -> Option<Entity> {
        self.data.storage.entities.by_id(id)
    }

    #[inline]
    pub(crate) fn check_alive(&self, entity: Entity) -> Result<()> {
        if self.contains(entity) { Ok(()) } else { Err(Error::DeadEntity { entity }) }
    }

    #[inline(always)]
    pub(crate) fn data(&self) -> &Data {
        &self.data
    }

    /// A panic in user code never leaves the tracking half changed, so a poisoned lock is taken as it is.
    pub(crate) fn lock_tracking(&self) -> MutexGuard<'_, Tracking> {
        self.tracking.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whoever changes the data through this must mark it in the change log.
    #[inline(always)]
    pub(crate) fn parts_mut(&mut self) -> (&mut Data, &mut Tracking) {
        (&mut self.data, self.tracking.get_mut().unwrap_or_else(PoisonError::into_inner))
    }

    #[inline(always)]
    fn changes(&mut self) -> &mut ChangeLog {
        &mut self.parts_mut().1.changes
    }

    #[inline(always)]
    pub(crate) fn loop_cache(&mut self) -> &mut Option<ErasedBox> {
        &mut self.loop_cache
    }
}

impl Default for World {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World").field("entities", &self.len()).field("tick", &self.time().tick).finish_non_exhaustive()
    }
}
