//! The thread of one peer: its greeting, and then its commands.

use std::io::{self, ErrorKind};
use std::net::{Shutdown, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::SyncSender;
use std::time::Duration;

use crate::Options;
use crate::limits::{COMMAND_BYTES, GREETING_BYTES, IDLE_TIME, SESSIONS};
use crate::request::Request;
use crate::wire::{GREETING, Status, Wire};

/// What the connections of one console share.
pub struct Shared {
    pub options: Options,
    pub queue: SyncSender<Request>,
    pub sessions: AtomicUsize,
}

pub struct Connection {
    pub stream: Arc<TcpStream>,
    /// Whoever clears this decides: the connection admits the peer, or the listener evicts it.
    pub is_stranger: AtomicBool,
}

impl Connection {
    pub fn run(&self, shared: &Shared) {
        // An error means that the peer is gone or has misbehaved, and concerns nobody else.
        _ = Wire::new(self.stream.clone()).and_then(|mut wire| self.admit(&mut wire, shared));
        _ = self.stream.shutdown(Shutdown::Both);
    }

    fn admit(&self, wire: &mut Wire, shared: &Shared) -> io::Result<()> {
        let time = shared.options.greeting_time;
        let greeting = read_line(wire, GREETING_BYTES, time)?;
        let Some(offered) = greeting.trim_end().strip_prefix(GREETING) else {
            return wire.write_reply(&Status::Refused.with("this is a Rift console; use `rift attach`"), time);
        };
        if !shared.options.token.admits(offered) {
            return wire.write_reply(&Status::Refused.with("the token is wrong"), time);
        }
        if !self.is_stranger.swap(false, Ordering::SeqCst) {
            return Ok(());
        }
        let one_more = |count| (count < SESSIONS).then_some(count + 1);
        if shared.sessions.fetch_update(Ordering::SeqCst, Ordering::SeqCst, one_more).is_err() {
            let reason = format!("the console has {SESSIONS} sessions already; close one");
            return wire.write_reply(&Status::Refused.with(&reason), time);
        }
        let outcome = wire.write_reply(&Status::Done.with(""), time).and_then(|()| converse(wire, shared));
        shared.sessions.fetch_sub(1, Ordering::SeqCst);
        outcome
    }
}

/// The next line is read only after the last reply is written, so a session has one command under way at most.
fn converse(wire: &mut Wire, shared: &Shared) -> io::Result<()> {
    let time = shared.options.answer_time;
    loop {
        let line = read_line(wire, COMMAND_BYTES, IDLE_TIME)?;
        wire.write_reply(&Request::make(line, &shared.queue, time), time)?;
    }
}

/// Tells the peer what is wrong with a line, before the error ends the connection.
fn read_line(wire: &mut Wire, most_bytes: usize, time: Duration) -> io::Result<String> {
    wire.read_line(most_bytes, time).inspect_err(|error| {
        if error.kind() == ErrorKind::InvalidData {
            _ = wire.write_reply(&Status::Refused.with(&error.to_string()), time);
        }
    })
}
