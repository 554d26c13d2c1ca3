use std::net::SocketAddr;
use std::path::PathBuf;
use std::{fmt, io};

use crate::Token;
use crate::limits::TOKEN_BYTES;

pub type Result<T, E = ConsoleError> = std::result::Result<T, E>;

/// What went wrong at either end of a console.
///
/// ```
/// use rift::console::{ConsoleError, Token};
///
/// assert!(matches!(Token::new("secret"), Err(ConsoleError::TokenLength { len: 6, .. })));
/// ```
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's doc covers its fields")]
pub enum ConsoleError {
    /// The environment variable [`Token::VARIABLE`] is not set.
    NoToken,
    /// The token's file at `path` cannot be read.
    #[non_exhaustive]
    TokenFile { path: PathBuf, error: io::Error },
    /// A token of `len` characters is too short or too long.
    #[non_exhaustive]
    TokenLength { len: usize },
    /// A token holds a space, or a character outside of printable ASCII.
    TokenCharacters,
    /// The console cannot listen on `address`.
    #[non_exhaustive]
    Listen { address: SocketAddr, error: io::Error },
    /// No console could be reached, or the connection has ended. A `set` that was under way may have been made.
    Connection(io::Error),
    /// The console has turned this session away, because of its token or because it has too many.
    #[non_exhaustive]
    Denied { reason: String },
    /// A command was refused and has changed nothing. The session goes on.
    #[non_exhaustive]
    Refused { reason: String },
    /// The world has taken a command, but a change that it made is not known to be stored. The session goes on.
    #[non_exhaustive]
    Unconfirmed { reason: String },
}

impl fmt::Display for ConsoleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MAKE_ONE: &str = "`openssl rand -hex 16` prints a good one";
        let (least, most) = (TOKEN_BYTES.start(), TOKEN_BYTES.end());
        match self {
            Self::NoToken => write!(f, "the console needs a token; put it in the variable {}", Token::VARIABLE),
            Self::TokenFile { path, error } => write!(f, "the token in {} cannot be read: {error}", path.display()),
            Self::TokenLength { len } if len > most => write!(f, "the token is longer than {most} characters"),
            Self::TokenLength { len } => write!(f, "the token has {len} characters and needs {least}; {MAKE_ONE}"),
            Self::TokenCharacters => {
                write!(f, "the token must be one word of printable ASCII, and its file must be UTF-8; {MAKE_ONE}")
            }
            Self::Listen { address, error } => write!(f, "the console cannot listen on {address}: {error}"),
            Self::Connection(error) => write!(f, "no connection to the console: {error}"),
            Self::Denied { reason } | Self::Refused { reason } | Self::Unconfirmed { reason } => f.write_str(reason),
        }
    }
}

/// As `Display`, because this is what `unwrap` and a failing `main` print.
impl fmt::Debug for ConsoleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for ConsoleError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Self::TokenFile { error, .. } | Self::Listen { error, .. } | Self::Connection(error) => Some(error),
            _ => None,
        }
    }
}

/// An `Error::Io` that holds the `ConsoleError`, so that `main` can open a console with `?`.
impl From<ConsoleError> for rift_core::Error {
    fn from(error: ConsoleError) -> Self {
        Self::Io(io::Error::other(error))
    }
}
