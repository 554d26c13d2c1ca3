//! Problems in files, queries and values, and where they lie.

mod list;
mod place;
mod problem;
mod render;

use std::sync::Arc;

pub use list::Diagnostics;
pub use place::{Location, Place, Source};
pub use problem::{Problem, Severity};
use serde::{Serialize, Serializer};

/// One problem. It displays as rustc's do, and serializes as `rift validate --format json` prints it.
///
/// ```
/// use rift::scene::{Scene, Schemas};
///
/// let schemas = Schemas::parse("door.toml", "[component.door]\nlocked = 'bool'")?;
/// let scene = Scene::parse("keep.scene.toml", "scene.name = 'Keep'\nentities.gate.door.lokced = true")?;
/// let report = schemas.validate(&scene)?;
/// assert_eq!(report[0].field(), Some("door.lokced"));
/// assert_eq!(report[0].help(), Some("did you mean `locked`?"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone)]
struct Details {
    severity: Severity,
    problem: Problem,
    message: String,
    help: Option<String>,
    entity: Option<Arc<str>>,
    field: Option<String>,
    constraint: Option<Arc<str>>,
    place: Place,
}

impl Diagnostic {
    pub(crate) fn new(problem: Problem, message: impl Into<String>, place: Place) -> Self {
        let (severity, message) = (problem.severity(), message.into());
        Self(Box::new(Details {
            severity,
            problem,
            message,
            help: None,
            entity: None,
            field: None,
            constraint: None,
            place,
        }))
    }

    pub(crate) fn with_help(mut self, help: impl Into<Option<String>>) -> Self {
        self.0.help = help.into();
        self
    }

    pub(crate) fn about(mut self, entity: Option<Arc<str>>, field: Option<String>) -> Self {
        (self.0.entity, self.0.field) = (entity, field);
        self
    }

    pub(crate) fn of_constraint(mut self, name: &Arc<str>) -> Self {
        self.0.constraint = Some(name.clone());
        self
    }

    /// The same problem, taken more or less seriously.
    #[must_use]
    pub fn with_severity(mut self, severity: Severity) -> Self {
        self.0.severity = severity;
        self
    }

    /// How bad it is.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// What kind of problem it is.
    pub fn problem(&self) -> Problem {
        self.0.problem
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The way out, such as the nearest known name.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The name of the entity at fault.
    pub fn entity(&self) -> Option<&str> {
        self.0.entity.as_deref()
    }

    /// The component or field at fault, as in `door.locked`.
    pub fn field(&self) -> Option<&str> {
        self.0.field.as_deref()
    }

    /// The name of the constraint that is broken.
    pub fn constraint(&self) -> Option<&str> {
        self.0.constraint.as_deref()
    }

    /// Where it lies, unless it is in no text. The first call for a file costs a second parse of it.
    pub fn location(&self) -> Option<Location<'_>> {
        self.0.place.location()
    }
}

impl Serialize for Diagnostic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Report<'a> {
            severity: &'a str,
            problem: &'a str,
            message: &'a str,
            help: Option<&'a str>,
            entity: Option<&'a str>,
            field: Option<&'a str>,
            constraint: Option<&'a str>,
            #[serde(flatten)]
            location: Option<Location<'a>>,
        }
        let report = Report {
            severity: self.severity().as_str(),
            problem: self.problem().as_str(),
            message: self.message(),
            help: self.help(),
            entity: self.entity(),
            field: self.field(),
            constraint: self.constraint(),
            location: self.location(),
        };
        report.serialize(serializer)
    }
}
