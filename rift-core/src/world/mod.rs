//! The world, and the operations on it.

mod components;
mod despawn;
mod hierarchy;
mod hooks;
mod lend;
mod names;
mod resources;
mod spawn;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use hashbrown::HashMap;

use crate::command::IdleQueue;
use crate::description::TypeInfo;
use crate::event::Events;
use crate::schedule::{LoopState, Profile, Reviewer};
use crate::storage::{Resources, Storage};
use crate::time::{Clock, DEFAULT_TICK};
use crate::track::SharedTracker;
use crate::{Entity, EntityId, Error, Result, Time};

/// Who has called `commands.stop()`. A stop by render is in no save.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stop {
    No,
    ByRender,
    ByTick,
}

/// All the state of a game: entities, components, resources, events and clocks.
pub struct World {
    pub(crate) storage: Storage,
    pub(crate) resources: Resources,
    pub(crate) events: Events,
    pub(crate) tracker: SharedTracker,
    pub(crate) names: HashMap<Arc<str>, Entity>,
    pub(crate) seed: u64,

    pub(crate) loops: Vec<LoopState>,
    pub(crate) last_loop: Option<usize>,
    /// That of the last render, until the next tick.
    pub(crate) alpha: f32,
    pub(crate) reviewer: Reviewer,
    pub(crate) profile: Option<Box<Profile>>,
    pub(crate) idle_queue: IdleQueue,
    pub(crate) stop: Stop,
    pub(crate) hook_asked_to_stop: bool,
    /// The system that panicked.
    pub(crate) poison: Option<String>,
    /// The error of a command or a hook that had no caller to return it to.
    pub(crate) pending_error: Option<Error>,

    /// The generic types that `load` should know.
    pub(crate) registered: Vec<&'static TypeInfo>,
    /// Unique in the process, so that a loop notices when a system replaces its world.
    pub(crate) id: u64,
    hooks: hooks::Hooks,
    loans: Arc<lend::Loans>,
    /// Reused by each despawn that cascades.
    doomed: Vec<Entity>,
}

impl World {
    /// An empty world with the seed 0.
    pub fn new() -> Self {
        Self::with_seed(0)
    }

    /// An empty world. The seed decides what `rng` gives its systems.
    pub fn with_seed(seed: u64) -> Self {
        static WORLDS: AtomicU64 = AtomicU64::new(0);
        Self {
            storage: Storage::new(),
            resources: Resources::default(),
            events: Events::default(),
            tracker: SharedTracker::default(),
            names: HashMap::new(),
            seed,
            loops: Vec::new(),
            last_loop: None,
            alpha: 0.0,
            reviewer: Reviewer::default(),
            profile: None,
            idle_queue: IdleQueue::default(),
            stop: Stop::No,
            hook_asked_to_stop: false,
            poison: None,
            pending_error: None,
            registered: Vec::new(),
            id: WORLDS.fetch_add(1, Relaxed),
            hooks: hooks::Hooks::default(),
            loans: Arc::default(),
            doomed: Vec::new(),
        }
    }

    /// Whether the entity is alive.
    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.storage.entities.contains(entity)
    }

    /// How many entities are alive, inactive ones included.
    pub fn len(&self) -> usize {
        self.storage.entities.alive().len()
    }

    /// Whether no entity is alive.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The id of a living entity.
    pub fn id_of(&self, entity: Entity) -> Option<EntityId> {
        self.storage.entities.id_of(entity)
    }

    /// The living entity with this id. It costs a binary search.
    pub fn by_id(&self, id: EntityId) -> Option<Entity> {
        self.storage.entities.by_id(id)
    }

    /// The clock of the loop that started or ticked last.
    pub fn time(&self) -> Time {
        self.last_loop.map_or(Clock::new(DEFAULT_TICK), |place| self.loops[place].progress.clock).time(self.alpha)
    }

    /// Whether `commands.stop()` has been called. It stays set until a loop's `run` begins.
    pub fn stopped(&self) -> bool {
        self.stop != Stop::No
    }

    /// Whether a system has panicked, so that ticks return [`Error::Poisoned`].
    pub fn is_poisoned(&self) -> bool {
        self.poison.is_some()
    }

    /// Lets the world tick again after a panic. What the system wrote before it panicked stays written.
    pub fn clear_poison(&mut self) {
        self.poison = None;
    }

    #[inline]
    pub(crate) fn check_alive(&self, entity: Entity) -> Result<()> {
        if self.contains(entity) { Ok(()) } else { Err(Error::DeadEntity { entity }) }
    }

    #[inline(always)]
    pub(crate) fn check_can_tick(&mut self) -> Result<()> {
        self.hook_asked_to_stop = false;
        if self.is_lent() | self.poison.is_some() | self.pending_error.is_some() {
            self.refuse_to_tick()
        } else {
            Ok(())
        }
    }

    #[cold]
    fn refuse_to_tick(&mut self) -> Result<()> {
        self.check_between_ticks("run a loop or a system")?;
        let poisoned = self.poison.clone().map(|system| Error::Poisoned { system });
        poisoned.or_else(|| self.pending_error.take()).map_or(Ok(()), Err)
    }

    /// Keeps the first error for the running tick, or else the next one, to return.
    #[inline]
    pub(crate) fn report(&mut self, result: Result<()>) {
        if let Err(error) = result {
            self.pending_error.get_or_insert(error);
        }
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
