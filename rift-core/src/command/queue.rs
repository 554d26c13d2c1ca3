use std::cell::RefCell;

use super::Tape;
use crate::base::{Cause, FirstPanic, Unshared};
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
        Self { tape: Tape::default(), in_order, pass_start: 0, stop: false, failure: None, used: false }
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
        if let Some((Some(issuer), cause)) = piece.failure {
            self.fail(issuer, cause);
        }
    }

    /// Applies the commands if there is a world, or else drops them, and leaves the queue as new.
    pub fn drain(&mut self, world: Option<&mut World>) -> Outcome {
        self.tape.consume(world);
        (self.pass_start, self.used, self.in_order) = (0, false, true);
        Outcome { stop: std::mem::take(&mut self.stop), failure: self.failure.take().map(|(_, cause)| cause) }
    }

    /// Like `drain`, but a command that panics does not stop the rest.
    pub fn drain_past_panics(&mut self, mut world: Option<&mut World>, panics: &mut FirstPanic) -> Outcome {
        loop {
            if let Some(outcome) = panics.catch(|| self.drain(world.as_deref_mut())) {
                return outcome;
            }
        }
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

    #[inline(always)]
    pub fn take(&mut self) -> Box<RefCell<Queue>> {
        self.0.get().take().unwrap_or_default()
    }

    #[inline(always)]
    pub fn put_back(&mut self, queue: Box<RefCell<Queue>>) {
        self.0.get().get_or_insert(queue);
    }
}
