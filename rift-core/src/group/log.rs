//! Turning changes of membership into `Joined` and `Left`.

use std::sync::Arc;

use hashbrown::HashMap;

use crate::Entity;
use crate::bitset::BitSet;
use crate::event::{Channel, Events};
use crate::schedule::Audience;
use crate::storage::Entities;
use crate::track::GroupId;

/// Each loop records a group for itself, so that no other reader changes what it sees.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LogKey {
    pub loop_name: Arc<str>,
    pub group_name: Arc<str>,
    pub audience: Audience,
}

pub struct GroupLog {
    pub key: LogKey,
    /// Unknown between a load and the loop's next call.
    pub group: Option<GroupId>,
    /// The members that have been announced, by slot.
    pub announced: HashMap<u32, Entity>,
    pub dirty: BitSet,
}

impl GroupLog {
    pub fn new(key: LogKey, announced: HashMap<u32, Entity>) -> Self {
        Self { key, group: None, announced, dirty: BitSet::new() }
    }

    /// Ties the log to its group. Anything may have changed while it had none.
    pub fn follow(&mut self, group: GroupId, members: &BitSet) {
        if self.group.replace(group) != Some(group) {
            self.dirty.insert_all(members);
            self.announced.keys().for_each(|&slot| _ = self.dirty.insert(slot));
        }
    }

    pub fn sorted_members(&self) -> Vec<Entity> {
        let mut members: Vec<_> = self.announced.values().copied().collect();
        members.sort_unstable();
        members
    }

    pub fn update(&mut self, members: &BitSet, entities: &Entities, events: &mut Events) {
        if self.dirty.is_empty() {
            return;
        }
        let [joined, left] = [Channel::Joined, Channel::Left].map(|channel| events.find(&channel(self.key.clone())));
        for slot in self.dirty.iter() {
            let now = members.contains(slot).then(|| entities.at(slot));
            let before = match now {
                Some(entity) => self.announced.insert(slot, entity),
                None => self.announced.remove(&slot),
            };
            if before != now {
                for (queue, entity) in left.zip(before).into_iter().chain(joined.zip(now)) {
                    events.queue_mut(queue).live.push(entity);
                }
            }
        }
        self.dirty.clear();
    }
}
