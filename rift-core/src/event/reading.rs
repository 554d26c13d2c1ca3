//! One `events(E)` entry of one system.

use std::sync::Arc;

use super::{Channel, Events, FirstRun, QueueId, Reader, RosterKey};
use crate::base::{Entity, Listing, ToList};
use crate::group::{GroupId, GroupInfo, Groups};
use crate::storage::Entities;
use crate::types::{Slice, TypeInfo};

/// An event type without its type.
#[derive(Clone, Copy)]
pub struct EventInfo {
    pub(crate) kind: EventKind,
    pub(crate) name: fn() -> String,
    /// Turns a queue's values into the event type.
    pub(crate) wrap: fn(Slice<'_>) -> Slice<'_>,
}

#[derive(Clone, Copy)]
pub enum EventKind {
    User(&'static TypeInfo),
    Spawned,
    Despawned,
    Removed(&'static TypeInfo),
    Related(&'static TypeInfo),
    Unrelated(&'static TypeInfo),
    Joined(GroupInfo),
    Left(GroupInfo),
}

impl EventKind {
    /// `rosters` are those of this kind's group, if it has one.
    pub(super) fn is_carried_by(&self, channel: &Channel, rosters: &[RosterKey]) -> bool {
        match (self, channel) {
            (Self::User(own), Channel::User(info)) | (Self::Removed(own), Channel::Removed(info, _)) => own == info,
            (Self::Related(own), Channel::Related(info, _)) | (Self::Unrelated(own), Channel::Unrelated(info, _)) => {
                own == info
            }
            (Self::Spawned, Channel::Spawned(_)) | (Self::Despawned, Channel::Despawned(_)) => true,
            (Self::Joined(_), Channel::Joined(key)) | (Self::Left(_), Channel::Left(key)) => rosters.contains(key),
            _ => false,
        }
    }
}

pub struct Reading {
    queue: QueueId,
    reader: usize,
    wrap: fn(Slice<'_>) -> Slice<'_>,
    group: Option<GroupId>,
    /// What a late first run of `Joined` or `Left` gets in place of the queue.
    catch_up: Option<Vec<Entity>>,
}

impl Reading {
    /// `is_new_roster` says that the group's roster starts now, so that it will announce every member.
    pub fn new(
        events: &mut Events,
        info: &EventInfo,
        channel: Channel,
        listing: &Arc<Listing>,
        group: Option<GroupId>,
        is_new_roster: bool,
    ) -> Self {
        let id = events.register(channel);
        let queue = events.queue_mut(id);
        let reader = queue.readers.iter().position(|reader| reader.listing == *listing).unwrap_or_else(|| {
            let next = if matches!(queue.channel, Channel::User(_)) { 0 } else { queue.end() };
            let first_run = match group {
                None => FirstRun::Done,
                Some(_) if is_new_roster => FirstRun::Ahead,
                Some(_) => FirstRun::AheadAndMissedSome,
            };
            queue.readers.push(Reader { listing: listing.clone(), next, first_run });
            queue.readers.len() - 1
        });
        Self { queue: id, reader, wrap: info.wrap, group, catch_up: None }
    }

    pub fn queue(&self) -> QueueId {
        self.queue
    }

    /// Its group, if it has missed some of that group's events before its first run.
    pub fn late_group(&self, events: &Events) -> Option<GroupId> {
        self.group.filter(|_| events.queue(self.queue).readers[self.reader].first_run == FirstRun::AheadAndMissedSome)
    }

    /// Before the system runs. Its group, if it has one, is current. A system that is late for a group's joins must not
    /// hear its leaves either, so `late` holds the late groups of all its readings.
    pub fn open(&mut self, events: &mut Events, groups: &Groups, entities: &Entities, late: &[GroupId]) {
        let queue = events.queue_mut(self.queue);
        queue.gather(self.reader);

        self.catch_up = self.group.filter(|group| late.contains(group)).map(|group| match queue.channel {
            Channel::Joined(_) => groups.get(group).members().iter().map(|slot| entities.at(slot)).to_list(),
            _ => Vec::new(),
        });
    }

    pub fn unseen<'a>(&'a self, events: &'a Events) -> Slice<'a> {
        (self.wrap)(match &self.catch_up {
            Some(entities) => Slice::from_typed(entities),
            None => events.queue(self.queue).unseen(self.reader),
        })
    }

    /// After the system has ended in any way.
    pub fn close(&self, events: &mut Events) {
        events.queue_mut(self.queue).tidy();
    }

    /// The tick has failed, so what the system has yet to see must wait for its next run.
    pub fn owe(&self, events: &mut Events) {
        events.queue_mut(self.queue).owe(self.reader);
    }

    pub fn advance(&self, events: &mut Events, ran: bool) {
        events.queue_mut(self.queue).advance(self.reader, ran);
    }
}
