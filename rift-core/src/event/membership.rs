//! Turning changes of a group's members into `Joined` and `Left`.

use std::sync::Arc;

use foldhash::HashMap;

use super::{Channel, Events};
use crate::base::{Audience, BitSet, Entity, ToList, release_spare_entries, sort_by_number};
use crate::change::ChangeLog;
use crate::group::{GroupId, GroupInfo, GroupState, Groups};
use crate::storage::{Entities, Storage};
use crate::types::Digest;

/// Each loop records a group for itself, so that no other reader changes what it sees.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[doc(hidden)]
pub struct RosterKey {
    pub loop_name: Arc<str>,
    pub group_name: Arc<str>,
    pub audience: Audience,
}

/// The members of a group that a loop has announced.
pub struct Roster {
    pub key: RosterKey,
    /// Unknown between a load and the loop's next call.
    group: Option<GroupId>,
    /// By slot.
    announced: HashMap<u32, Entity>,
    /// The sum of a hash of each announced member.
    digest: u64,
    dirty: BitSet,
}

fn term_of(entity: Option<Entity>) -> u64 {
    entity.map_or(0, |entity| Digest::new().with(entity.slot.into()).with(entity.generation.get().into()).term())
}

impl Roster {
    pub fn new(key: RosterKey, announced: HashMap<u32, Entity>) -> Self {
        let digest = announced.values().fold(0u64, |sum, &entity| sum.wrapping_add(term_of(Some(entity))));
        Self { key, group: None, announced, digest, dirty: BitSet::new() }
    }

    /// A copy that is tied to no world's group.
    #[cfg_attr(debug_assertions, inline)]
    pub fn detached(&self) -> Self {
        let (key, announced) = (self.key.clone(), self.announced.clone());
        Self { key, group: None, announced, digest: self.digest, dirty: BitSet::new() }
    }

    pub fn sorted_members(&self) -> Vec<Entity> {
        let mut members = self.announced.values().copied().to_list();
        sort_by_number(&mut members, |member| member.slot.into());
        members
    }

    pub fn digest(&self) -> u64 {
        self.digest
    }

    fn announce(&mut self, members: &BitSet, entities: &Entities, events: &mut Events) {
        let joined = events.find(&Channel::Joined(self.key.clone()));
        let left = events.find(&Channel::Left(self.key.clone()));
        for slot in self.dirty.iter() {
            let now = members.contains(slot).then(|| entities.at(slot));
            let before = match now {
                Some(entity) => self.announced.insert(slot, entity),
                None => self.announced.remove(&slot),
            };
            if before != now {
                self.digest = self.digest.wrapping_sub(term_of(before)).wrapping_add(term_of(now));
                if let (Some(queue), Some(entity)) = (left, before) {
                    events.queue_mut(queue).live.push(entity);
                }
                if let (Some(queue), Some(entity)) = (joined, now) {
                    events.queue_mut(queue).live.push(entity);
                }
            }
        }
        self.dirty.clear();
    }
}

#[derive(Default)]
pub struct Rosters(pub Vec<Roster>);

impl Rosters {
    /// Ties the roster with this key to its group. Returns whether the roster is new.
    pub fn link(&mut self, key: &RosterKey, id: GroupId, group: &GroupState) -> bool {
        let known = self.0.iter().position(|roster| roster.key == *key);
        let index = known.unwrap_or_else(|| {
            self.0.push(Roster::new(key.clone(), HashMap::default()));
            self.0.len() - 1
        });
        let roster = &mut self.0[index];
        // Anything may have changed while it had no group.
        if roster.group.replace(id) != Some(id) {
            roster.dirty.insert_all(group.members());
            for &slot in roster.announced.keys() {
                roster.dirty.mark(slot);
            }
        }
        known.is_none()
    }

    /// Emits the joins and leaves that the rosters which `is_due` picks have yet to announce.
    pub fn announce(
        &mut self,
        is_due: impl Fn(&RosterKey) -> bool,
        storage: &Storage,
        changes: &mut ChangeLog,
        groups: &mut Groups,
        events: &mut Events,
    ) {
        for index in 0..self.0.len() {
            let Some(id) = self.0[index].group.filter(|_| is_due(&self.0[index].key)) else { continue };
            let group = groups.get_mut(id);
            group.refresh(storage, changes);
            if !group.turnover.is_empty() {
                let of_group = self.0.iter_mut().filter(|roster| roster.group == Some(id));
                for roster in of_group {
                    roster.dirty.insert_all(&group.turnover);
                }
                group.turnover.clear();
            }
            if !self.0[index].dirty.is_empty() {
                self.0[index].announce(group.members(), &storage.entities, events);
            }
        }
    }

    pub fn release_memory(&mut self) {
        for roster in &mut self.0 {
            release_spare_entries(&mut roster.announced);
        }
    }

    /// The keys of the rosters of one group.
    #[cfg_attr(debug_assertions, inline)]
    pub fn keys_of(&self, group: &GroupInfo, groups: &Groups) -> Vec<RosterKey> {
        let rosters = self.0.iter().filter(|roster| match roster.group {
            Some(_) => roster.group == groups.find(group.id),
            None => *roster.key.group_name == group.name(),
        });
        rosters.map(|roster| roster.key.clone()).to_list()
    }
}
