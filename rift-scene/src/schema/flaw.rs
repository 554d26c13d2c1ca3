use std::sync::Arc;

use rift_core::__private::{Fault, FaultKind, UnknownField};

use crate::diagnostic::Place;
use crate::{Diagnostic, Diagnostics, Problem};

/// Something wrong with a value, before it is known whose value that is.
pub struct Flaw {
    /// The keys and indexes that lead to it.
    pub path: Vec<String>,
    pub problem: Problem,
    /// Follows the name of the field: "is required, and has no value".
    pub predicate: String,
    /// A word that may be mistyped, and what it could have been. Entities' names are for the caller to supply.
    pub typo: Option<(String, Arc<[Arc<str>]>)>,
}

impl Flaw {
    pub fn new(problem: Problem, predicate: impl Into<String>) -> Self {
        Self { path: Vec::new(), problem, predicate: predicate.into(), typo: None }
    }

    pub fn no_value() -> Self {
        Self::new(Problem::MissingField, "is required, and has no value")
    }

    pub fn missing(field: &str) -> Self {
        Self::no_value().under(field)
    }

    pub fn undeclared(field: &str, known: Arc<[Arc<str>]>) -> Self {
        let typo = Some((field.to_owned(), known));
        Self { typo, ..Self::new(Problem::UndeclaredField, "is not declared").under(field) }
    }

    pub fn bad_choice(found: &str, known: Arc<[Arc<str>]>) -> Self {
        const LISTED: usize = 12;
        let (listed, more) =
            (known[..known.len().min(LISTED)].join(", "), if known.len() > LISTED { ", …" } else { "" });
        let flaw = Self::new(Problem::BadEnumValue, format!("is {found:?}, which is not one of {listed}{more}"));
        Self { typo: Some((found.to_owned(), known)), ..flaw }
    }

    pub fn unknown_entity(name: &str) -> Self {
        let flaw = Self::new(Problem::UnknownEntity, format!("is {name:?}, which names no entity"));
        Self { typo: Some((name.to_owned(), Arc::default())), ..flaw }
    }

    pub fn under(mut self, key: impl ToString) -> Self {
        self.path.insert(0, key.to_string());
        self
    }

    /// `component.field.deeper`.
    pub fn field_of(&self, component: &str) -> String {
        self.path.iter().fold(component.to_owned(), |path, key| path + "." + key)
    }

    pub fn into_diagnostic(self, subject: &str, place: Place, report: &mut Diagnostics) -> Diagnostic {
        let help = self.typo.and_then(|(word, known)| report.suggest(&word, known.iter()));
        let place = if self.problem == Problem::UndeclaredField { place.key() } else { place };
        Diagnostic::new(self.problem, format!("{subject} {}", self.predicate), place).with_help(help)
    }
}

fn shared(names: &[&str]) -> Arc<[Arc<str>]> {
    names.iter().map(|&name| name.into()).collect()
}

impl From<Fault> for Flaw {
    fn from(fault: Fault) -> Self {
        let flaw = match &fault.kind {
            FaultKind::MissingField(field) => Self::missing(field),
            FaultKind::UnknownVariant(found, known) => Self::bad_choice(found, shared(known)),
            FaultKind::UnknownEntity(name) => Self::unknown_entity(name),
            FaultKind::DuplicateField(_) | FaultKind::Lossy(_) | FaultKind::Other(_) => {
                Self::new(Problem::WrongType, format!("does not fit its Rust type: {fault}"))
            }
        };
        fault.path.iter().rev().fold(flaw, Self::under)
    }
}

impl From<&UnknownField> for Flaw {
    fn from(field: &UnknownField) -> Self {
        let name = field.path.last().map_or("", String::as_str);
        Self { path: field.path.clone(), ..Self::undeclared(name, shared(field.known)) }
    }
}
