//! Telling groups and watchers which entities to look at again.

mod watcher;

use std::any::TypeId;
use std::sync::{Mutex, MutexGuard, PoisonError};

use hashbrown::HashMap;
pub use watcher::{Differ, Freshness, Watcher};

use crate::bitset::BitSet;
use crate::event::Events;
use crate::group::{GroupInfo, GroupLog, GroupState};
use crate::schedule::Audience;
use crate::storage::{Observers, PoolId, Storage};

/// Valid until a watcher is removed, which drops every plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WatcherId(pub usize);

/// Valid for the life of the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GroupId(usize);

#[derive(Clone, Copy)]
enum Follower {
    Watcher { place: usize, values: bool },
    Group { place: usize, values: bool },
}

#[derive(Default)]
pub struct Tracker {
    pub watchers: Vec<Watcher>,
    pub logs: Vec<GroupLog>,
    groups: Vec<GroupState>,
    groups_by_type: HashMap<TypeId, GroupId>,
    /// By pool.
    followers: Vec<Vec<Follower>>,
    /// The groups that require nothing, so that a bare spawn joins them.
    follow_spawns: Vec<usize>,
    has_followers: bool,
}

/// A tracker that `World::group` can bring up to date through `&World`. With `&mut World` nothing is locked.
#[derive(Default)]
pub struct SharedTracker(Mutex<Tracker>);

impl SharedTracker {
    // A predicate that panics leaves its entity marked, so the tracker stays whole.
    #[inline]
    pub fn get_mut(&mut self) -> &mut Tracker {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn lock(&self) -> MutexGuard<'_, Tracker> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Tracker {
    #[inline]
    pub fn is_idle(&self) -> bool {
        self.watchers.is_empty() && self.groups.is_empty()
    }

    #[inline]
    pub fn follows_spawns(&self) -> bool {
        !self.follow_spawns.is_empty()
    }

    #[inline]
    pub fn watcher(&self, id: WatcherId) -> &Watcher {
        &self.watchers[id.0]
    }

    #[inline]
    pub fn group(&self, id: GroupId) -> &GroupState {
        &self.groups[id.0]
    }

    pub fn register_group(&mut self, storage: &Storage, info: &GroupInfo) -> GroupId {
        if let Some(&known) = self.groups_by_type.get(&info.id) {
            return known;
        }
        let id = GroupId(self.groups.len());
        self.groups.push(GroupState::new((info.filter)(), storage));
        self.groups_by_type.insert(info.id, id);
        self.subscribe(storage);
        id
    }

    pub fn find_group(&self, id: TypeId) -> Option<GroupId> {
        self.groups_by_type.get(&id).copied()
    }

    #[inline]
    pub fn meet_new_pools(&mut self, storage: &Storage) {
        if self.followers.len() != storage.pool_count() {
            self.subscribe(storage);
        }
    }

    /// Works out anew who follows each pool.
    #[cold]
    pub fn subscribe(&mut self, storage: &Storage) {
        // With no followers only the new pools need a word, which keeps registering many types linear.
        let known = if self.is_idle() && !self.has_followers { self.followers.len() } else { 0 };
        self.has_followers = !self.is_idle();
        self.followers.truncate(known);
        self.followers.resize(storage.pool_count(), Vec::new());
        self.follow_spawns.clear();
        for (place, watcher) in self.watchers.iter().enumerate() {
            self.followers[watcher.pool.place()].push(Follower::Watcher { place, values: watcher.follows_values() });
        }
        for (place, group) in self.groups.iter_mut().enumerate() {
            group.resolve(storage);
            for (pool, values) in group.pools() {
                self.followers[pool.place()].push(Follower::Group { place, values });
            }
            if group.requires_nothing() {
                self.follow_spawns.push(place);
            }
        }
        for ((_, pool), followers) in storage.pools().zip(&self.followers).skip(known) {
            pool.set_observers(followers.iter().fold(Observers::NONE, |observers, follower| {
                let (Follower::Watcher { values, .. } | Follower::Group { values, .. }) = follower;
                observers.with(if *values { Observers::VALUES } else { Observers::MEMBERSHIP })
            }));
        }
    }

    pub fn arrived(&mut self, storage: &Storage, pool: PoolId, slot: u32) {
        self.meet_new_pools(storage);
        for &follower in &self.followers[pool.place()] {
            match follower {
                Follower::Watcher { place, .. } => self.watchers[place].arrive(slot),
                Follower::Group { place, .. } => _ = self.groups[place].dirty.insert(slot),
            }
        }
    }

    pub fn departed(&mut self, storage: &Storage, pool: PoolId, slot: u32) {
        self.meet_new_pools(storage);
        for &follower in &self.followers[pool.place()] {
            match follower {
                Follower::Watcher { place, .. } => self.watchers[place].depart(slot),
                Follower::Group { place, .. } => _ = self.groups[place].dirty.insert(slot),
            }
        }
    }

    pub fn wrote(&mut self, storage: &Storage, pool: PoolId, slot: u32) {
        self.for_each_dirty_set(storage, pool, |dirty| dirty.mark(slot));
    }

    pub fn wrote_all(&mut self, storage: &Storage, pool: PoolId, slots: &BitSet) {
        self.for_each_dirty_set(storage, pool, |dirty| dirty.insert_all(slots));
    }

    #[inline]
    fn for_each_dirty_set(&mut self, storage: &Storage, pool: PoolId, mut mark: impl FnMut(&mut BitSet)) {
        self.meet_new_pools(storage);
        for &follower in &self.followers[pool.place()] {
            match follower {
                Follower::Watcher { place, values: true } => mark(&mut self.watchers[place].dirty),
                Follower::Group { place, values: true } => mark(&mut self.groups[place].dirty),
                _ => {}
            }
        }
    }

    pub fn spawned_or_despawned(&mut self, slot: u32) {
        self.follow_spawns.iter().for_each(|&place| _ = self.groups[place].dirty.insert(slot));
    }

    pub fn refresh_group(&mut self, storage: &Storage, id: GroupId) {
        self.meet_new_pools(storage);
        let group = &mut self.groups[id.0];
        if !group.dirty.is_empty() {
            let logs = self.logs.iter_mut().filter(|log| log.group == Some(id));
            logs.for_each(|log| log.dirty.insert_all(&group.dirty));
            group.refresh(storage);
        }
    }

    /// Records the joins and leaves that the loop `loop_name` has not recorded yet.
    pub fn update_logs(&mut self, storage: &Storage, events: &mut Events, loop_name: &str, running: Audience) {
        for place in 0..self.logs.len() {
            let key = &self.logs[place].key;
            // What a tick sees must not depend on when render ran.
            if *key.loop_name == *loop_name && (running == Audience::Tick || key.audience == Audience::Render) {
                self.update_log(storage, events, place);
            }
        }
    }

    pub fn follow_group(&mut self, log: usize, group: GroupId) {
        self.logs[log].follow(group, self.groups[group.0].members());
    }

    pub fn update_log(&mut self, storage: &Storage, events: &mut Events, place: usize) {
        if let Some(group) = self.logs[place].group {
            self.refresh_group(storage, group);
            self.logs[place].update(self.groups[group.0].members(), &storage.entities, events);
        }
    }

    /// After the world's contents were replaced.
    pub fn restart_groups(&mut self, storage: &Storage) {
        self.followers.clear();
        self.subscribe(storage);
        self.groups.iter_mut().for_each(|group| group.restart(storage));
    }
}
