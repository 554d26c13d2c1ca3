use rift_core::__private::Resolve;

use super::Flaw;
use super::field::Field;
use crate::text::Section;
use crate::{Diagnostics, Value};

/// A relation as `[relation.*]` declares it, for programs that lack its Rust type.
pub struct RelationSchema {
    pub is_one: bool,
    pub is_symmetric: bool,
    data: Field,
}

impl RelationSchema {
    pub(super) fn read(section: &Section<'_>, report: &mut Diagnostics) -> Self {
        section.warn_of_keys_but(&["description", "one", "symmetric", "data"], report);
        section.text("description", report);
        Self {
            is_one: section.flag("one", report).unwrap_or(false),
            is_symmetric: section.flag("symmetric", report).unwrap_or(false),
            data: Field::read(section, "data", report),
        }
    }

    pub fn default_data(&self) -> Option<&Value> {
        self.data.default.as_ref()
    }

    pub fn check(&self, data: Option<&Value>, resolve: Resolve<'_>, flaws: &mut Vec<Flaw>) {
        match data {
            Some(data) => self.data.check(data, resolve, flaws),
            None => flaws.extend(self.data.required.then(Flaw::no_value)),
        }
    }
}
