//! Putting contents into a world. All user code runs before the world is touched, or after it is whole again.

use super::contents::{Ledger, Surroundings};
use crate::base::{Audience, BitSet, FirstPanic, ToList};
use crate::change::{ChangeLog, PoolLog, Watcher};
use crate::event::{Channel, EventQueue, Events, Reader};
use crate::storage::{NewPools, Pool, PoolId, Storage};
use crate::types::{Name, TypeInfo};
use crate::world::{Claim, Data, Status, Stop, World};

#[derive(Clone, Copy)]
pub(super) enum Origin<'a> {
    /// Transient components stay on the entities that it holds too.
    Snapshot(Option<&'a Claim>),
    /// No transient component stays.
    Save,
}

impl World {
    pub(super) fn install(&mut self, pools: NewPools<'_>, surroundings: Surroundings, origin: Origin<'_>) {
        let Surroundings { ledger, resources, queues, watchers, mut rosters, mut resource_watches, timers, .. } =
            surroundings;
        let (data, tracking) = self.parts_mut();
        let storage = &data.storage;
        let has_transient = storage.pools().any(|(_, pool)| pool.info().transient && !pool.members().is_empty());
        let needs_unlike = has_transient || !tracking.changes.is_unread();
        let unlike = if needs_unlike { storage.entities.slots_unlike(&pools.entities) } else { BitSet::new() };
        let logs = continue_logs(&mut data.storage, &mut tracking.changes, &pools, watchers, &unlike);

        let mut panics = FirstPanic::default();
        if has_transient {
            let alive = data.storage.entities.alive().clone();
            self.unlink_transient(if let Origin::Save = origin { &alive } else { &unlike }, &mut panics);
        }
        let (data, tracking) = self.parts_mut();
        let Data { storage, keepsakes, .. } = data;
        let mut mark_move = |storage: &Storage, pool, slot| {
            if storage.pool(pool).observers().follow_membership() {
                tracking.changes.marks.of(pool).moved.mark(slot);
            }
        };
        for pool in storage.pools().filter_map(|(id, pool)| pool.info().transient.then_some(id)).to_list() {
            for slot in storage.pool(pool).members().iter().to_list() {
                if matches!(origin, Origin::Save) || unlike.contains(slot) {
                    keepsakes.take_from(storage, pool, slot, &mut panics);
                    mark_move(storage, pool, slot);
                }
            }
        }
        let old_pools = storage.replace(pools);
        if let Origin::Snapshot(Some(claim)) = origin {
            keepsakes.give_back(claim, storage, mark_move);
        }
        let old_logs = tracking.changes.replace(storage, logs, &unlike);
        tracking.rosters.0.retain(|roster| roster.key.audience == Audience::Render);
        tracking.rosters.0.append(&mut rosters);
        let old_watches = tracking.watched_resources.0.extract_if(.., |watch| watch.is_lasting()).to_list();
        tracking.watched_resources.0.append(&mut resource_watches);
        let old_timers = std::mem::replace(&mut tracking.timers, timers);
        tracking.epoch += 1;
        tracking.restores += 1;

        let old_resources = data.resources.replace_lasting(resources);
        let old_queues = install_queues(&mut data.events, queues);
        index_names(data);
        self.install_ledger(ledger);
        self.forget_hook_commands(&mut panics);
        self.release_memory_if_thinned();

        panics.drop_each(old_pools);
        panics.drop_each(old_resources);
        panics.drop_each(old_queues);
        panics.drop_each(old_watches);
        old_timers.discard(&mut panics);
        for log in old_logs {
            log.discard(&mut panics);
        }
        panics.resume();
    }

    fn install_ledger(&mut self, ledger: Ledger) {
        let Ledger { seed, stopped, loops, last_loop, poison, pending_error } = ledger;
        self.parts_mut().0.seed = seed;
        self.clocks_mut().replace(&loops, last_loop.as_deref());
        *self.status_mut() = Status {
            stop: if stopped { Stop::ByTick } else { Stop::No },
            hook_asked_to_stop: false,
            poison,
            pending_error: pending_error.and_then(|stored| stored.to_error()),
        };
    }
}

/// The log that each lasting pool will have. Groups, checksums and render then pay only for what the contents change.
fn continue_logs(
    storage: &mut Storage,
    changes: &mut ChangeLog,
    new: &NewPools<'_>,
    mut watchers: Vec<(&'static TypeInfo, Watcher)>,
    unlike: &BitSet,
) -> Vec<(PoolId, PoolLog)> {
    for (info, _) in &watchers {
        storage.register_info(info, None);
    }
    let mut logs = Vec::new();
    for (id, old) in storage.pools() {
        if old.info().transient {
            continue;
        }
        let is_it = |info: &TypeInfo, label| info == old.info() && label == old.label();
        let lasting = watchers.extract_if(.., |(info, _)| is_it(info, None)).map(|(_, watcher)| watcher).to_list();
        if lasting.is_empty() && !old.observers().follow_membership() {
            continue;
        }
        changes.sweep(storage, id);
        let (none, unread) = (Pool::new(old.info(), None), PoolLog::default());
        let incoming = new.pools.iter().find(|(_, pool)| is_it(pool.info(), pool.label()));
        let incoming = incoming.map_or(&none, |(_, pool)| pool);
        logs.push((id, changes.logs.of(id).unwrap_or(&unread).continued_in(old, incoming, unlike, lasting)));
    }
    logs
}

/// Render keeps its own queues, and does not see the restored events a second time. Returns the replaced queues.
fn install_queues(events: &mut Events, queues: Vec<EventQueue>) -> Vec<EventQueue> {
    let mut old = Vec::new();
    for queue in events.take_queues() {
        if queue.channel.audience() == Audience::Render {
            events.add(queue);
        } else {
            old.push(queue);
        }
    }
    for mut queue in queues {
        for batch in &mut queue.batches {
            batch.born = events.ticks();
        }
        events.add(queue);
    }
    for queue in &old {
        // A transient type's events are gone, but its readers go on reading.
        let stays = |reader: &&Reader| reader.listing.audience == Audience::Render || !queue.channel.is_lasting();
        for reader in queue.readers.iter().filter(stays) {
            let id = events.register(Channel::clone(&queue.channel));
            let new = events.queue_mut(id);
            new.readers.push(Reader { next: new.end(), ..reader.clone() });
        }
    }
    old
}

fn index_names(Data { storage, names, .. }: &mut Data) {
    let pool = storage.pool(PoolId::NAME);
    names.clear();
    names.reserve(pool.members().len());
    for slot in pool.members().iter() {
        if let Some(Name(name)) = pool.get(slot) {
            names.insert(name.clone(), storage.entities.at(slot));
        }
    }
}
