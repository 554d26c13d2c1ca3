/// How bad a problem is.
///
/// ```
/// use rift::scene::{Scene, Schemas, Severity};
///
/// let schemas = Schemas::parse("door.toml", "[component.door]\nlocked = 'bool'")?;
/// let scene = Scene::parse("keep.scene.toml", "scene.name = 'Keep'\nentities.gate.door.lokced = true")?;
/// let report = schemas.validate(&scene)?;
/// assert_eq!(report[0].severity(), Severity::Warning);
/// assert!(Severity::Warning < Severity::Error);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// Worth knowing.
    Info,
    /// Probably a mistake.
    Warning,
    /// Validation fails.
    Error,
}

impl Severity {
    /// `info`, `warning` or `error`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Info => "info",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

macro_rules! problems {
    ($($(#[$doc:meta])* $name:ident $code:literal $severity:ident,)*) => {
        /// A kind of problem.
        ///
        /// ```
        /// use rift::scene::{Problem, Scene};
        ///
        /// let error = Scene::parse("keep.scene.toml", "[scene").unwrap_err();
        /// assert_eq!(error.diagnostics()[0].problem(), Problem::Syntax);
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Problem {
            $($(#[$doc])* $name,)*
        }

        impl Problem {
            /// Its code in reports, such as `bad-enum-value`.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$name => $code,)*
                }
            }

            pub(crate) fn severity(self) -> Severity {
                match self {
                    $(Self::$name => Severity::$severity,)*
                }
            }
        }
    };
}

problems! {
    /// The text is not TOML, or not a query.
    Syntax "syntax" Error,
    /// The input is past a limit.
    TooLarge "too-large" Error,
    /// A key that the format needs is missing, or holds the wrong thing.
    Malformed "malformed" Error,
    /// A key means nothing in its place, and is ignored.
    UnknownKey "unknown-key" Warning,
    /// A component has neither a schema nor a Rust type.
    UnknownComponent "unknown-component" Error,
    /// An archetype is not defined.
    UnknownArchetype "unknown-archetype" Error,
    /// A name stands for no entity.
    UnknownEntity "unknown-entity" Error,
    /// A parent is not in the scene.
    UnknownParent "unknown-parent" Error,
    /// A prefab's template is not there.
    MissingPrefab "missing-prefab" Error,
    /// An entity is its own ancestor.
    Cycle "cycle" Error,
    /// Two entities have one name.
    DuplicateName "duplicate-name" Error,
    /// Two entities have one id.
    DuplicateId "duplicate-id" Error,
    /// A field is not in its component's schema or Rust type.
    UndeclaredField "undeclared-field" Warning,
    /// A required field has no value.
    MissingField "missing-field" Error,
    /// A value is not of its field's type.
    WrongType "wrong-type" Error,
    /// A number is below its field's `min` or above its `max`.
    OutOfRange "out-of-range" Error,
    /// A string is none of its field's `values`.
    BadEnumValue "bad-enum-value" Error,
    /// A constraint is broken.
    Constraint "constraint" Error,
    /// A scene file cannot say exactly what the world holds.
    Unwritable "unwritable" Warning,
    /// An edit cannot be made to this file.
    Uneditable "uneditable" Error,
    /// A query follows a name that is no relation.
    UnknownRelation "unknown-relation" Warning,
    /// A `one` relation has a second target, or a pair is stated twice with different data.
    ConflictingPair "conflicting-pair" Error,
    /// A file in a schema folder lies where it is not read.
    IgnoredFile "ignored-file" Warning,
}
