use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use crate::{Token, limits};

/// Where a [`Console`](crate::Console) listens, and whom it admits.
///
/// ```
/// use rift::console::{Console, Options, Token};
///
/// let console = Console::open(Options::new(Token::new("9c1185a5c5e9fc54")?).port(0))?;
/// assert!(console.address().ip().is_loopback());
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    pub(crate) token: Token,
    pub(crate) address: SocketAddr,
    pub(crate) greeting_time: Duration,
    pub(crate) answer_time: Duration,
}

impl Options {
    /// Listens on `127.0.0.1:7979`, for operators who have this token.
    pub fn new(token: Token) -> Self {
        let address = (Ipv4Addr::LOCALHOST, 7979).into();
        Self { token, address, greeting_time: limits::GREETING_TIME, answer_time: limits::ANSWER_TIME }
    }

    /// Another port. With 0 the system picks a free one.
    pub fn port(mut self, port: u16) -> Self {
        self.address.set_port(port);
        self
    }

    /// Another address. Nothing is encrypted, so anyone who can read that network can read the token.
    pub fn address(self, address: impl Into<SocketAddr>) -> Self {
        Self { address: address.into(), ..self }
    }

    /// Shorter waits, for tests.
    #[doc(hidden)]
    pub fn __timeouts(self, greeting_time: Duration, answer_time: Duration) -> Self {
        Self { greeting_time, answer_time, ..self }
    }
}
