//! How much has gone over the sockets.

use std::sync::atomic::{AtomicU64, Ordering};

/// What a [`Listener`](super::Listener) or a [`Connection`](super::Connection) has sent and received since it opened.
///
/// ```
/// use rift::net::websocket::{Connection, ListenOptions, Listener};
///
/// let listener = Listener::open(ListenOptions::port(0), |_| Ok(()))?;
/// let connection = Connection::open(&format!("ws://{}", listener.address()), "guest")?;
///
/// // The handshake and the login count too.
/// let traffic = connection.traffic();
/// assert!(traffic.bytes_sent > 0 && traffic.bytes_received > 0);
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// Bytes written to TCP, so with handshakes, framing, pings and TLS.
    pub bytes_sent: u64,
    /// Bytes read from TCP.
    pub bytes_received: u64,
}

#[derive(Default)]
pub struct Counters {
    pub sent: AtomicU64,
    pub received: AtomicU64,
}

impl Counters {
    pub fn read(&self) -> Traffic {
        Traffic { bytes_sent: self.sent.load(Ordering::Relaxed), bytes_received: self.received.load(Ordering::Relaxed) }
    }
}
