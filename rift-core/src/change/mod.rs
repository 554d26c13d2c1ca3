//! The change log: what has happened to each pool, and who has yet to hear of it.
//!
//! The world only *marks* the slots that it touches. Before anyone reads, a *sweep* compares the marked values with one
//! shared copy of the pool, and hands the real changes to every reader. A reader keeps sets of slots, so one that lags
//! needs no more memory than the pool has slots.

mod compare;
mod digests;
mod pool_log;
mod resource_watch;
mod watcher;

use std::sync::Arc;

pub use compare::{Differ, ExactForm, SavedForm};
pub use digests::Digests;
pub use pool_log::{Interest, Marks, PoolLog};
pub use resource_watch::{ResourceWatch, WatchedResources};
pub use watcher::{Baselines, Freshness, Watcher};

use crate::base::{BitSet, EMPTY, Listing, ToList};
use crate::storage::{Entities, PoolId, Storage};

/// A reader that is told which slots of one pool to look at again. It stays valid for the life of the world.
#[derive(Clone, Copy)]
pub struct Cursor {
    pool: PoolId,
    index: usize,
}

/// Valid until watchers are dropped or replaced, after which every system is linked anew.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WatcherId {
    pool: PoolId,
    index: usize,
}

/// What has been touched since the last sweep, by pool. It stands apart from the logs, which a pass borrows meanwhile.
#[derive(Default)]
pub struct AllMarks(Vec<Marks>);

impl AllMarks {
    /// Only a pool that something follows has marks.
    #[inline]
    pub fn of(&mut self, pool: PoolId) -> &mut Marks {
        &mut self.0[pool.index()]
    }
}

/// The log of each followed pool, by pool.
#[derive(Default)]
pub struct Logs(Vec<PoolLog>);

impl Logs {
    #[inline]
    pub fn watcher(&self, id: WatcherId) -> &Watcher {
        &self.0[id.pool.index()].watchers[id.index]
    }

    pub fn of(&self, pool: PoolId) -> Option<&PoolLog> {
        self.0.get(pool.index())
    }
}

#[derive(Default)]
pub struct ChangeLog {
    pub marks: AllMarks,
    pub logs: Logs,
    /// For each reader of spawns and despawns, the slots that it has yet to look at.
    lives: Vec<BitSet>,
}

impl ChangeLog {
    /// Whether nothing has ever followed this world.
    pub fn is_unread(&self) -> bool {
        self.logs.0.is_empty() && self.lives.is_empty()
    }

    fn log_mut(&mut self, pool: PoolId) -> &mut PoolLog {
        while self.logs.0.len() <= pool.index() {
            self.logs.0.push(PoolLog::default());
            self.marks.0.push(Marks::default());
        }
        &mut self.logs.0[pool.index()]
    }

    fn change_readers<R>(&mut self, storage: &Storage, pool: PoolId, change: impl FnOnce(&mut PoolLog) -> R) -> R {
        let log = self.log_mut(pool);
        let result = change(log);
        log.subscribe(storage.pool(pool));
        result
    }

    /// Adds a reader. It has yet to look at the present members.
    pub fn follow(&mut self, storage: &Storage, pool: PoolId, interest: Interest) -> Cursor {
        let members = storage.pool(pool).members();
        Cursor { pool, index: self.change_readers(storage, pool, |log| log.follow(interest, members.clone())) }
    }

    /// Changes what a reader hears of, from now on. What has been marked so far reaches it under its old interest.
    #[cfg(feature = "journal")]
    pub fn set_interest(&mut self, storage: &Storage, cursor: Cursor, interest: Interest) {
        self.sweep(storage, cursor.pool);
        self.change_readers(storage, cursor.pool, |log| log.set_interest(cursor.index, interest));
    }

    /// Hands the marked changes of a pool to its readers. It may call the type's `Clone`, `PartialEq` and `Drop`; after
    /// a panic there, the next sweep finishes the work.
    #[inline]
    pub fn sweep(&mut self, storage: &Storage, pool: PoolId) {
        if let (Some(log), Some(marks)) = (self.logs.0.get_mut(pool.index()), self.marks.0.get_mut(pool.index())) {
            log.sweep(marks, storage.pool(pool), &|_| false);
        }
    }

    /// The slots that a reader has yet to look at. It takes out those that it has dealt with.
    #[inline]
    pub fn unread(&mut self, storage: &Storage, cursor: Cursor) -> &mut BitSet {
        self.sweep(storage, cursor.pool);
        self.logs.0[cursor.pool.index()].unread(cursor.index)
    }

    /// Adds a reader of spawns and despawns, and returns its number. It has yet to look at every slot.
    pub fn follow_lives(&mut self, entities: &Entities) -> usize {
        let mut all = BitSet::new();
        all.insert_range(0..entities.slot_count());
        self.lives.push(all);
        self.lives.len() - 1
    }

    #[inline]
    pub fn follows_lives(&self) -> bool {
        !self.lives.is_empty()
    }

    #[inline]
    pub fn spawned_or_despawned(&mut self, slot: u32) {
        for unread in &mut self.lives {
            unread.mark(slot);
        }
    }

    #[inline]
    pub fn unread_lives(&mut self, reader: usize) -> &mut BitSet {
        &mut self.lives[reader]
    }

    /// The watcher of a listing. A new one has seen nothing. With a `differ` it follows values too.
    pub fn watch(
        &mut self,
        storage: &Storage,
        pool: PoolId,
        listing: &Arc<Listing>,
        differ: Option<Differ>,
    ) -> WatcherId {
        let index = self.change_readers(storage, pool, |log| log.watch(storage.pool(pool), listing, differ));
        WatcherId { pool, index }
    }

    /// Gives `twin` what `listing` has seen, unless it has a watcher of its own already.
    pub fn fork_watcher(&mut self, pool: PoolId, listing: &Listing, twin: &Arc<Listing>) {
        self.log_mut(pool).fork(listing, twin);
    }

    /// Drops the watchers that `keep` refuses. Returns whether there were any.
    pub fn retain_watchers(&mut self, storage: &Storage, mut keep: impl FnMut(WatcherId, &Watcher) -> bool) -> bool {
        let mut dropped = false;
        for ((pool, values), log) in storage.pools().zip(&mut self.logs.0) {
            let (mut index, before) = (0.., log.watchers.len());
            log.watchers.retain(|watcher| index.next().is_some_and(|index| keep(WatcherId { pool, index }, watcher)));
            if log.watchers.len() != before {
                log.subscribe(values);
                dropped = true;
            }
        }
        dropped
    }

    /// Finds what `added` and `changed` match now. It forgets nothing, since `when` may still skip the system.
    pub fn find_fresh(&mut self, storage: &Storage, id: WatcherId) {
        self.sweep(storage, id.pool);
        self.logs.0[id.pool.index()].find_changed(id.index, storage.pool(id.pool));
    }

    /// A system has run, and has seen its pools as they are now, its own writes too. Each of its watchers comes with
    /// whether it cannot see inactive entities, whose changes then wait.
    pub fn catch_up(&mut self, storage: &Storage, watchers: &[(WatcherId, bool)]) {
        for &(WatcherId { pool, index }, hides_inactive) in watchers {
            let is_writer = |index| watchers.iter().any(|&(id, _)| id == WatcherId { pool, index });
            let log = &mut self.logs.0[pool.index()];
            log.sweep(self.marks.of(pool), storage.pool(pool), &is_writer);
            let waiting = if hides_inactive { storage.pool(PoolId::INACTIVE).members() } else { &EMPTY };
            log.watchers[index].catch_up(waiting);
        }
    }

    pub fn release_memory(&mut self, storage: &Storage) {
        for ((_, values), log) in storage.pools().zip(&mut self.logs.0) {
            let baselines = log.watchers.iter_mut().filter_map(|watcher| watcher.baselines.as_mut());
            for baselines in baselines {
                baselines.release_beyond(values.members().len());
            }
        }
    }

    /// Puts in the logs that [`PoolLog::continued_in`] made for new pools, and returns the old ones.
    pub fn replace(&mut self, storage: &Storage, logs: Vec<(PoolId, PoolLog)>, unlike: &BitSet) -> Vec<PoolLog> {
        for unread in &mut self.lives {
            unread.insert_all(unlike);
        }
        let replace = |(pool, log)| self.change_readers(storage, pool, |old| std::mem::replace(old, log));
        logs.into_iter().map(replace).to_list()
    }
}
