//! What can go wrong between a server and a client.

use std::fmt;

use crate::ClientId;

pub type Result<T, E = NetError> = std::result::Result<T, E>;

/// Why a message was refused, or an update is incomplete. `?` turns it into a `rift::Error`.
///
/// ```
/// use rift::net::{NetError, Server, replicate};
/// use rift::prelude::*;
///
/// replicate! { Realm {} }
///
/// let (mut server, mut world) = (Server::<Realm>::new(), World::new());
/// let id = server.connect(&mut world);
/// let error = server.receive(&mut world, id, b"nonsense").unwrap_err();
/// assert!(matches!(error, NetError::Malformed { .. }));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's doc covers its fields")]
pub enum NetError {
    /// `client` is not connected to this server.
    #[non_exhaustive]
    UnknownClient { client: ClientId },
    /// The two ends speak different versions of Rift's wire format.
    #[non_exhaustive]
    WireVersion { here: u64, there: u64 },
    /// The two ends have different protocols. `here` and `there` describe the first type that differs.
    #[non_exhaustive]
    DifferentProtocol { here: String, there: String },
    /// A message breaks the wire format, for this `reason`.
    #[non_exhaustive]
    Malformed { reason: String },
    /// A message has `len` bytes, which is more than `limit`.
    #[non_exhaustive]
    TooLarge { len: usize, limit: usize },
    /// A client has sent more than `limit` messages since the last update.
    #[non_exhaustive]
    TooFrequent { limit: usize },
    /// The server shows more than `limit` entities at once.
    #[non_exhaustive]
    TooManyEntities { limit: usize },
    /// The server has turned this client away with a [`refusal`](crate::refusal).
    #[non_exhaustive]
    Refused { reason: String },
    /// A client was given another world than the one that it has filled so far.
    OtherMirror,
    /// A value of `type_name` cannot be sent. The update has sent everything else.
    #[non_exhaustive]
    Unencodable { type_name: String, reason: String },
    /// The mirror could not take a value of `type_name`. It has taken the rest of the message.
    #[non_exhaustive]
    NotMirrored { type_name: String, reason: String },
}

impl NetError {
    #[cold]
    pub(crate) fn malformed(reason: impl fmt::Display) -> Self {
        Self::Malformed { reason: printable(&reason.to_string()) }
    }
}

/// A peer's text may end up in a log or a terminal, so it is cut short and loses its control codes.
pub fn printable(text: &str) -> String {
    const MOST_CHARACTERS: usize = 500;
    text.chars().take(MOST_CHARACTERS).map(|c| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c }).collect()
}

impl fmt::Display for NetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownClient { client } => {
                write!(f, "client {client} is not connected; an id lasts from `connect` to `disconnect`")
            }
            Self::WireVersion { here, there } => write!(
                f,
                "this end speaks version {here} of Rift's wire format, and the other version {there}; \
                 build both with one release of Rift"
            ),
            Self::DifferentProtocol { here, there } => write!(
                f,
                "the protocols differ: this end has {here} where the other has {there}; \
                 build both from one `replicate!` and the same types"
            ),
            Self::Malformed { reason } => write!(f, "a message is malformed: {reason}; drop the connection"),
            Self::TooLarge { len, limit } => {
                write!(f, "a message has {len} bytes, and the limit is {limit}; send less, or raise it in `Limits`")
            }
            Self::TooFrequent { limit } => write!(
                f,
                "a client has sent more than {limit} messages since the last update; \
                 send fewer, or raise `Limits::inputs_per_update`"
            ),
            Self::TooManyEntities { limit } => write!(
                f,
                "the server shows more than {limit} entities at once; \
                 narrow the `interest`, or raise `Limits::mirrored_entities`"
            ),
            Self::Refused { reason } => write!(f, "the server has refused this client: {reason}"),
            Self::OtherMirror => {
                f.write_str("this client has filled another world so far; a new mirror needs a new connection")
            }
            Self::Unencodable { type_name, reason } => {
                write!(f, "a value of `{type_name}` failed to serialize, so no client has it: {reason}")
            }
            Self::NotMirrored { type_name, reason } => {
                write!(f, "the mirror could not take a value of `{type_name}`: {reason}")
            }
        }
    }
}

impl std::error::Error for NetError {}

impl From<NetError> for rift_core::Error {
    fn from(error: NetError) -> Self {
        Self::Net(Box::new(error))
    }
}
