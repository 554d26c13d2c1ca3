//! Why a socket did not open, or has closed.

use std::net::SocketAddr;
use std::time::Duration;
use std::{fmt, io};

use tokio_tungstenite::tungstenite::error::{CapacityError, Error as WebSocketError, ProtocolError};

use crate::NetError;
use crate::error::printable;

pub type Result<T, E = SocketError> = std::result::Result<T, E>;

/// Why a socket did not open, or has closed. `?` turns it into a `rift::Error`. Text from a peer has lost its control codes.
///
/// ```
/// use rift::net::websocket::{Connection, ListenOptions, Listener, SocketError};
///
/// let listener = Listener::<()>::open(ListenOptions::port(0), |_| Err("the realm is closed".into()))?;
/// let outcome = Connection::open(&format!("ws://{}", listener.address()), "guest");
/// assert!(matches!(outcome, Err(SocketError::Refused { reason, .. }) if reason == "the realm is closed"));
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's doc covers its fields")]
pub enum SocketError {
    /// The system does not let a listener open at `address`.
    #[non_exhaustive]
    Listen { address: SocketAddr, kind: io::ErrorKind, reason: String },
    /// `url` is no `ws://` or `wss://` URL.
    #[non_exhaustive]
    BadUrl { url: String },
    /// No WebSocket server was reached at `host`, which includes the port.
    #[non_exhaustive]
    Connect { host: String, reason: String },
    /// A certificate or a key is unusable, or the server's certificate is not trusted.
    #[non_exhaustive]
    Tls { reason: String },
    /// The server has refused the login, or has dropped the client since.
    #[non_exhaustive]
    Refused { reason: String },
    /// One end has closed the connection, or the network has broken it.
    #[non_exhaustive]
    Closed { reason: String },
    /// The other end has not answered within `limit`, which is the value of `option`.
    #[non_exhaustive]
    TimedOut { option: &'static str, limit: Duration },
    /// The other end has sent more than `limit`, which is the value of `option`.
    #[non_exhaustive]
    OverLimit { option: &'static str, limit: usize },
    /// The other end has sent something that breaks the rules of WebSockets or of replication.
    Net(NetError),
}

impl SocketError {
    pub(super) fn closed(reason: impl fmt::Display) -> Self {
        Self::Closed { reason: printable(&reason.to_string()) }
    }

    pub(super) fn refused(reason: &str) -> Self {
        Self::Refused { reason: printable(reason) }
    }

    pub(super) fn tls(reason: impl fmt::Display) -> Self {
        Self::Tls { reason: printable(&reason.to_string()) }
    }

    pub(super) fn malformed(reason: impl fmt::Display) -> Self {
        Self::Net(NetError::malformed(reason))
    }

    pub(super) fn peer_has_left() -> Self {
        Self::closed("the other end has left")
    }

    /// This is no `From`, which would make tungstenite's version a part of Rift's interface.
    pub(super) fn of_websocket(error: WebSocketError) -> Self {
        match error {
            WebSocketError::Io(error) => match error.downcast::<Self>() {
                Ok(from_meter) => from_meter,
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Self::peer_has_left(),
                Err(error) => Self::closed(error),
            },
            WebSocketError::Capacity(CapacityError::MessageTooLong { max_size, .. }) => {
                Self::OverLimit { option: "message_bytes", limit: max_size }
            }
            WebSocketError::ConnectionClosed
            | WebSocketError::AlreadyClosed
            | WebSocketError::Protocol(ProtocolError::ResetWithoutClosingHandshake) => Self::peer_has_left(),
            other => Self::malformed(other),
        }
    }
}

impl fmt::Display for SocketError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Listen { address, reason, .. } => {
                write!(f, "cannot listen at {address}: {reason}; choose another port or address in `ListenOptions`")
            }
            Self::BadUrl { url } => {
                write!(f, "`{url}` is no WebSocket URL; write `ws://host:port`, or `wss://host:port` for TLS")
            }
            Self::Connect { host, reason } => write!(
                f,
                "cannot connect to {host}: {reason}; check that the server runs there, and whether it uses TLS"
            ),
            Self::Tls { reason } => write!(f, "TLS has failed: {reason}"),
            Self::Refused { reason } => write!(f, "the server has refused this client: {reason}"),
            Self::Closed { reason } => write!(f, "the connection is closed: {reason}"),
            Self::TimedOut { option, limit } => {
                write!(f, "no answer has come within the `{option}` of {limit:?}; connect again, or raise that option")
            }
            Self::OverLimit { option, limit } => {
                write!(f, "more was sent than the `{option}` of {limit} allows; send less, or raise that option")
            }
            Self::Net(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for SocketError {}

impl From<NetError> for SocketError {
    fn from(error: NetError) -> Self {
        match error {
            NetError::Refused { reason } => Self::Refused { reason },
            other => Self::Net(other),
        }
    }
}

impl From<SocketError> for rift_core::Error {
    fn from(error: SocketError) -> Self {
        Self::Net(Box::new(error))
    }
}
