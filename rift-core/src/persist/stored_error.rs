//! An error that waits for the next tick, in a form that can be copied and saved.

use crate::base::{Entity, Error};

/// The name of an [`Error`]'s variant, its texts and its entities. The error that a hook passed to `fail` is kept as its
/// message.
#[derive(Clone)]
pub(crate) struct StoredError {
    pub kind: String,
    pub texts: Vec<String>,
    pub entities: Vec<Entity>,
}

impl StoredError {
    pub fn of(error: &Error) -> Self {
        let (kind, texts, entities) = match error {
            Error::HookFailed { cause } => ("hook_failed", vec![cause.to_string()], vec![]),
            Error::RunawayHooks { components } => ("runaway_hooks", components.clone(), vec![]),
            Error::DeadEntity { entity } => ("dead_entity", vec![], vec![*entity]),
            Error::Cycle { child, parent } => ("cycle", vec![], vec![*child, *parent]),
            Error::NameTaken { name, owner } => ("name_taken", vec![name.clone()], vec![*owner]),
            Error::RepeatedComponent { bundle, component } => {
                ("repeated_component", vec![bundle.clone(), component.clone()], vec![])
            }
            other => ("other", vec![other.to_string()], vec![]),
        };
        Self { kind: kind.to_owned(), texts, entities }
    }

    /// `None` if its parts do not fit its kind.
    pub fn to_error(&self) -> Option<Error> {
        Some(match (&*self.kind, &self.texts[..], &self.entities[..]) {
            ("hook_failed", [cause], []) => Error::HookFailed { cause: cause.as_str().into() },
            ("runaway_hooks", components, []) => Error::RunawayHooks { components: components.to_vec() },
            ("dead_entity", [], &[entity]) => Error::DeadEntity { entity },
            ("cycle", [], &[child, parent]) => Error::Cycle { child, parent },
            ("name_taken", [name], &[owner]) => Error::NameTaken { name: name.clone(), owner },
            ("repeated_component", [bundle, component], []) => {
                Error::RepeatedComponent { bundle: bundle.clone(), component: component.clone() }
            }
            ("other", [message], []) => Error::Restored { message: message.clone() },
            _ => return None,
        })
    }
}
