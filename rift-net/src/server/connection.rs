//! What a server keeps for one client.

use rift_core::__replicating::{BitSet, slot_of};
use rift_core::World;

use super::mail::{EventQueue, Mail};
use super::message::{Difference, Sections};
use super::shadow::Shadow;
use super::sight::{Sight, assign, find};
use super::tracker::Scene;
use super::viewer::{Scratch, Viewer};
use crate::error::{NetError, Result};
use crate::mentions::{Mention, Observer, translation};
use crate::protocol::Declaration;
use crate::value::Encoded;
use crate::wire::{Unread, tag};
use crate::{ClientId, Limits, greeting};

/// What a client has yet to take.
enum Pending {
    Nothing,
    /// The message of the last update.
    Written(Vec<u8>),
    /// It has let an update pass. Its message is written when it is taken, and covers all updates since it last took one.
    Behind,
}

pub struct Connection {
    client: ClientId,
    has_taken_welcome: bool,
    has_said_hello: bool,
    messages_since_update: usize,
    viewer: Viewer,
    /// What the client has once it has received all that was taken for it, and the number of that update.
    told: Sight,
    told_at: u64,
    events: EventQueue,
    pending: Pending,
}

impl Connection {
    pub fn new(client: ClientId) -> Self {
        Self {
            client,
            has_taken_welcome: false,
            has_said_hello: false,
            messages_since_update: 0,
            viewer: Viewer::default(),
            told: Sight::default(),
            told_at: 0,
            events: EventQueue::default(),
            pending: Pending::Nothing,
        }
    }

    pub fn entities_in_sight(&self) -> usize {
        self.viewer.sight.entities.len()
    }

    /// Counts a message against the limits, before anything reads it.
    pub fn admit(&mut self, len: usize, limits: &Limits, hello_len: usize) -> Result<()> {
        let (greetings, room) = if self.has_said_hello { (0, 0) } else { (1, hello_len) };
        self.messages_since_update = self.messages_since_update.saturating_add(1);
        if self.messages_since_update - greetings > limits.inputs_per_update {
            return Err(NetError::TooFrequent { limit: limits.inputs_per_update });
        }
        let limit = limits.input_bytes.saturating_add(room);
        if len > limit { Err(NetError::TooLarge { len, limit }) } else { Ok(()) }
    }

    pub fn receive(
        &mut self,
        world: &mut World,
        protocol: &Declaration,
        shadow: &Shadow,
        message: &[u8],
    ) -> Result<()> {
        let mut unread = Unread(message);
        match (unread.byte()?, self.has_said_hello) {
            (tag::HELLO, false) => {
                greeting::check(protocol, &mut unread)?;
                unread.finish()?;
                self.has_said_hello = true;
                self.messages_since_update -= 1;
                Ok(())
            }
            (tag::INPUT, true) => self.receive_input(world, protocol, shadow, unread),
            (_, false) => Err(NetError::malformed("a client must begin with its greeting")),
            (_, true) => Err(NetError::malformed("it is no input")),
        }
    }

    fn receive_input(
        &self,
        world: &mut World,
        protocol: &Declaration,
        shadow: &Shadow,
        mut unread: Unread<'_>,
    ) -> Result<()> {
        let of = protocol.inputs.get(unread.number::<usize>()?);
        let of = of.ok_or_else(|| NetError::malformed("the protocol has no such input"))?;
        let (bytes, mentions) = Observer::run(|observer| (of.listed.take_value(&mut unread), observer.take()));
        let bytes = bytes?;
        unread.finish()?;
        let map = translation(&mentions, |mention| {
            let entity = match mention {
                Mention::Handle(entity) => entity,
                Mention::Id(id) => world.by_id(id.into())?,
            };
            (shadow.holds(entity) && find(&self.viewer.sight.entities, slot_of(entity)).is_some()).then_some(mention)
        });
        let value = Encoded { form: of.listed.form, bytes, map };
        (of.emit)(world, self.client, value).map_err(|reason| of.listed.unreadable(reason))
    }

    pub fn update(
        &mut self,
        scene: &Scene<'_>,
        mail: &Mail,
        limits: &Limits,
        scratch: &mut Scratch,
        sections: &mut Sections,
    ) {
        self.messages_since_update = 0;
        let near_the_gone = mail.near_the_gone(&self.viewer.sight.entities);
        let only = self.viewer.look(self.client, scene, scratch);
        self.events.drop_beyond(limits.waiting_event_bytes);
        mail.deliver(near_the_gone, self.client, &self.viewer.sight.entities, &mut self.events);

        self.pending = match self.pending {
            Pending::Nothing => {
                let touched = Some(&scene.news.touched).filter(|_| !scene.news.is_partial);
                self.write(scene.shadow, sections, touched, only).map_or(Pending::Nothing, Pending::Written)
            }
            _ => Pending::Behind,
        };
        if let Pending::Nothing = self.pending {
            self.note_as_told(scene.shadow);
        }
    }

    pub fn take_welcome(&mut self, protocol: &Declaration) -> Option<Vec<u8>> {
        (!std::mem::replace(&mut self.has_taken_welcome, true)).then(|| greeting::welcome(protocol, self.client))
    }

    /// The shadow is that of the last update which the viewer has seen.
    pub fn take_update(&mut self, shadow: &Shadow) -> Option<Vec<u8>> {
        let message = match std::mem::replace(&mut self.pending, Pending::Nothing) {
            Pending::Nothing => return None,
            Pending::Written(message) => Some(message),
            Pending::Behind => self.write(shadow, &mut Sections::new(shadow.protocol), None, None),
        };
        self.note_as_told(shadow);
        message
    }

    fn write(
        &self,
        shadow: &Shadow,
        sections: &mut Sections,
        touched: Option<&BitSet>,
        only: Option<&[u32]>,
    ) -> Option<Vec<u8>> {
        let Self { told, told_at, events, viewer: Viewer { sight, .. }, .. } = self;
        sections.write(&Difference { shadow, told, told_at: *told_at, sight, events, touched, only })
    }

    fn note_as_told(&mut self, shadow: &Shadow) {
        if std::mem::take(&mut self.viewer.has_changed) {
            assign(&mut self.told.entities, &self.viewer.sight.entities);
            assign(&mut self.told.links, &self.viewer.sight.links);
        }
        (self.told_at, self.events) = (shadow.now, EventQueue::default());
    }
}
