//! What goes over a connection: a line from the operator, and then a reply from the console, in turns.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rift_scene::__private::printable;

use crate::limits::ANSWER_BYTES;

/// The first line is this, and then the token.
pub const GREETING: &str = "rift-console 1 ";

#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Done,
    /// Nothing has changed.
    Refused,
    /// Something may have changed, and may not be stored.
    Unconfirmed,
}

impl Status {
    fn word(self) -> &'static str {
        match self {
            Self::Done => "ok",
            Self::Refused => "refused",
            Self::Unconfirmed => "unconfirmed",
        }
    }

    /// A reply whose text is safe to print, and within the limit.
    pub fn with(self, text: &str) -> Reply {
        const CUT: &str = "\n… the answer is cut here; ask for less";
        let lines = text[..text.floor_char_boundary(2 * ANSWER_BYTES)].split('\n');
        let mut text = lines.map(printable).collect::<Vec<_>>().join("\n");
        if text.len() > ANSWER_BYTES {
            text.truncate(text.floor_char_boundary(ANSWER_BYTES - CUT.len()));
            text.push_str(CUT);
        }
        Reply { status: self, text }
    }
}

/// Made only by [`Status::with`], at both ends, since neither trusts the other's text.
pub struct Reply {
    pub status: Status,
    pub text: String,
}

/// A connection on which each line and each reply has a time limit as a whole, so that a trickle cannot hold it.
pub struct Wire(BufReader<UntilDeadline>);

impl Wire {
    pub fn new(stream: Arc<TcpStream>) -> io::Result<Self> {
        // On some systems an accepted socket is non-blocking if its listener is.
        stream.set_nonblocking(false)?;
        stream.set_nodelay(true)?;
        Ok(Self(BufReader::new(UntilDeadline { stream, deadline: Instant::now() })))
    }

    fn within(&mut self, time: Duration) -> &mut BufReader<UntilDeadline> {
        self.0.get_mut().deadline = Instant::now() + time;
        &mut self.0
    }

    pub fn write_line(&mut self, line: &str, time: Duration) -> io::Result<()> {
        self.within(time).get_mut().write_all(format!("{line}\n").as_bytes())
    }

    /// A line that is too long or is not UTF-8 is `InvalidData`. One without its end is never taken, since the rest of
    /// `set … = 100` may be what is missing.
    pub fn read_line(&mut self, most_bytes: usize, time: Duration) -> io::Result<String> {
        let mut line = Vec::new();
        self.within(time).take(most_bytes as u64 + 1).read_until(b'\n', &mut line)?;
        match line.pop_if(|last| *last == b'\n') {
            Some(_) => String::from_utf8(line).map_err(|_| invalid("a line must be UTF-8")),
            None if line.len() > most_bytes => Err(invalid(&format!("a line may have {most_bytes} bytes at most"))),
            None => Err(io::Error::new(ErrorKind::UnexpectedEof, "the other end has closed it")),
        }
    }

    pub fn write_reply(&mut self, Reply { status, text }: &Reply, time: Duration) -> io::Result<()> {
        self.within(time).get_mut().write_all(format!("{} {}\n{text}", status.word(), text.len()).as_bytes())
    }

    pub fn read_reply(&mut self, time: Duration) -> io::Result<Reply> {
        const HEAD_BYTES: usize = 32;
        let no_console = || invalid("what answers there is no Rift console");
        let head = self.read_line(HEAD_BYTES, time);
        let head = head.map_err(|error| if error.kind() == ErrorKind::InvalidData { no_console() } else { error })?;
        let (word, len) = head.split_once(' ').ok_or_else(no_console)?;
        let status = [Status::Done, Status::Refused, Status::Unconfirmed].into_iter().find(|it| it.word() == word);
        let (status, len) = status.zip(len.parse().ok().filter(|&len| len <= ANSWER_BYTES)).ok_or_else(no_console)?;
        let mut text = vec![0; len];
        self.0.read_exact(&mut text)?;
        Ok(status.with(&String::from_utf8_lossy(&text)))
    }
}

fn invalid(reason: &str) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, reason)
}

struct UntilDeadline {
    stream: Arc<TcpStream>,
    deadline: Instant,
}

impl UntilDeadline {
    /// Calls `transfer` with the time that is left.
    fn attempt(&self, transfer: impl FnOnce(&TcpStream, Option<Duration>) -> io::Result<usize>) -> io::Result<usize> {
        let timed_out = || io::Error::new(ErrorKind::TimedOut, "the other end took too long");
        let left = self.deadline.saturating_duration_since(Instant::now());
        if left.is_zero() {
            return Err(timed_out());
        }
        // Unix reports a timeout as `WouldBlock`.
        transfer(&self.stream, Some(left))
            .map_err(|it| if it.kind() == ErrorKind::WouldBlock { timed_out() } else { it })
    }
}

impl Read for UntilDeadline {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.attempt(|mut stream, left| stream.set_read_timeout(left).and_then(|()| stream.read(buffer)))
    }
}

impl Write for UntilDeadline {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|mut stream, left| stream.set_write_timeout(left).and_then(|()| stream.write(bytes)))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
