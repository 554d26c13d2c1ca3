use std::sync::Arc;

use crate::text::Section;
use crate::{Diagnostics, Table, Value};

/// A kind of entity: the components that it gets, and their values unless it has its own.
///
/// ```
/// use rift::scene::{ArchetypeSchema, Schemas};
///
/// let schemas = Schemas::parse("door.toml", "[archetype.door]\ncomponents = ['transform']")?;
/// let door: &ArchetypeSchema = schemas.archetype("door").unwrap();
/// assert_eq!(door.definition().get("components"), Some(&["transform"].into()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct ArchetypeSchema {
    name: Arc<str>,
    definition: Table,
    /// Every component that it gives, with its defaults.
    pub(crate) components: Table,
}

impl ArchetypeSchema {
    pub(super) fn read(name: &Arc<str>, section: &Section<'_>, report: &mut Diagnostics) -> Self {
        section.warn_of_keys_but(&["description", "components", "defaults"], report);
        section.text("description", report);
        let empty = Value::from(Table::new());
        let listed = section.texts("components", report).into_iter().flatten().map(|name| (name, empty.clone()));
        let defaults = section.section("defaults", report).map(|defaults| defaults.table.clone()).unwrap_or_default();
        Self { name: name.clone(), definition: section.table.clone(), components: defaults.over(&listed.collect()) }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its `description`, `components` and `defaults`, as its file gives them.
    pub fn definition(&self) -> &Table {
        &self.definition
    }
}
