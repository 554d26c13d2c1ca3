//! Whom a client trusts, and its limits.

use std::time::Duration;

use crate::Limits;

/// Whom a [`Connection`](super::Connection) trusts, and how much it takes from its server.
///
/// ```
/// use std::time::Duration;
///
/// use rift::net::websocket::{ConnectOptions, Connection, ListenOptions, Listener};
///
/// let listener = Listener::open(ListenOptions::port(0), |_| Ok(()))?;
/// let options = ConnectOptions::default().login_timeout(Duration::from_secs(60));
/// assert!(Connection::open_with(&format!("ws://{}", listener.address()), "guest", options).is_ok());
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct ConnectOptions {
    pub(super) roots: Vec<Vec<u8>>,
    pub(super) handshake_timeout: Duration,
    pub(super) login_timeout: Duration,
    pub(super) silence_timeout: Duration,
    pub(super) message_bytes: usize,
    pub(super) inbox_bytes: usize,
}

impl Default for ConnectOptions {
    fn default() -> Self {
        Self {
            roots: Vec::new(),
            handshake_timeout: Duration::from_secs(30),
            login_timeout: Duration::from_secs(150),
            silence_timeout: Duration::from_secs(30),
            message_bytes: Limits::default().update_bytes,
            inbox_bytes: 256 << 10,
        }
    }
}

impl ConnectOptions {
    /// Trusts the certificates in the contents of a PEM file, such as a server's self-signed one, beside Mozilla's roots.
    pub fn root_certificate(mut self, pem: impl AsRef<[u8]>) -> Self {
        self.roots.push(pem.as_ref().into());
        self
    }

    /// How long it may take to reach the server and open the WebSocket. The default is 30 s.
    pub fn handshake_timeout(self, handshake_timeout: Duration) -> Self {
        Self { handshake_timeout, ..self }
    }

    /// How long the server may then take to answer the login. The default is 150 s, a little above a listener's.
    pub fn login_timeout(self, login_timeout: Duration) -> Self {
        Self { login_timeout, ..self }
    }

    /// How long the server may send nothing. It is pinged after a third of that. The default is 30 s.
    pub fn silence_timeout(self, silence_timeout: Duration) -> Self {
        Self { silence_timeout, ..self }
    }

    /// The longest message that is read from the server. The default is 64 MiB, as for [`Limits::update_bytes`].
    pub fn message_bytes(self, message_bytes: usize) -> Self {
        Self { message_bytes, ..self }
    }

    /// How much of the server's messages may wait for [`exchange`](super::Connection::exchange) before the socket is no
    /// longer read. The default is 256 KiB.
    pub fn inbox_bytes(self, inbox_bytes: usize) -> Self {
        Self { inbox_bytes, ..self }
    }
}
