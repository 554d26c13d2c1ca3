use std::cell::RefCell;
use std::sync::{Mutex, PoisonError};

use crate::World;
use crate::error::Cause;
use crate::storage::Tape;

/// The commands of one system, or of the hooks of one operation.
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
    pub fn for_piece(in_order: bool) -> Self {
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
    pub fn set_in_order(&mut self, in_order: bool) {
        self.in_order = in_order;
    }

    /// Puts the pass's commands in the order of their issuers.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn end_pass(&mut self) {
        if self.used {
            std::hint::cold_path();
            self.settle_order();
        }
    }

    fn settle_order(&mut self) {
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
    pub fn append(&mut self, mut piece: Self) {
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
        (self.pass_start, self.used) = (0, false);
        Outcome { stop: std::mem::take(&mut self.stop), failure: self.failure.take().map(|(_, cause)| cause) }
    }
}

/// A queue that a world keeps for its memory. The mutex is never locked: it only makes the world `Sync`.
#[derive(Default)]
pub struct IdleQueue(Mutex<Option<Box<RefCell<Queue>>>>);

impl IdleQueue {
    #[inline]
    fn slot(&mut self) -> &mut Option<Box<RefCell<Queue>>> {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    pub fn get(&mut self) -> &mut RefCell<Queue> {
        self.slot().get_or_insert_default()
    }

    #[inline(always)]
    pub fn take(&mut self) -> Box<RefCell<Queue>> {
        self.slot().take().unwrap_or_default()
    }

    #[inline(always)]
    pub fn put_back(&mut self, queue: Box<RefCell<Queue>>) {
        self.slot().get_or_insert(queue);
    }
}
