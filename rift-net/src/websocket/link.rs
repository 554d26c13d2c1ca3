//! What the game's thread and the task of one socket share. The lock is never held during I/O.

use std::collections::VecDeque;
use std::mem::take;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::Notify;

use super::error::SocketError;

/// What a queued message costs beside its bytes, so that empty ones fill a queue too.
const MESSAGE_OVERHEAD: usize = 32;

#[derive(Default)]
struct Queue {
    messages: VecDeque<Vec<u8>>,
    bytes: usize,
}

impl Queue {
    fn push(&mut self, message: Vec<u8>) {
        self.bytes += message.len() + MESSAGE_OVERHEAD;
        self.messages.push_back(message);
    }

    fn pop(&mut self) -> Option<Vec<u8>> {
        self.messages.pop_front().inspect(|message| self.bytes -= message.len() + MESSAGE_OVERHEAD)
    }
}

#[derive(Default)]
struct State {
    inbox: Queue,
    outbox: Queue,
    /// Whether the inbox holds a message that came before the last ping.
    is_overdue: bool,
    /// The payload of a ping that has yet to be written.
    ping: Option<u64>,
    /// Why the connection has ended. The first reason stays.
    end: Option<SocketError>,
}

/// What the socket is to write next.
pub enum Outgoing {
    Ping(u64),
    Message(Vec<u8>),
    End(SocketError),
}

#[derive(Default)]
pub struct Link {
    state: Mutex<State>,
    wake_task: Notify,
    wake_game: Condvar,
}

impl Link {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn until<T>(&self, mut check: impl FnMut(&mut State) -> Option<T>) -> T {
        loop {
            // Made before the check, so that a change right after the check is not missed.
            let changed = self.wake_task.notified();
            if let Some(found) = check(&mut self.state()) {
                return found;
            }
            changed.await;
        }
    }

    /// Ends the connection. What is in the outbox is still written, if the socket takes it soon.
    pub fn end(&self, why: SocketError) {
        self.state().end.get_or_insert(why);
        self.wake_task.notify_waiters();
        self.wake_game.notify_all();
    }

    // The game's side.

    /// Whether the connection is open, and fewer than `bytes` wait to be written.
    pub fn has_room(&self, bytes: usize) -> bool {
        let state = self.state();
        state.end.is_none() && state.outbox.bytes < bytes
    }

    pub fn send(&self, message: Vec<u8>) {
        self.state().outbox.push(message);
        self.wake_task.notify_waiters();
    }

    /// All that has come, and the reason if nothing more will.
    pub fn take_received(&self) -> (VecDeque<Vec<u8>>, Option<SocketError>) {
        let mut state = self.state();
        state.is_overdue = false;
        let (messages, end) = (take(&mut state.inbox).messages, state.end.clone());
        drop(state);
        if !messages.is_empty() {
            self.wake_task.notify_waiters();
        }
        (messages, end)
    }

    /// Blocks until a message has come or the connection has ended, and returns whether that is so.
    pub fn wait(&self, timeout: Duration) -> bool {
        let is_quiet = |state: &mut State| state.inbox.messages.is_empty() && state.end.is_none();
        let waited = self.wake_game.wait_timeout_while(self.state(), timeout, is_quiet);
        !waited.unwrap_or_else(PoisonError::into_inner).1.timed_out()
    }

    // The task's side.

    /// Adds a message to the inbox, and returns once that holds no more than `bytes`.
    pub async fn deliver(&self, message: Vec<u8>, bytes: usize) {
        self.state().inbox.push(message);
        self.wake_game.notify_all();
        self.until(|state| (state.inbox.bytes <= bytes).then_some(())).await;
    }

    /// Call it for each ping. It returns once the game has taken all that came before the previous ping.
    pub async fn game_has_kept_up(&self) {
        self.until(|state| (!state.is_overdue).then(|| state.is_overdue = !state.inbox.messages.is_empty())).await;
    }

    pub fn ping(&self, payload: u64) {
        self.state().ping = Some(payload);
        self.wake_task.notify_waiters();
    }

    pub fn take_ping(&self) -> Option<u64> {
        self.state().ping.take()
    }

    pub async fn next_outgoing(&self) -> Outgoing {
        self.until(|state| {
            (state.ping.take().map(Outgoing::Ping))
                .or_else(|| state.outbox.pop().map(Outgoing::Message))
                .or_else(|| state.end.clone().map(Outgoing::End))
        })
        .await
    }

    pub async fn ended(&self) {
        self.until(|state| state.end.is_some().then_some(())).await;
    }
}
