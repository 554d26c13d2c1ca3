//! Putting contents into a world. Nothing in here can fail, and the old values are dropped only once it is whole.

use super::contents::Contents;
use crate::bitset::BitSet;
use crate::event::{Channel, EventQueue, Reader};
use crate::schedule::{Audience, LoopState, Progress};
use crate::storage::{Entities, FirstPanic, PoolId};
use crate::time::Clock;
use crate::world::Stop;
use crate::{Name, World};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum TransientComponents {
    KeepOnTheSameEntities,
    Drop,
}

impl World {
    pub(super) fn install(&mut self, contents: Contents, transient: TransientComponents) {
        let Contents { seed, stopped, entities, pools, resources, queues, loops, last_loop, watchers, logs } = contents;
        let keeps = transient == TransientComponents::KeepOnTheSameEntities;
        let mut panics = FirstPanic::default();
        if keeps {
            self.drop_transient_components_of_strangers(&entities, &mut panics);
        }
        let tracker = self.tracker.get_mut();
        let (old_watchers, mut kept_watchers): (Vec<_>, Vec<_>) = std::mem::take(&mut tracker.watchers)
            .into_iter()
            .partition(|watcher| watcher.is_lasting(self.storage.pool(watcher.pool).info()));
        // What these watchers have seen stays true of the entities that are the same ones afterwards.
        let seen = kept_watchers.iter().map(|watcher| {
            let mut seen = self.storage.pool(watcher.pool).members().clone();
            seen.retain(|slot| !watcher.arrived.contains(slot) && self.storage.entities.agree_on(&entities, slot));
            seen
        });
        let seen: Vec<BitSet> = seen.collect();

        let old_pools = self.storage.replace(entities, pools, |pool| keeps && pool.info().transient);
        let old_resources = self.resources.replace_lasting(resources);

        for (watcher, seen) in kept_watchers.iter_mut().zip(seen) {
            let members = self.storage.pool(watcher.pool).members();
            watcher.arrived.clone_from(members);
            watcher.arrived.retain(|slot| !seen.contains(slot));
            watcher.copies.iter().for_each(|copies| watcher.dirty.insert_all(copies.members()));
        }
        tracker.watchers = kept_watchers;
        for (info, mut watcher) in watchers {
            watcher.pool = self.storage.register_info(info, None);
            tracker.watchers.push(watcher);
        }
        tracker.logs.retain(|log| log.key.audience == Audience::Render);
        tracker.logs.iter_mut().for_each(|log| log.group = None);
        tracker.logs.extend(logs);
        tracker.restart_groups(&self.storage);

        let old_queues = self.install_queues(queues);
        self.install_loops(loops, last_loop.as_deref());
        self.index_names();
        (self.seed, self.stop) = (seed, if stopped { Stop::ByTick } else { Stop::No });
        (self.poison, self.pending_error) = (None, None);
        self.reviewer.look_later();
        self.forget_hook_commands();

        panics.catch(|| drop((old_pools, old_resources, old_queues, old_watchers)));
        panics.resume();
    }

    fn drop_transient_components_of_strangers(&mut self, new: &Entities, panics: &mut FirstPanic) {
        let transient: Vec<PoolId> =
            self.storage.pools().filter(|(_, pool)| pool.info().transient).map(|(id, _)| id).collect();
        for pool in transient {
            let strangers =
                self.storage.pool(pool).members().iter().filter(|&slot| !self.storage.entities.agree_on(new, slot));
            strangers.collect::<Vec<_>>().into_iter().for_each(|slot| self.storage.discard(pool, slot, panics));
        }
    }

    /// Render keeps its own queues, and does not see the restored events a second time. Returns the replaced queues.
    fn install_queues(&mut self, queues: Vec<EventQueue>) -> Vec<EventQueue> {
        let (kept, old): (Vec<_>, Vec<_>) =
            self.events.take_queues().into_iter().partition(|queue| queue.channel.audience() == Audience::Render);
        kept.into_iter().for_each(|queue| _ = self.events.add(queue));
        for mut queue in queues {
            queue.batches.iter_mut().for_each(|batch| batch.born = self.events.ticks());
            self.events.add(queue);
        }
        for queue in &old {
            // A transient type's events are gone, but its readers go on reading.
            let stays = |reader: &&Reader| reader.listing.audience == Audience::Render || !queue.channel.is_lasting();
            for reader in queue.readers.iter().filter(stays) {
                let id = self.events.register(Channel::clone(&queue.channel));
                let new = self.events.queue_mut(id);
                new.readers.push(Reader { next: new.end(), ..reader.clone() });
            }
        }
        old
    }

    fn install_loops(&mut self, loops: Vec<Progress>, last: Option<&str>) {
        for state in &mut self.loops {
            state.plans = None;
            state.progress.clock = Clock::new(state.progress.clock.step);
            state.progress.startup_from = Some(0);
        }
        let known = self.loops.len();
        for progress in loops {
            match self.loops[..known].iter_mut().find(|state| state.progress.name == progress.name) {
                Some(state) => state.progress = progress,
                None => self.loops.push(LoopState::new(progress)),
            }
        }
        self.last_loop = self.loops.iter().position(|state| Some(&*state.progress.name) == last);
        self.alpha = 0.0;
    }

    fn index_names(&mut self) {
        let pool = self.storage.pool(PoolId::NAME);
        let named = pool
            .members()
            .iter()
            .filter_map(|slot| Some((pool.get::<Name>(slot)?.0.clone(), self.storage.entities.at(slot))));
        self.names.clear();
        self.names.extend(named);
    }
}
