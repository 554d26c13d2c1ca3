//! The operator's end.

use std::net::{TcpStream, ToSocketAddrs};
use std::sync::Arc;
use std::{fmt, io};

use crate::Token;
use crate::error::{ConsoleError, Result};
use crate::limits::{ANSWER_TIME, COMMAND_BYTES, GREETING_TIME};
use crate::wire::{GREETING, Reply, Status, Wire};

/// A connection to a [`Console`](crate::Console), as `rift attach` makes one. Its calls block.
///
/// ```
/// use rift::console::{Console, ConsoleError, Options, Session, Token};
///
/// let token = Token::new("9c1185a5c5e9fc54")?;
/// let console = Console::open(Options::new(token.clone()).port(0))?;
/// assert!(Session::connect(console.address(), &token).is_ok());
///
/// let guess = Token::new("0000000000000000")?;
/// assert!(matches!(Session::connect(console.address(), &guess), Err(ConsoleError::Denied { .. })));
/// # Ok::<(), rift::Error>(())
/// ```
pub struct Session {
    /// Absent once it has failed, since a late reply would be taken for that of the next command.
    wire: Option<Wire>,
}

impl Session {
    /// The most bytes that a command may have.
    pub const COMMAND_BYTES: usize = COMMAND_BYTES;

    /// Connects, and shows the token.
    ///
    /// # Errors
    ///
    /// If no console answers there, or it turns the session away.
    pub fn connect(address: impl ToSocketAddrs, token: &Token) -> Result<Self> {
        let mut wire = dial(address).map_err(ConsoleError::Connection)?;
        let sent = wire.write_line(&format!("{GREETING}{}", token.secret()), GREETING_TIME);
        match sent.and_then(|()| wire.read_reply(GREETING_TIME)).map_err(ConsoleError::Connection)? {
            Reply { status: Status::Done, .. } => Ok(Self { wire: Some(wire) }),
            Reply { text, .. } => Err(ConsoleError::Denied { reason: text }),
        }
    }

    /// Runs one command, and returns its answer. That holds no control character but line breaks.
    ///
    /// # Errors
    ///
    /// If the command is refused, a change is not confirmed, or the connection ends.
    pub fn ask(&mut self, command: &str) -> Result<String> {
        // A line break would make two commands of one.
        if command.contains('\n') || command.len() > COMMAND_BYTES {
            let reason = format!("a command must be one line of {COMMAND_BYTES} bytes at most");
            return Err(ConsoleError::Refused { reason });
        }
        let mut wire = self.wire.take().ok_or(ConsoleError::Connection(io::ErrorKind::NotConnected.into()))?;
        // The console gives up on its world after `ANSWER_TIME`, and says so.
        let reply = wire.write_line(command, ANSWER_TIME).and_then(|()| wire.read_reply(2 * ANSWER_TIME));
        let Reply { status, text } = reply.map_err(ConsoleError::Connection)?;
        self.wire = Some(wire);
        match status {
            Status::Done => Ok(text),
            Status::Refused => Err(ConsoleError::Refused { reason: text }),
            Status::Unconfirmed => Err(ConsoleError::Unconfirmed { reason: text }),
        }
    }
}

/// As `TcpStream::connect`, with a time limit for each address.
fn dial(address: impl ToSocketAddrs) -> io::Result<Wire> {
    let mut stream = Err(io::Error::other("the name has no address"));
    for address in address.to_socket_addrs()? {
        stream = stream.or_else(|_| TcpStream::connect_timeout(&address, GREETING_TIME));
    }
    Wire::new(Arc::new(stream?))
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").finish_non_exhaustive()
    }
}
