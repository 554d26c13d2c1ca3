use std::cell::RefCell;

use super::slots::DEAD_HANDLE;
use super::{Slots, Tape};
use crate::base::{Cause, Entity, FirstPanic, Unshared, release_spare};
use crate::storage::Entities;
use crate::world::World;

/// The commands of one system, or of the hooks of one operation.
#[doc(hidden)]
pub struct Queue {
    pub(super) tape: Tape,
    /// Whether the running pass visits its issuers in the order that their commands apply in.
    pub(super) in_order: bool,
    /// Where the running pass's commands begin.
    pass_start: usize,
    pub(super) stop: bool,
    /// The first failure, with its issuer while an earlier one of the same pass may still turn up.
    failure: Option<(Option<u32>, Cause)>,
    /// Whether anything at all has been queued.
    pub(super) used: bool,
    /// The handles that `id()` has given out, and how many of them the world has reserved.
    promised: Vec<Entity>,
    reserved: usize,
    /// The lowest slot that the next `id()` may take.
    pub(super) lowest_unpromised: u32,
}

/// How far a queue had got before a turn.
pub struct Checkpoint {
    commands: usize,
    stop: bool,
    has_failure: bool,
}

/// What is left of a queue once its commands are gone.
pub struct Outcome {
    pub stop: bool,
    pub failure: Option<Cause>,
}

impl Default for Queue {
    fn default() -> Self {
        Self::for_piece(true)
    }
}

impl Queue {
    /// The queue of one piece of a parallel pass.
    pub(crate) fn for_piece(in_order: bool) -> Self {
        Self {
            tape: Tape::default(),
            in_order,
            pass_start: 0,
            stop: false,
            failure: None,
            used: false,
            promised: Vec::new(),
            reserved: 0,
            lowest_unpromised: 0,
        }
    }

    #[cfg(feature = "threads")]
    pub fn is_in_order(&self) -> bool {
        self.in_order
    }

    #[inline]
    pub fn is_used(&self) -> bool {
        self.used
    }

    pub fn command_count(&self) -> usize {
        self.tape.len()
    }

    #[inline]
    pub(crate) fn set_in_order(&mut self, in_order: bool) {
        self.in_order = in_order;
    }

    /// Puts the pass's commands in the order of their issuers.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn end_pass(&mut self) {
        if self.used {
            std::hint::cold_path();
            self.sort_pass();
        }
    }

    fn sort_pass(&mut self) {
        self.tape.close();
        if !self.in_order {
            self.tape.sort_from(self.pass_start);
        }
        self.pass_start = self.tape.len();
        if let Some((issuer, _)) = &mut self.failure {
            *issuer = None;
        }
    }

    pub(super) fn fail(&mut self, issuer: u32, cause: Cause) {
        if self.failure.as_ref().is_none_or(|(first, _)| first.is_some_and(|first| issuer < first)) {
            self.failure = Some((Some(issuer), cause));
        }
    }

    #[cfg(feature = "threads")]
    pub(crate) fn append(&mut self, mut piece: Self) {
        self.tape.append(&mut piece.tape);
        self.stop |= piece.stop;
        self.used |= piece.used;
        self.promised.append(&mut piece.promised);
        self.lowest_unpromised = self.lowest_unpromised.max(piece.lowest_unpromised);
        if let Some((Some(issuer), cause)) = piece.failure {
            self.fail(issuer, cause);
        }
    }

    /// The handle of the spawn in this record.
    pub(super) fn handle_of(&mut self, record: usize, slots: &Slots<'_>) -> Entity {
        let reserved = &mut self.tape.aim_mut(record).reserved;
        if reserved.is_none() {
            *reserved = slots.promise(&mut self.lowest_unpromised);
            if let Some(handle) = *reserved {
                self.promised.push(handle);
            }
        }
        reserved.unwrap_or(DEAD_HANDLE)
    }

    /// Reserves the slots that `id()` has promised. This must come before the world next spawns.
    #[inline]
    pub(crate) fn hold_slots(&mut self, entities: &mut Entities) {
        for &handle in &self.promised[self.reserved..] {
            entities.reserve(handle);
        }
        (self.reserved, self.lowest_unpromised) = (self.promised.len(), 0);
    }

    pub(crate) fn checkpoint(&mut self) -> Checkpoint {
        self.tape.close();
        Checkpoint { commands: self.tape.len(), stop: self.stop, has_failure: self.failure.is_some() }
    }

    /// Drops what has been queued since. The pass must go in the order of its issuers.
    pub(crate) fn roll_back(&mut self, to: Checkpoint) {
        self.stop = to.stop;
        self.failure.take_if(|_| !to.has_failure);
        self.tape.truncate(to.commands);
    }

    /// Applies the commands, or else drops them, and leaves the queue as new.
    pub fn drain(&mut self, world: &mut World, applies: bool) -> Outcome {
        self.hold_slots(&mut world.parts_mut().0.storage.entities);
        self.tape.consume(applies.then_some(world));
        for handle in self.promised.drain(..) {
            world.release_reserved(handle);
        }
        (self.pass_start, self.reserved, self.used, self.in_order) = (0, 0, false, true);
        Outcome { stop: std::mem::take(&mut self.stop), failure: self.failure.take().map(|(_, cause)| cause) }
    }

    /// Applies the commands. One that panics does not stop the rest.
    pub(crate) fn apply_past_panics(&mut self, world: &mut World, panics: &mut FirstPanic) -> Outcome {
        loop {
            if let Some(outcome) = panics.catch(|| self.drain(world, true)) {
                return outcome;
            }
        }
    }

    /// Drops the commands. One whose `Drop` panics does not stop the rest.
    pub fn abandon(&mut self, world: &mut World, panics: &mut FirstPanic) {
        while panics.catch(|| self.drain(world, false)).is_none() {}
    }
}

/// A queue that a world keeps for its memory.
#[derive(Default)]
#[doc(hidden)]
pub struct IdleQueue(Unshared<Option<Box<RefCell<Queue>>>>);

impl IdleQueue {
    #[inline]
    pub fn get(&mut self) -> &mut RefCell<Queue> {
        self.0.get().get_or_insert_default()
    }

    /// Frees the room that it has not needed since this was last called.
    pub fn release_memory(&mut self) {
        if let Some(queue) = self.0.get().as_deref_mut().map(RefCell::get_mut) {
            release_spare(&mut queue.promised, queue.tape.release_memory());
        }
    }

    #[inline(always)]
    pub fn take(&mut self) -> Box<RefCell<Queue>> {
        self.0.get().take().unwrap_or_default()
    }

    #[inline(always)]
    pub fn put_back(&mut self, queue: Box<RefCell<Queue>>) {
        self.0.get().get_or_insert(queue);
    }
}
