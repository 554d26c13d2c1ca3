use std::path::{Path, PathBuf};
use std::{fmt, io};

use rift_core::Entity;

use crate::{Diagnostic, Diagnostics, SceneId};

/// What went wrong with a scene, a schema or a query. Nothing was changed.
///
/// ```
/// use rift::scene::{Scene, SceneError};
///
/// assert!(matches!(Scene::open("no/such.scene.toml"), Err(SceneError::Io { .. })));
/// assert!(matches!(Scene::parse("keep.scene.toml", "[scene"), Err(SceneError::Invalid(_))));
/// ```
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's doc covers its fields")]
pub enum SceneError {
    /// A file, a query or a value has these problems.
    Invalid(Diagnostics),
    /// `path` could not be read or written.
    #[non_exhaustive]
    Io { path: PathBuf, error: io::Error },
    /// A new scene would overwrite `path`.
    #[non_exhaustive]
    AlreadyExists { path: PathBuf },
    /// `scene` is not loaded in this world.
    #[non_exhaustive]
    NotLoaded { scene: SceneId },
    /// `entity` lacks `component`, so no field of it can be set.
    #[non_exhaustive]
    MissingComponent { entity: Entity, component: String },
    /// The run-time `component` cannot be checked, because the world has no [`Schemas`](crate::Schemas).
    #[non_exhaustive]
    NoSchemas { component: String },
    /// The world refused.
    World(rift_core::Error),
}

impl SceneError {
    /// The problems of an [`Invalid`](Self::Invalid) error, and none for any other.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        if let Self::Invalid(diagnostics) = self { diagnostics } else { &[] }
    }

    pub(crate) fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        move |error| Self::Io { path: path.to_owned(), error }
    }
}

impl fmt::Display for SceneError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invalid(diagnostics) => diagnostics.fmt(f),
            Self::Io { path, error } if error.kind() == io::ErrorKind::InvalidData => {
                write!(f, "{}: {error}; save the file as UTF-8", path.display())
            }
            Self::Io { path, error } => write!(f, "{}: {error}", path.display()),
            Self::AlreadyExists { path } => write!(f, "{} exists already; choose another path", path.display()),
            Self::NotLoaded { scene } => {
                write!(f, "{scene:?} is not loaded; the resource `Scenes` lists those that are")
            }
            Self::MissingComponent { entity, component } => {
                write!(f, "{entity:?} has no `{component}`; add it with `set_component` first")
            }
            Self::NoSchemas { component } => {
                write!(
                    f,
                    "`{component}` cannot be checked, as the world has no `Schemas`; add them with `insert_resource`"
                )
            }
            Self::World(error) => error.fmt(f),
        }
    }
}

/// As `Display`, because this is what `unwrap` and a failing `main` print.
impl fmt::Debug for SceneError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for SceneError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Self::Io { error, .. } => Some(error),
            Self::World(error) => Some(error),
            _ => None,
        }
    }
}

impl From<rift_core::Error> for SceneError {
    fn from(error: rift_core::Error) -> Self {
        Self::World(error)
    }
}

/// So that a deferred command can load a scene with `?`.
impl From<SceneError> for rift_core::Error {
    fn from(error: SceneError) -> Self {
        match error {
            SceneError::World(error) => error,
            other => Self::Scene(Box::new(other)),
        }
    }
}

impl From<Diagnostics> for SceneError {
    fn from(diagnostics: Diagnostics) -> Self {
        Self::Invalid(diagnostics.sorted())
    }
}

impl From<Diagnostic> for SceneError {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Invalid(Diagnostics::from_iter([diagnostic]))
    }
}
