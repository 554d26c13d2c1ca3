//! A component's new value, before it is checked.

use rift_core::__private::Resolve;
use rift_core::Name;

use super::kind::{Built, Kind};
use crate::diagnostic::Place;
use crate::query::FieldPath;
use crate::schema::{Flaw, QUATERNION, TRANSFORM};
use crate::{Diagnostic, Diagnostics, Problem, Result, Severity, Value};

pub struct Draft {
    value: Value,
    /// The one field that is new, unless all of it is.
    field: Option<String>,
    /// Whether the old value had something at the path that is set.
    existed: bool,
}

impl Draft {
    pub fn whole(value: Value) -> Self {
        Self { value, field: None, existed: false }
    }

    pub fn with_field(old: &Value, path: &FieldPath, value: Value) -> Result<Self> {
        let mut value = path.replace_in(old, value).ok_or_else(|| {
            let message =
                format!("`{path}` cannot be set, as it lies in no table, and in no array that is long enough");
            Diagnostic::new(Problem::WrongType, message, Place::default())
        })?;
        let field = path.keys().into_iter().next();
        if let (TRANSFORM, Some("rotation"), Value::Table(transform)) = (&*path.component, field.as_deref(), &mut value)
        {
            // It would win over the angles that were just set.
            transform.remove(QUATERNION);
        }
        Ok(Self { value, existed: path.within(old).is_some(), field })
    }

    /// Scenes are often untidy, and what was wrong before should not stand in the way of this write.
    fn is_to_blame_for(&self, flaw: &Flaw) -> bool {
        (self.field.is_none() || flaw.path.first() == self.field.as_ref())
            && !(self.existed && flaw.problem == Problem::UndeclaredField)
    }

    /// `owner` is the entity's name, for the errors.
    pub fn build(&self, kind: &Kind<'_>, owner: Option<&Name>, resolve: Resolve<'_>) -> Result<Built> {
        let (mut flaws, mut report) = (Vec::new(), Diagnostics::default());
        let built = kind.build(&kind.with_defaults(self.value.clone()), resolve, &mut flaws);
        for flaw in flaws.into_iter().filter(|flaw| built.is_none() || self.is_to_blame_for(flaw)) {
            let field = flaw.field_of(&kind.name);
            let diagnostic = flaw.into_diagnostic(&format!("`{field}`"), Place::default(), &mut report);
            let owner = owner.map(|name| name.as_str().into());
            report.push(diagnostic.with_severity(Severity::Error).about(owner, Some(field)));
        }
        built.filter(|_| report.is_empty()).ok_or_else(|| report.into())
    }
}
