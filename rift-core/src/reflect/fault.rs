//! Why a value does not fit a type.

use std::fmt;

use super::recipe::{Hint, note};

#[derive(Debug)]
pub struct Fault {
    /// The keys and indexes that lead to the culprit.
    pub path: Vec<String>,
    pub kind: FaultKind,
}

#[derive(Debug)]
pub enum FaultKind {
    MissingField(&'static str),
    /// It is given twice, as under its name and under an alias.
    DuplicateField(&'static str),
    UnknownVariant(String, &'static [&'static str]),
    UnknownEntity(String),
    /// An edit would lose something that serde does not carry: in this field, or else in the whole value.
    Lossy(Option<&'static str>),
    Other(String),
}

/// A field that the type would drop.
#[derive(Debug)]
pub struct UnknownField {
    /// It ends with the field's own name.
    pub path: Vec<String>,
    pub known: &'static [&'static str],
}

impl From<FaultKind> for Fault {
    fn from(kind: FaultKind) -> Self {
        Self { path: Vec::new(), kind }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            FaultKind::MissingField(field) => write!(f, "the field `{field}` is missing"),
            FaultKind::DuplicateField(field) => write!(f, "the field `{field}` is given twice"),
            FaultKind::UnknownVariant(found, known) => write!(f, "{found:?} is not one of {}", known.join(", ")),
            FaultKind::UnknownEntity(name) => write!(f, "no entity is called {name:?}"),
            FaultKind::Lossy(field) => {
                let holder = field.map_or("it".to_owned(), |field| format!("`{field}`"));
                write!(f, "{holder} holds data that serde skips, which this edit would reset; change it in Rust")
            }
            FaultKind::Other(reason) => f.write_str(reason),
        }
    }
}

impl std::error::Error for Fault {}

impl serde::ser::Error for Fault {
    fn custom<T: fmt::Display>(reason: T) -> Self {
        FaultKind::Other(reason.to_string()).into()
    }
}

impl serde::de::Error for Fault {
    fn custom<T: fmt::Display>(reason: T) -> Self {
        FaultKind::Other(reason.to_string()).into()
    }

    fn missing_field(field: &'static str) -> Self {
        note(Hint::Field(field));
        FaultKind::MissingField(field).into()
    }

    fn duplicate_field(field: &'static str) -> Self {
        FaultKind::DuplicateField(field).into()
    }

    fn unknown_variant(variant: &str, known: &'static [&'static str]) -> Self {
        note(Hint::Variants(known));
        FaultKind::UnknownVariant(variant.to_owned(), known).into()
    }
}
