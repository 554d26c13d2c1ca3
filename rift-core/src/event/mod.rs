//! Events, and who has seen them.

#[allow(unsafe_code, reason = "built-in events are stored as plain entities")]
mod builtin;
mod lifetime;
mod membership;
mod queue;
mod reading;

use std::any::TypeId;

pub use builtin::{Despawned, Joined, Left, ReadableEvent, Related, Removed, Spawned, Unrelated};
use foldhash::HashMap;
pub use lifetime::Lifetime;
pub use membership::{Roster, RosterKey, Rosters};
pub use queue::{Batch, EventQueue, FirstRun, Reader};
pub use reading::{EventInfo, EventKind, Reading};

use crate::base::{Audience, Entity, FirstPanic};
use crate::group::GroupInfo;
use crate::types::{Description, Event, Role, TypeInfo, Values};

/// What a queue carries. Render has built-in queues of its own, so that it leaves no trace in a save.
#[derive(Clone, Debug, PartialEq)]
pub enum Channel {
    User(&'static TypeInfo),
    Spawned(Audience),
    Despawned(Audience),
    Removed(&'static TypeInfo, Audience),
    /// Each names its relation by the type of its lists of targets.
    Related(&'static TypeInfo, Audience),
    Unrelated(&'static TypeInfo, Audience),
    Joined(RosterKey),
    Left(RosterKey),
}

impl Channel {
    /// The type of its values. The built-in events are kept as plain entities.
    pub fn info(&self) -> &'static TypeInfo {
        match self {
            Self::User(info) => info,
            Self::Related(..) | Self::Unrelated(..) => {
                TypeInfo::intern(Role::Event, || Description::<[Entity; 2]>::new().plain("rift.pair").copyable())
            }
            _ => TypeInfo::intern(Role::Event, || Description::<Entity>::new().plain("rift.entity").copyable()),
        }
    }

    pub fn audience(&self) -> Audience {
        match self {
            Self::User(_) => Audience::Tick,
            Self::Spawned(audience) | Self::Despawned(audience) | Self::Removed(_, audience) => *audience,
            Self::Related(_, audience) | Self::Unrelated(_, audience) => *audience,
            Self::Joined(key) | Self::Left(key) => key.audience,
        }
    }

    /// The user's type that it is about, if any.
    pub fn subject(&self) -> Option<&'static TypeInfo> {
        match self {
            Self::User(info) | Self::Removed(info, _) | Self::Related(info, _) | Self::Unrelated(info, _) => Some(info),
            _ => None,
        }
    }

    /// Whether snapshots and saves hold it.
    pub fn is_lasting(&self) -> bool {
        self.audience() == Audience::Tick && self.subject().is_none_or(|info| !info.transient)
    }
}

/// Valid until a queue is removed, after which every system is linked anew.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct QueueId(usize);

impl QueueId {
    pub fn index(self) -> usize {
        self.0
    }
}

#[derive(Default)]
pub struct Events {
    queues: Vec<EventQueue>,
    by_type: HashMap<TypeId, usize>,
    /// The queues that operations on the world write to as they go, such as that of `Spawned`.
    recorded: Vec<QueueId>,
    /// The ticks of all loops, which age what is kept for render.
    ticks: u64,
}

impl Events {
    pub fn queues(&self) -> &[EventQueue] {
        &self.queues
    }

    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    pub fn queues_mut(&mut self) -> &mut [EventQueue] {
        &mut self.queues
    }

    #[inline]
    pub fn queue(&self, id: QueueId) -> &EventQueue {
        &self.queues[id.0]
    }

    #[inline]
    pub fn queue_mut(&mut self, id: QueueId) -> &mut EventQueue {
        &mut self.queues[id.0]
    }

    pub fn find(&self, channel: &Channel) -> Option<QueueId> {
        self.queues.iter().position(|queue| queue.channel == *channel).map(QueueId)
    }

    pub fn register(&mut self, channel: Channel) -> QueueId {
        self.find(&channel).unwrap_or_else(|| self.add(EventQueue::new(channel)))
    }

    pub fn add(&mut self, queue: EventQueue) -> QueueId {
        let id = QueueId(self.queues.len());
        match queue.channel {
            Channel::User(info) => _ = self.by_type.insert(info.id(), id.0),
            Channel::Joined(_) | Channel::Left(_) => {}
            _ => self.recorded.push(id),
        }
        self.queues.push(queue);
        id
    }

    pub fn take_queues(&mut self) -> Vec<EventQueue> {
        self.by_type.clear();
        self.recorded.clear();
        std::mem::take(&mut self.queues)
    }

    #[inline]
    pub fn live_mut<E: Event>(&mut self) -> &mut Values {
        let known = self.by_type.get(&TypeId::of::<E>()).map(|&index| QueueId(index));
        let id = known.unwrap_or_else(|| self.register(Channel::User(TypeInfo::event::<E>())));
        &mut self.queues[id.0].live
    }

    /// Emits events whose type is known only at run time.
    pub fn emit_untyped(&mut self, mut events: Values) {
        let id = self.register(Channel::User(events.info()));
        events.move_to(0..events.len(), &mut self.queues[id.0].live);
    }

    #[inline]
    pub fn records_anything(&self) -> bool {
        !self.recorded.is_empty()
    }

    /// Adds an entity, or a pair, to the built-in queues that `wanted` picks.
    pub fn record<E: Copy + 'static>(&mut self, entities: E, wanted: impl Fn(&Channel) -> bool) {
        for id in &self.recorded {
            let queue = &mut self.queues[id.0];
            if wanted(&queue.channel) {
                queue.live.push(entities);
            }
        }
    }

    /// Gives a lifetime to the events that have none yet.
    #[inline]
    pub fn seal(&mut self, lifetime: impl Fn() -> Lifetime) {
        for queue in &mut self.queues {
            queue.seal(&lifetime, false, self.ticks);
        }
    }

    /// Ends a tick or a `run_once`. The events emitted during it get `ending` as their lifetime.
    #[inline]
    pub fn end_tick(&mut self, ending: impl Fn() -> Lifetime, panics: &mut FirstPanic) {
        if !self.queues.is_empty() {
            let ending = ending();
            for queue in &mut self.queues {
                queue.end_tick(&ending, self.ticks, panics);
            }
        }
        self.ticks += 1;
    }

    pub fn release_memory(&mut self) {
        for queue in &mut self.queues {
            queue.release_memory();
        }
    }

    /// The events of the last tick. `rosters_of` gives the keys under which loops record a group.
    pub fn recent<E: ReadableEvent>(&self, rosters_of: impl FnOnce(&GroupInfo) -> Vec<RosterKey>) -> &[E] {
        let EventInfo { kind, wrap, .. } = E::__info();
        let rosters = match &kind {
            EventKind::Joined(group) | EventKind::Left(group) => rosters_of(group),
            _ => Vec::new(),
        };
        let mut queues = self.queues.iter().filter(|queue| queue.channel.audience() == Audience::Tick);
        let queue = queues.find(|queue| kind.is_carried_by(&queue.channel, &rosters) && queue.has_recent());
        queue.map_or(&[], |queue| wrap(queue.recent()).of())
    }
}
