use std::path::PathBuf;
use std::{fmt, io};

pub(crate) type Result<T, E = JournalError> = std::result::Result<T, E>;

/// What went wrong with a journal. It converts to `rift::Error`, so `?` works in a function that returns that.
///
/// ```
/// use rift::journal::{Journal, JournalError};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("realm.db");
/// let _journal = Journal::open(&path)?;
/// assert!(matches!(Journal::open(&path), Err(JournalError::InUse { .. })));
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's doc covers its fields")]
pub enum JournalError {
    /// The loop returned this error. If a tick ran, it is kept like any other.
    Tick(rift_core::Error),
    /// The world cannot be saved, or a save cannot be loaded by this program.
    World(rift_core::Error),
    /// Another `Journal`, in this process or another, has `path` open.
    #[non_exhaustive]
    InUse { path: PathBuf },
    /// `path` holds something other than a journal.
    #[non_exhaustive]
    NotAJournal { path: PathBuf },
    /// `path` has the format `version`, which this release does not know.
    #[non_exhaustive]
    NewerFormat { path: PathBuf, version: u32 },
    /// `path` has lost or changed bytes, as `reason` tells.
    #[non_exhaustive]
    Damaged { path: PathBuf, reason: String },
    /// Reading or writing `path` failed. If the disk is full, `cause` is of the kind `StorageFull`.
    #[non_exhaustive]
    Storage { path: PathBuf, cause: io::Error },
    /// `path` holds a world, which a tick or a `close` of one that was not recovered from it would replace.
    #[non_exhaustive]
    NotRecovered { path: PathBuf },
    /// The ticks to replay are those of the loop `recorded`, and not of `given`.
    #[non_exhaustive]
    WrongLoop { recorded: String, given: String },
    /// Replayed, the tick that took the clock to `tick` came out differently, or failed with `cause`. The save before it is
    /// of the tick `last_save`.
    #[non_exhaustive]
    Diverged { tick: u64, last_save: u64, cause: Option<rift_core::Error> },
    /// The journal does not hold `tick`. `kept` are its oldest tick and its newest, if it has any.
    #[non_exhaustive]
    NotKept { tick: u64, kept: Option<(u64, u64)> },
}

impl fmt::Display for JournalError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tick(error) | Self::World(error) => error.fmt(f),
            Self::InUse { path } => {
                write!(f, "the journal {} is in use; stop the process that has it open", path.display())
            }
            Self::NotAJournal { path } => {
                write!(f, "{} is not a Rift journal, or its header is damaged; check the path", path.display())
            }
            Self::NewerFormat { path, version } => write!(
                f,
                "the journal {} has format version {version}, which is newer than this release of Rift; upgrade it",
                path.display()
            ),
            Self::Damaged { path, reason } => write!(
                f,
                "the journal {} is damaged: {reason}; if it opens, `salvage` gives its newest whole state, \
                 and if not, use a backup",
                path.display()
            ),
            Self::Storage { path, cause } => write!(
                f,
                "cannot read or write the journal {}: {cause}; check the path and the room on its disk, and try again",
                path.display()
            ),
            Self::NotRecovered { path } => write!(
                f,
                "the journal {} holds a world that this one would replace; call `recover` first, or use a new file",
                path.display()
            ),
            Self::WrongLoop { recorded, given } => {
                write!(f, "the journal holds ticks of `{recorded}`, not of `{given}`; replay them with `{recorded}`")
            }
            Self::Diverged { tick, last_save, cause } => {
                write!(f, "tick {tick} does not replay as it ran")?;
                cause.iter().try_for_each(|cause| write!(f, " ({cause})"))?;
                write!(
                    f,
                    ": the code has changed, or the tick depends on something that no save holds; recover with the \
                     program that wrote the journal and `close` it, or take the save of tick {last_save} with \
                     `recover_last_save`"
                )
            }
            Self::NotKept { tick, kept: None } => write!(f, "the journal has no tick {tick}: it is empty"),
            Self::NotKept { tick, kept: Some((oldest, newest)) } => write!(
                f,
                "the journal has no tick {tick}: it runs from tick {oldest} to tick {newest}; \
                 `Options::keep_saves` decides how far it goes back"
            ),
        }
    }
}

impl std::error::Error for JournalError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Self::Tick(error) | Self::World(error) => error.source(),
            Self::Diverged { cause, .. } => cause.as_ref().map(|cause| cause as _),
            Self::Storage { cause, .. } => Some(cause),
            _ => None,
        }
    }
}

/// An error of the loop or the world comes back as it was. Any other is an `Error::Io` that holds the `JournalError`.
impl From<JournalError> for rift_core::Error {
    fn from(error: JournalError) -> Self {
        let kind = match error {
            JournalError::Tick(error) | JournalError::World(error) => return error,
            JournalError::Storage { ref cause, .. } => cause.kind(),
            _ => io::ErrorKind::Other,
        };
        Self::Io(io::Error::new(kind, error))
    }
}
