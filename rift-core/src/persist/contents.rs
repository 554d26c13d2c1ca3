//! Everything in a world that affects its future.

use std::sync::Arc;

use super::stored_error::StoredError;
use crate::base::{Audience, FirstPanic, Result, ToList};
use crate::change::{ResourceWatch, Watcher};
use crate::event::{EventQueue, Roster};
use crate::storage::{Entities, Pool, PoolId};
use crate::timer::Timers;
use crate::types::{Cloner, Equal, TypeInfo, Values};
use crate::world::{Data, Progress, Stop, Tracking, World};

/// The plain facts about a world, which hold no value of the user's.
#[derive(Clone, Default)]
pub(crate) struct Ledger {
    pub seed: u64,
    pub stopped: bool,
    /// By name.
    pub loops: Vec<Progress>,
    pub last_loop: Option<Arc<str>>,
    pub poison: Option<String>,
    pub pending_error: Option<StoredError>,
}

/// Everything but the entities and their components.
#[derive(Default)]
pub(crate) struct Surroundings {
    pub ledger: Ledger,
    pub resources: Vec<Values>,
    pub queues: Vec<EventQueue>,
    pub watchers: Vec<(&'static TypeInfo, Watcher)>,
    pub rosters: Vec<Roster>,
    pub resource_watches: Vec<ResourceWatch>,
    pub timers: Timers,
    /// Of a snapshot: for each watcher, its component's `PartialEq`, which only a system can show for a generic type.
    pub equals: Vec<Option<Equal>>,
}

impl Surroundings {
    pub fn discard(self, panics: &mut FirstPanic) {
        panics.drop_each(self.resources);
        panics.drop_each(self.queues);
        panics.drop_each(self.watchers);
        panics.drop_each(self.resource_watches);
        self.timers.discard(panics);
    }
}

/// Contents apart from any world.
#[derive(Default)]
pub(crate) struct Contents {
    pub entities: Entities,
    /// Each with the id that the entities' footprints know it by.
    pub pools: Vec<(Option<PoolId>, Pool)>,
    pub surroundings: Surroundings,
}

/// Contents where they lie. No pool and no resource in here is empty or transient.
pub(crate) struct Borrowed<'a> {
    pub ledger: Ledger,
    pub entities: &'a Entities,
    pub pools: Vec<(Option<PoolId>, &'a Pool)>,
    pub resources: Vec<&'a Values>,
    pub queues: Vec<&'a EventQueue>,
    /// Each with its component's `PartialEq`, where that is known.
    pub watchers: Vec<(&'static TypeInfo, Option<Equal>, &'a Watcher)>,
    pub rosters: Vec<&'a Roster>,
    pub resource_watches: Vec<&'a ResourceWatch>,
    pub timers: &'a Timers,
}

impl World {
    /// The pools that snapshots and saves hold.
    pub(crate) fn lasting_pools(&self) -> impl Iterator<Item = (PoolId, &Pool)> {
        self.data().storage.pools().filter(|(_, pool)| !pool.members().is_empty() && !pool.info().transient)
    }

    pub(crate) fn contents<'a>(&'a self, tracking: &'a mut Tracking) -> Borrowed<'a> {
        let Data { storage, resources, events, seed, .. } = self.data();
        let is_lasting = |watcher: &Watcher| watcher.listing.audience == Audience::Tick;
        let pools = self.lasting_pools().to_list();
        for &(id, _) in &pools {
            if tracking.changes.logs.of(id).is_some_and(|log| log.watchers().iter().any(is_lasting)) {
                tracking.changes.sweep(storage, id);
            }
        }
        // A watcher of a component that no entity has is just like one that is new.
        let mut watchers = Vec::new();
        for &(id, pool) in &pools {
            let Some(log) = tracking.changes.logs.of(id) else { continue };
            for watcher in log.watchers() {
                if is_lasting(watcher) {
                    watchers.push((pool.info(), log.equal().or(pool.info().equal), watcher));
                }
            }
        }
        let ledger = Ledger {
            seed: *seed,
            stopped: self.status().stop == Stop::ByTick,
            loops: self.clocks().lasting(),
            last_loop: self.clocks().active_name().cloned(),
            poison: self.status().poison.clone(),
            pending_error: self.status().pending_error.as_ref().map(StoredError::of),
        };
        Borrowed {
            ledger,
            entities: &storage.entities,
            pools: pools.iter().map(|&(id, pool)| (Some(id), pool)).to_list(),
            resources: resources.cells().iter().filter(|cell| !cell.is_empty() && !cell.info().transient).to_list(),
            queues: events.queues().iter().filter(|queue| queue.channel.is_lasting()).to_list(),
            watchers,
            rosters: tracking.rosters.0.iter().filter(|roster| roster.key.audience == Audience::Tick).to_list(),
            resource_watches: tracking
                .watched_resources
                .0
                .iter()
                .filter(|watch| watch.is_lasting() && !watch.before.is_empty())
                .to_list(),
            timers: &tracking.timers,
        }
    }
}

impl Contents {
    #[cfg_attr(debug_assertions, inline)]
    pub fn borrowed(&self) -> Borrowed<'_> {
        let Surroundings { ledger, resources, queues, watchers, rosters, resource_watches, timers, equals } =
            &self.surroundings;
        Borrowed {
            ledger: ledger.clone(),
            entities: &self.entities,
            pools: self.pools.iter().map(|(id, pool)| (*id, pool)).to_list(),
            resources: resources.iter().to_list(),
            queues: queues.iter().to_list(),
            watchers: watchers.iter().zip(equals).map(|((info, watcher), &equal)| (*info, equal, watcher)).to_list(),
            rosters: rosters.iter().to_list(),
            resource_watches: resource_watches.iter().to_list(),
            timers,
        }
    }
}

/// Panics unless the values are none, or can be cloned.
fn cloned(values: &Values) -> Values {
    if values.is_empty() { Values::new(values.info()) } else { values.cloned(cloner_of(values.info())) }
}

pub(super) fn cloner_of(info: &TypeInfo) -> &Cloner {
    info.cloner().expect("contents are copied only after `check_cloneable`")
}

impl Borrowed<'_> {
    #[cfg_attr(debug_assertions, inline)]
    pub fn check_cloneable(&self) -> Result<()> {
        for (_, pool) in &self.pools {
            pool.info().cloner()?;
        }
        for resource in &self.resources {
            resource.info().cloner()?;
        }
        for queue in &self.queues {
            if !queue.live.is_empty() {
                queue.live.info().cloner()?;
            }
        }
        for watch in &self.resource_watches {
            watch.before.info().cloner()?;
        }
        for timer in self.timers.iter() {
            for value in timer.action.lasting_values() {
                value.info().cloner()?;
            }
        }
        Ok(())
    }

    /// Copies everything, into the memory of `spare_entities` and of the `spare_pools` that fit.
    #[cfg_attr(debug_assertions, inline)]
    pub fn copy(&self, mut spare_entities: Entities, mut spare_pools: Vec<Pool>) -> Contents {
        spare_entities.clone_from(self.entities);
        spare_pools.reverse();
        let pools = self.pools.iter().map(|&(id, pool)| {
            let spare =
                spare_pools.iter().rposition(|spare| spare.info() == pool.info() && spare.label() == pool.label());
            let mut copy =
                spare.map_or_else(|| Pool::new(pool.info(), pool.label().cloned()), |index| spare_pools.remove(index));
            copy.copy_from(pool, cloner_of(pool.info()));
            (id, copy)
        });
        Contents { entities: spare_entities, pools: pools.to_list(), surroundings: self.copy_surroundings() }
    }

    #[cfg_attr(debug_assertions, inline)]
    pub fn copy_surroundings(&self) -> Surroundings {
        let queues = self.queues.iter().map(|queue| {
            let (batches, readers) = queue.lasting_parts();
            EventQueue::from_parts(queue.channel.clone(), cloned(&queue.live), batches, readers)
        });
        Surroundings {
            ledger: self.ledger.clone(),
            resources: self.resources.iter().map(|resource| cloned(resource)).to_list(),
            queues: queues.to_list(),
            watchers: self.watchers.iter().map(|&(info, _, watcher)| (info, watcher.clone())).to_list(),
            rosters: self.rosters.iter().map(|roster| roster.detached()).to_list(),
            resource_watches: self
                .resource_watches
                .iter()
                .map(|watch| ResourceWatch { listing: watch.listing.clone(), before: cloned(&watch.before) })
                .to_list(),
            timers: self.timers.clone(),
            equals: self.watchers.iter().map(|&(_, equal, _)| equal).to_list(),
        }
    }
}
