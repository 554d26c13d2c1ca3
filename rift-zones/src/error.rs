//! What can go wrong with a zone.

use std::fmt;
use std::path::PathBuf;

use rift_journal::JournalError;

pub type Result<T, E = ZoneError> = std::result::Result<T, E>;

/// The most characters in the name of a zone.
pub const LONGEST_NAME: usize = 64;

/// What went wrong with a zone. `?` turns it into a `rift::Error`.
///
/// ```
/// use rift::prelude::*;
/// use rift::zones::*;
///
/// game_loop! { Game {} }
/// let refused = Zone::<Game>::open("far west", "west.db", Bus::local(), World::new());
/// assert!(matches!(refused, Err(ZoneError::BadName { .. })));
/// ```
#[derive(Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's doc covers its fields")]
pub enum ZoneError {
    /// The loop returned this error. If a tick ran, it is kept, and what it sent is on its way.
    Tick(rift_core::Error),
    /// The journal cannot be opened, recovered or written.
    Journal(JournalError),
    /// `name` cannot be that of a zone.
    #[non_exhaustive]
    BadName { name: String },
    /// The world in `path` is that of the zone `recorded`, and not of `given`.
    #[non_exhaustive]
    WrongName { path: PathBuf, recorded: String, given: String },
    /// Another journal has the name `zone`. This one has taken nothing that was meant for the other.
    #[non_exhaustive]
    NameTaken { zone: String },
    /// `peer` remembers an exchange with `zone` that the journal of `zone` does not hold.
    #[non_exhaustive]
    OutOfStep { zone: String, peer: String },
    /// The world of `zone` was restored, loaded or replaced, which would send or take something twice.
    #[non_exhaustive]
    WorldReplaced { zone: String },
    /// A system called `send_to` or `emit_to` in a world that no [`Zone`](crate::Zone) runs.
    NotAZone,
    /// A text is not a [`Ticket`](crate::Ticket).
    NotATicket,
    /// A bus cannot be set up, for this `reason`.
    #[non_exhaustive]
    BadBus { reason: String },
}

/// A name becomes part of a broker's subjects and file names, where a dot, a star or a slash would mean something.
pub fn check_name(name: &str) -> Result<()> {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
    if (1..=LONGEST_NAME).contains(&name.len()) && name.bytes().all(is_allowed) {
        Ok(())
    } else {
        Err(ZoneError::BadName { name: name.chars().take(2 * LONGEST_NAME).collect() })
    }
}

impl fmt::Display for ZoneError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tick(error) => error.fmt(f),
            Self::Journal(error) => error.fmt(f),
            Self::BadName { name } => {
                write!(f, "{name:?} cannot be a name; use 1 to {LONGEST_NAME} ASCII letters, digits, `-` and `_`")
            }
            Self::WrongName { path, recorded, given } => write!(
                f,
                "the world of {} is the zone {recorded:?}, not {given:?}; give each zone a journal of its own",
                path.display()
            ),
            Self::NameTaken { zone } => write!(
                f,
                "the zone `{zone}` belongs to another journal, or to a copy of this one that is running; open that \
                 journal, or if it is gone for good, give this one the name with `Zone::reinstate`"
            ),
            Self::OutOfStep { zone, peer } => write!(
                f,
                "the journal of `{zone}` is older than what `{peer}` remembers of it, as a backup is; open the newest \
                 journal, or accept the loss with `Zone::reinstate`"
            ),
            Self::WorldReplaced { zone } => write!(
                f,
                "the world of the zone `{zone}` was restored, loaded or replaced, but other zones cannot go back with \
                 it; drop the `Zone` and open it again"
            ),
            Self::NotAZone => f.write_str(
                "`send_to` and `emit_to` need a zone; tick this world through a `Zone`, as on `Bus::local()`",
            ),
            Self::NotATicket => f.write_str("that is not a ticket; log in with the `ticket` of a `Follow`, unchanged"),
            Self::BadBus { reason } => write!(f, "the bus cannot be set up: {reason}"),
        }
    }
}

impl std::error::Error for ZoneError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Self::Tick(error) => error.source(),
            Self::Journal(error) => error.source(),
            _ => None,
        }
    }
}

impl From<JournalError> for ZoneError {
    fn from(error: JournalError) -> Self {
        match error {
            JournalError::Tick(error) => Self::Tick(error),
            other => Self::Journal(other),
        }
    }
}

/// An error of the loop or the journal converts as it would by itself. Any other is an `Error::Net` that holds it.
impl From<ZoneError> for rift_core::Error {
    fn from(error: ZoneError) -> Self {
        match error {
            ZoneError::Tick(error) => error,
            ZoneError::Journal(error) => error.into(),
            other => Self::Net(Box::new(other)),
        }
    }
}
