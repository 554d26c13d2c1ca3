//! Where `commands.spawn(…).id()` gets its handle.
//!
//! Each call takes the lowest slot that is free and not yet promised. So handles are the same on any number of threads
//! as long as the calls come in entity order.

use std::num::NonZeroU32;
use std::sync::{Arc, Condvar, Mutex, PoisonError};

#[cfg(feature = "threads")]
use super::Queue;
use crate::base::Entity;
use crate::storage::{Entities, Offer};

#[cfg_attr(not(feature = "threads"), expect(dead_code, reason = "there are no pieces"))]
pub enum Slots<'a> {
    /// In render, where the spawn is dropped and so the handle is a dead one.
    None,
    /// The world cannot change before the queue reserves what it has promised.
    Of(&'a Entities),
    /// The world is in the hands of a system.
    Offered(Arc<Offer>),
    /// For one piece of a parallel pass.
    InTurn(&'a Entities, &'a Turnstile, usize),
}

impl<'a> Slots<'a> {
    pub fn of(entities: &'a Entities) -> Self {
        entities.offer().map_or(Self::Of(entities), Self::Offered)
    }

    /// `lowest` is the lowest slot that the caller's queue has not promised yet.
    pub(super) fn promise(&self, lowest: &mut u32) -> Option<Entity> {
        let take = |entities: &Entities, lowest: &mut u32| {
            let handle = entities.next_handle(*lowest);
            *lowest = handle.slot + 1;
            handle
        };
        match self {
            Self::None => None,
            Self::Of(entities) => Some(take(entities, lowest)),
            Self::Offered(offer) => Some(offer.promise()),
            Self::InTurn(entities, turnstile, piece) => {
                let state = turnstile.state.lock().unwrap_or_else(PoisonError::into_inner);
                let state = turnstile.moved.wait_while(state, |state| state.first_unfinished < *piece);
                let handle = take(entities, &mut state.unwrap_or_else(PoisonError::into_inner).lowest);
                *lowest = handle.slot + 1;
                Some(handle)
            }
        }
    }
}

/// No entity has this slot.
pub(super) const DEAD_HANDLE: Entity = Entity { slot: u32::MAX, generation: NonZeroU32::MAX };

/// Makes a piece of a parallel pass that calls `id()` wait until the pieces before it have finished.
pub struct Turnstile {
    state: Mutex<Progress>,
    moved: Condvar,
}

#[cfg_attr(not(feature = "threads"), expect(dead_code, reason = "there are no pieces"))]
struct Progress {
    finished: Vec<bool>,
    first_unfinished: usize,
    /// The lowest slot that no piece has promised.
    lowest: u32,
}

#[cfg(feature = "threads")]
impl Turnstile {
    pub fn new(pieces: usize, queue: &Queue) -> Self {
        let progress = Progress { finished: vec![false; pieces], first_unfinished: 0, lowest: queue.lowest_unpromised };
        Self { state: Mutex::new(progress), moved: Condvar::new() }
    }

    pub fn finish(&self, piece: usize) {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        state.finished[piece] = true;
        while state.finished.get(state.first_unfinished) == Some(&true) {
            state.first_unfinished += 1;
        }
        self.moved.notify_all();
    }
}
