//! Finding what the systems of a loop have seen in a world, by their names. A restore or a load replaces all of that, so
//! this is done again after each. It is quick, and leaves the rest of a plan as it is.

use std::any::TypeId;
use std::sync::Arc;

use super::{Access, BoundSystem, Plan};
use crate::base::{Audience, BitSet, ListSet, Listing};
use crate::event::{Channel, EventInfo, EventKind, Reading, RosterKey};
use crate::group::{GroupId, GroupInfo};
use crate::world::{Data, Tracking, World};

/// What linking a loop has found.
#[derive(Default)]
pub struct Links {
    /// The world's epoch, up to which the links hold.
    pub epoch: u64,
    /// Whether any system reads `Joined` or `Left`, so that the loop must announce them between its systems.
    pub has_rosters: bool,
    /// The rosters that begin now, and have every member to announce.
    pub new_rosters: Vec<RosterKey>,
}

/// Links every system of one loop, and drops what a save kept for systems that the loop no longer has.
pub fn link(world: &mut World, loop_name: &Arc<str>, systems: &mut [BoundSystem]) -> Links {
    for system in &*systems {
        system.plan.assert_is_for(world);
    }
    let (data, tracking) = world.parts_mut();
    let mut linker = Linker { data, tracking, loop_name, group_names: Vec::new(), new_rosters: Vec::new() };
    loop {
        for system in &mut *systems {
            linker.link(&mut system.plan);
        }
        if !linker.drop_strangers(systems) {
            let has_rosters = !linker.group_names.is_empty();
            return Links { epoch: linker.tracking.epoch, has_rosters, new_rosters: linker.new_rosters };
        }
        // Dropping has moved the watchers and readers of every loop.
        linker.tracking.epoch += 1;
    }
}

struct Linker<'a> {
    data: &'a mut Data,
    tracking: &'a mut Tracking,
    loop_name: &'a Arc<str>,
    group_names: Vec<(TypeId, Arc<str>)>,
    new_rosters: Vec<RosterKey>,
}

impl Linker<'_> {
    fn link(&mut self, plan: &mut Plan) {
        plan.watchers.clear();
        for watch in &plan.watches {
            let mut listing = plan.listing.clone();
            // A system that watches one component both with inactive entities and without needs a watcher for each,
            // since only the second waits for them.
            if !watch.hides_inactive
                && plan.watches.iter().any(|other| other.pool == watch.pool && other.hides_inactive)
            {
                let system = format!("{} (with inactive entities)", listing.system).into();
                listing = Arc::new(Listing { system, ..(*listing).clone() });
                self.tracking.changes.fork_watcher(watch.pool, &plan.listing, &listing);
            }
            let id = self.tracking.changes.watch(&self.data.storage, watch.pool, &listing, watch.differ);
            plan.watchers.push((id, watch.hides_inactive));
        }
        plan.readings.clear();
        plan.resource_watches.clear();
        for access in &plan.declaration.uses {
            match access {
                Access::Events(info) => plan.readings.push(self.reading(info, &plan.listing)),
                Access::Watch { info, .. } => {
                    plan.resource_watches.push(self.tracking.watched_resources.link(&plan.listing, info))
                }
                _ => {}
            }
        }
    }

    fn reading(&mut self, info: &EventInfo, listing: &Arc<Listing>) -> Reading {
        let audience = listing.audience;
        let (channel, group, is_new_roster) = match info.kind {
            EventKind::User(info) => (Channel::User(info), None, false),
            EventKind::Spawned => (Channel::Spawned(audience), None, false),
            EventKind::Despawned => (Channel::Despawned(audience), None, false),
            EventKind::Removed(info) => (Channel::Removed(info, audience), None, false),
            EventKind::Related(info) => (Channel::Related(info, audience), None, false),
            EventKind::Unrelated(info) => (Channel::Unrelated(info, audience), None, false),
            EventKind::Joined(group) | EventKind::Left(group) => {
                let (key, id) = self.roster(&group, audience);
                let is_new = self.new_rosters.contains(&key);
                let channel = if matches!(info.kind, EventKind::Joined(_)) { Channel::Joined } else { Channel::Left };
                (channel(key), Some(id), is_new)
            }
        };
        Reading::new(&mut self.data.events, info, channel, listing, group, is_new_roster)
    }

    fn roster(&mut self, info: &GroupInfo, audience: Audience) -> (RosterKey, GroupId) {
        let key = RosterKey { loop_name: self.loop_name.clone(), group_name: self.name_of(info), audience };
        let Tracking { groups, changes, rosters, .. } = self.tracking;
        let id = groups.register(info, &self.data.storage, changes);
        if rosters.link(&key, id, groups.get(id)) {
            self.new_rosters.push(key.clone());
        }
        (key, id)
    }

    /// Two groups of one name in a loop are told apart by the order of their readers.
    fn name_of(&mut self, group: &GroupInfo) -> Arc<str> {
        if let Some((_, name)) = self.group_names.iter().find(|(id, _)| *id == group.id) {
            return name.clone();
        }
        let mut name = group.name();
        while self.group_names.iter().any(|(_, taken)| **taken == *name) {
            name.push('\'');
        }
        let name: Arc<str> = name.into();
        self.group_names.push((group.id, name.clone()));
        name
    }

    /// Drops this loop's watchers and readers that none of its systems has claimed. Returns whether there were any.
    fn drop_strangers(&mut self, systems: &[BoundSystem]) -> bool {
        let (Data { storage, events, .. }, Tracking { changes, rosters, watched_resources, .. }) =
            (&mut *self.data, &mut *self.tracking);
        let (mut watchers, mut readers, mut watches) = (ListSet::default(), ListSet::default(), BitSet::new());
        for BoundSystem { plan, .. } in systems {
            for &(id, _) in &plan.watchers {
                watchers.insert(id);
            }
            for reading in &plan.readings {
                readers.insert((reading.queue().index(), &*plan.listing));
            }
            for &watch in &plan.resource_watches {
                watches.insert(watch as u32);
            }
        }
        let is_foreign = |listing: &Listing| listing.loop_name != *self.loop_name;

        let mut dropped =
            changes.retain_watchers(storage, |id, watcher| is_foreign(&watcher.listing) || watchers.contains(&id));
        let (before, mut indexes) = (watched_resources.0.len(), 0..);
        watched_resources
            .0
            .retain(|watch| indexes.next().is_some_and(|index| watches.contains(index)) || is_foreign(&watch.listing));
        dropped |= watched_resources.0.len() != before;
        for (index, queue) in events.queues_mut().iter_mut().enumerate() {
            let before = queue.readers.len();
            queue.readers.retain(|reader| is_foreign(&reader.listing) || readers.contains(&(index, &*reader.listing)));
            dropped |= queue.readers.len() != before;
        }
        if dropped {
            for queue in events.take_queues() {
                if matches!(queue.channel, Channel::User(_)) || !queue.readers.is_empty() {
                    events.add(queue);
                }
            }
            rosters.0.retain(|roster| {
                [Channel::Joined, Channel::Left]
                    .iter()
                    .any(|channel| events.find(&channel(roster.key.clone())).is_some())
            });
        }
        dropped
    }
}
