//! Where a listener listens, and its limits.

use std::net::{IpAddr, Ipv4Addr};
use std::time::Duration;

use super::tls::Identity;

/// Where a [`Listener`](super::Listener) listens, and how much it takes from its clients.
///
/// ```
/// use rift::net::websocket::{Connection, ListenOptions, Listener};
///
/// let listener = Listener::open(ListenOptions::port(0).connections(100).login_bytes(8), |_| Ok(()))?;
/// let url = format!("ws://{}", listener.address());
/// assert!(Connection::open(&url, "ada").is_ok());
/// assert!(Connection::open(&url, "a login of over eight bytes").is_err());
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct ListenOptions {
    pub(super) port: u16,
    pub(super) identity: Option<Identity>,
    pub(super) address: IpAddr,
    pub(super) handshake_timeout: Duration,
    pub(super) login_timeout: Duration,
    pub(super) silence_timeout: Duration,
    pub(super) connections: usize,
    pub(super) pending_connections: usize,
    pub(super) login_threads: usize,
    pub(super) io_threads: usize,
    pub(super) login_bytes: usize,
    pub(super) handshake_bytes: usize,
    pub(super) message_bytes: usize,
    pub(super) messages_per_second: usize,
    pub(super) bytes_per_second: usize,
    pub(super) inbox_bytes: usize,
    pub(super) send_buffer_bytes: u32,
}

impl ListenOptions {
    /// This port on the loopback address, without TLS and with the default limits. Port 0 picks a free one.
    pub fn port(port: u16) -> Self {
        Self {
            port,
            identity: None,
            address: Ipv4Addr::LOCALHOST.into(),
            handshake_timeout: Duration::from_secs(10),
            login_timeout: Duration::from_secs(120),
            silence_timeout: Duration::from_secs(30),
            connections: 4096,
            pending_connections: 4096,
            login_threads: 2,
            io_threads: 2,
            login_bytes: 1 << 10,
            handshake_bytes: 32 << 10,
            message_bytes: 16 << 10,
            messages_per_second: 1000,
            bytes_per_second: 1 << 20,
            inbox_bytes: 64 << 10,
            send_buffer_bytes: 64 << 10,
        }
    }

    /// Serves `wss://` in place of `ws://`. Both are the contents of PEM files: the certificate with its chain after it,
    /// and its private key.
    pub fn tls(self, certificate_pem: impl AsRef<[u8]>, key_pem: impl AsRef<[u8]>) -> Self {
        let identity = Identity { certificate: certificate_pem.as_ref().into(), key: key_pem.as_ref().into() };
        Self { identity: Some(identity), ..self }
    }

    /// The address to listen at. The default is `127.0.0.1`, which only this machine can reach.
    pub fn address(self, address: IpAddr) -> Self {
        Self { address, ..self }
    }

    /// How long a client has from connecting until its login has come. The default is 10 s.
    pub fn handshake_timeout(self, handshake_timeout: Duration) -> Self {
        Self { handshake_timeout, ..self }
    }

    /// How long a login may wait for its turn and for the login function. The default is 120 s.
    pub fn login_timeout(self, login_timeout: Duration) -> Self {
        Self { login_timeout, ..self }
    }

    /// How long a client may go without answering a ping. It is pinged after a third of that. The default is 30 s.
    pub fn silence_timeout(self, silence_timeout: Duration) -> Self {
        Self { silence_timeout, ..self }
    }

    /// How many clients may be logged in. Further logins are refused. The default is 4,096.
    pub fn connections(self, connections: usize) -> Self {
        Self { connections, ..self }
    }

    /// How many connections may be open without having logged in. A further one displaces one from the address that
    /// has the most. The default is 4,096, and the least is 1.
    pub fn pending_connections(self, pending_connections: usize) -> Self {
        Self { pending_connections, ..self }
    }

    /// How many calls of the login function run at once. The default is 2, and the least is 1.
    pub fn login_threads(self, login_threads: usize) -> Self {
        Self { login_threads, ..self }
    }

    /// How many threads serve the sockets. The default is 2, and the least is 1.
    pub fn io_threads(self, io_threads: usize) -> Self {
        Self { io_threads, ..self }
    }

    /// The longest login. The default is 1 KiB. A login is a message, so `message_bytes` bounds it too.
    pub fn login_bytes(self, login_bytes: usize) -> Self {
        Self { login_bytes, ..self }
    }

    /// How much a client may send until its login is accepted, with TLS and HTTP headers. The default is 32 KiB.
    pub fn handshake_bytes(self, handshake_bytes: usize) -> Self {
        Self { handshake_bytes, ..self }
    }

    /// The longest message that is read from a client. The default is 16 KiB. Keep it at or above
    /// [`Server::largest_message`](crate::Server::largest_message).
    pub fn message_bytes(self, message_bytes: usize) -> Self {
        Self { message_bytes, ..self }
    }

    /// How many messages, pings and pongs a client may send in a second, or in one burst. The default is 1,000.
    pub fn messages_per_second(self, messages_per_second: usize) -> Self {
        Self { messages_per_second, ..self }
    }

    /// How many bytes a client may send in a second, or in one burst. The default is 1 MiB.
    pub fn bytes_per_second(self, bytes_per_second: usize) -> Self {
        Self { bytes_per_second, ..self }
    }

    /// How much of one client's messages may wait for [`receive`](super::Listener::receive) before its socket is no
    /// longer read. The default is 64 KiB.
    pub fn inbox_bytes(self, inbox_bytes: usize) -> Self {
        Self { inbox_bytes, ..self }
    }

    /// The size to ask of the system for each socket's send buffer. A slow client's changes merge once that is full, so
    /// a larger one gives more throughput on a long line, and staler news on a slow one. The default is 64 KiB.
    pub fn send_buffer_bytes(self, send_buffer_bytes: u32) -> Self {
        Self { send_buffer_bytes, ..self }
    }
}
