//! Everything in a world that affects its future.

use std::sync::Arc;

use crate::description::TypeInfo;
use crate::event::EventQueue;
use crate::group::GroupLog;
use crate::schedule::{Audience, Progress};
use crate::storage::{Cloner, Entities, Pool, PoolId, Values};
use crate::track::{Tracker, Watcher};
use crate::world::Stop;
use crate::{Error, Result, World};

/// Contents apart from any world.
#[derive(Default)]
pub(super) struct Contents {
    pub seed: u64,
    pub stopped: bool,
    pub entities: Entities,
    /// Each with the place that the entities' footprints give it.
    pub pools: Vec<(Option<PoolId>, Pool)>,
    pub resources: Vec<Values>,
    pub queues: Vec<EventQueue>,
    pub loops: Vec<Progress>,
    pub last_loop: Option<Arc<str>>,
    pub watchers: Vec<(&'static TypeInfo, Watcher)>,
    pub logs: Vec<GroupLog>,
}

/// Contents where they lie. No pool and no resource in here is empty or transient.
pub(super) struct Borrowed<'a> {
    pub seed: u64,
    pub stopped: bool,
    pub entities: &'a Entities,
    pub pools: Vec<(Option<PoolId>, &'a Pool)>,
    pub resources: Vec<&'a Values>,
    pub queues: Vec<&'a EventQueue>,
    pub loops: Vec<&'a Progress>,
    pub last_loop: Option<&'a Arc<str>>,
    pub watchers: Vec<(&'static TypeInfo, &'a Watcher)>,
    pub logs: Vec<&'a GroupLog>,
}

impl Watcher {
    pub(super) fn is_lasting(&self, info: &TypeInfo) -> bool {
        self.listing.audience == Audience::Tick && !info.transient
    }
}

impl World {
    pub(super) fn contents<'a>(&'a self, tracker: &'a Tracker) -> Borrowed<'a> {
        let pools = self.storage.pools().filter(|(_, pool)| !pool.members().is_empty() && !pool.info().transient);
        let loops = self.loops.iter().enumerate().filter(|&(place, state)| {
            !state.is_run_once && (state.progress.startup_from != Some(0) || self.last_loop == Some(place))
        });
        let watchers = tracker.watchers.iter().map(|watcher| (self.storage.pool(watcher.pool).info(), watcher));
        Borrowed {
            seed: self.seed,
            stopped: self.stop == Stop::ByTick,
            entities: &self.storage.entities,
            pools: pools.map(|(id, pool)| (Some(id), pool)).collect(),
            resources: self
                .resources
                .cells()
                .iter()
                .filter(|cell| !cell.is_empty() && !cell.info().transient)
                .collect(),
            queues: self.events.queues().iter().filter(|queue| queue.channel.is_lasting()).collect(),
            loops: loops.map(|(_, state)| &state.progress).collect(),
            last_loop: self.last_loop.map(|place| &self.loops[place].progress.name),
            watchers: watchers.filter(|(info, watcher)| watcher.is_lasting(info)).collect(),
            logs: tracker.logs.iter().filter(|log| log.key.audience == Audience::Tick).collect(),
        }
    }
}

impl Contents {
    pub fn borrowed(&self) -> Borrowed<'_> {
        Borrowed {
            seed: self.seed,
            stopped: self.stopped,
            entities: &self.entities,
            pools: self.pools.iter().map(|(id, pool)| (*id, pool)).collect(),
            resources: self.resources.iter().collect(),
            queues: self.queues.iter().collect(),
            loops: self.loops.iter().collect(),
            last_loop: self.last_loop.as_ref(),
            watchers: self.watchers.iter().map(|(info, watcher)| (*info, watcher)).collect(),
            logs: self.logs.iter().collect(),
        }
    }
}

fn cloner(info: &TypeInfo) -> Result<&Cloner> {
    info.cloner.as_ref().ok_or_else(|| Error::NotCloneable { type_name: info.name() })
}

fn cloned(values: &Values) -> Result<Values> {
    Ok(if values.is_empty() { Values::new(values.info()) } else { values.cloned(cloner(values.info())?) })
}

impl Borrowed<'_> {
    pub fn check_cloneable(&self) -> Result<()> {
        let events = self.queues.iter().map(|queue| &queue.live).filter(|live| !live.is_empty());
        let values = self.resources.iter().copied().chain(events).map(Values::info);
        self.pools.iter().map(|(_, pool)| pool.info()).chain(values).try_for_each(|info| cloner(info).map(drop))
    }

    /// Copies everything, into the memory of `old` where that fits.
    pub fn copy(&self, old: Contents) -> Result<Contents> {
        let mut entities = old.entities;
        entities.copy_from(self.entities);

        let old_copies = old.watchers.into_iter().filter_map(|(_, watcher)| watcher.copies);
        let mut spares: Vec<Pool> = old.pools.into_iter().map(|(_, pool)| pool).chain(old_copies).rev().collect();
        let mut copy_pool = |pool: &Pool, cloner: &Cloner| {
            let spare = spares.iter().rposition(|spare| spare.info() == pool.info() && spare.label() == pool.label());
            let mut copy =
                spare.map_or_else(|| Pool::new(pool.info(), pool.label().cloned()), |place| spares.remove(place));
            copy.copy_from(pool, cloner);
            copy
        };

        let mut pools = Vec::new();
        for &(id, pool) in &self.pools {
            pools.push((id, copy_pool(pool, cloner(pool.info())?)));
        }
        let mut watchers = Vec::new();
        for &(info, watcher) in &self.watchers {
            let cloner = watcher.differ.map(|differ| differ.cloner).or(info.cloner);
            let copies = watcher.copies.as_ref().zip(cloner).map(|(copies, cloner)| copy_pool(copies, &cloner));
            let mut copy = Watcher::new(
                watcher.listing.clone(),
                watcher.pool,
                watcher.arrived.clone(),
                watcher.dirty.clone(),
                copies,
            );
            copy.differ = watcher.differ;
            watchers.push((info, copy));
        }
        let queues = self.queues.iter().map(|queue| {
            let (batches, readers) = queue.lasting_parts();
            Ok(EventQueue::from_parts(queue.channel.clone(), cloned(&queue.live)?, batches, readers))
        });
        Ok(Contents {
            seed: self.seed,
            stopped: self.stopped,
            entities,
            pools,
            resources: self.resources.iter().map(|resource| cloned(resource)).collect::<Result<_>>()?,
            queues: queues.collect::<Result<_>>()?,
            loops: self.loops.iter().copied().cloned().collect(),
            last_loop: self.last_loop.cloned(),
            watchers,
            logs: self.logs.iter().map(|log| GroupLog::new(log.key.clone(), log.announced.clone())).collect(),
        })
    }
}
