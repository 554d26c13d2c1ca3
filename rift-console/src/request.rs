//! Handing a command from its connection's thread to the thread that has the world.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender, SyncSender};
use std::time::Duration;

use crate::wire::{Reply, Status};

pub struct Request {
    pub line: String,
    /// Whoever clears this decides: the world runs the command, or the connection withdraws it.
    is_waiting: Arc<AtomicBool>,
    reply: Sender<Reply>,
}

impl Request {
    /// Queues a command, and waits for its reply. One that the world has not taken by then never runs.
    pub fn make(line: String, queue: &SyncSender<Self>, time: Duration) -> Reply {
        let (is_waiting, (reply, replies)) = (Arc::new(AtomicBool::new(true)), mpsc::channel());
        let outcome = match queue.try_send(Self { line, is_waiting: is_waiting.clone(), reply }) {
            Ok(()) => replies.recv_timeout(time),
            Err(mpsc::TrySendError::Full(_)) => Err(RecvTimeoutError::Timeout),
            Err(mpsc::TrySendError::Disconnected(_)) => Err(RecvTimeoutError::Disconnected),
        };
        outcome.unwrap_or_else(|error| match (is_waiting.swap(false, Ordering::SeqCst), error) {
            (true, RecvTimeoutError::Timeout) => {
                Status::Refused.with("the program is not serving its console, so the command was dropped")
            }
            (true, _) => Status::Refused.with("the program has closed its console, so the command was dropped"),
            (false, _) => Status::Unconfirmed
                .with("the world took the command, but no tick has followed; a crash may undo what it changed"),
        })
    }

    /// Whether the command may run, which it may not once its connection has given up on it.
    pub fn take(&self) -> bool {
        self.is_waiting.swap(false, Ordering::SeqCst)
    }

    /// Never waits. The connection may be gone.
    pub fn answer(self, reply: Reply) {
        _ = self.reply.send(reply);
    }
}
