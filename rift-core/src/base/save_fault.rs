use std::fmt;

/// Why a save cannot be loaded, or a parcel imported.
///
/// ```
/// use rift::prelude::*;
/// use rift::{Error, SaveFault};
///
/// let mut bytes = Vec::new();
/// World::new().save(&mut bytes)?;
/// bytes.pop();
///
/// let error = World::new().load(&bytes[..]).unwrap_err();
/// assert!(matches!(error, Error::BadSave(SaveFault::Truncated)));
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's doc covers its fields")]
pub enum SaveFault {
    /// It does not begin as a Rift save does.
    NotASave,
    /// It does not begin as a Rift parcel does.
    NotAParcel,
    /// Its format is `version`, which this release does not know.
    #[non_exhaustive]
    NewerFormat { version: u32 },
    /// It ends early.
    Truncated,
    /// Its bytes do not match their checksum, or more follow its end.
    Corrupt,
    /// It goes past `limit`.
    #[non_exhaustive]
    TooLarge { limit: &'static str },
    /// It holds a type saved as `name`, which this program does not have.
    #[non_exhaustive]
    UnknownType { name: String },
    /// It holds version `saved` of the type `name`, which this program's version `current` cannot read.
    #[non_exhaustive]
    TypeVersion { name: String, saved: u32, current: u32 },
    /// A value does not fit the type saved as `name`.
    #[non_exhaustive]
    BadValue { name: String, reason: String },
    /// Its parts contradict each other.
    #[non_exhaustive]
    Inconsistent { reason: String },
}

impl SaveFault {
    pub(crate) fn inconsistent(reason: impl Into<String>) -> Self {
        Self::Inconsistent { reason: reason.into() }
    }
}

impl fmt::Display for SaveFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotASave => write!(f, "this is not a Rift save: it does not begin with `RIFTSAVE`"),
            Self::NotAParcel => write!(f, "this is not a Rift parcel: it does not begin with `RIFTPRCL`"),
            Self::NewerFormat { version } => {
                write!(f, "the save has format version {version}, which is newer than this release of Rift; upgrade it")
            }
            Self::Truncated => write!(f, "the save is truncated: it ends early, so use an older one"),
            Self::Corrupt => write!(f, "the save is corrupt: its bytes do not match its checksum, so use an older one"),
            Self::TooLarge { limit } => write!(f, "the save is too large: the limit is {limit}"),
            Self::UnknownType { name } => write!(
                f,
                "the save holds the unknown type {name:?}; keep a `serializable` type with that name and \
                 `register` it if it is generic, or retire it with `load_dropping` or `import_dropping`"
            ),
            Self::TypeVersion { name, saved, current } if saved > current => {
                write!(f, "the save holds version {saved} of {name:?}, newer than this program's {current}; upgrade it")
            }
            Self::TypeVersion { name, saved, current } => write!(
                f,
                "the save holds version {saved} of {name:?} and this program has version {current}; \
                 give the type `migrate = …`"
            ),
            Self::BadValue { name, reason } => write!(
                f,
                "a saved {name:?} does not fit its type: {reason}; give a new field `#[serde(default)]`, \
                 or raise `version` and add `migrate`"
            ),
            Self::Inconsistent { reason } => write!(f, "the save is inconsistent: {reason}"),
        }
    }
}

impl std::error::Error for SaveFault {}
