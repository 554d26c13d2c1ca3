//! `rift schema`.

use clap::Args;
use rift::scene::{ArchetypeSchema, ComponentSchema, Table, Value};
use serde::Serialize;

use crate::failure::{Failure, Outcome};
use crate::options::SchemaFolders;
use crate::output::{Format, Rows, cell};

#[derive(Args)]
pub struct Describe {
    /// The name of a component or an archetype; if both have it, both are shown
    name: String,
    #[command(flatten)]
    schemas: SchemaFolders,
    #[command(flatten)]
    format: Format,
}

#[derive(Serialize)]
struct Description<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    component: Option<Table>,
    #[serde(skip_serializing_if = "Option::is_none")]
    archetype: Option<&'a Table>,
}

impl Describe {
    pub fn run(self) -> Outcome {
        let (schemas, name) = (self.schemas.open()?, self.name.as_str());
        let component = schemas.component(name).map(ComponentSchema::definition);
        let description =
            Description { name, component, archetype: schemas.archetype(name).map(ArchetypeSchema::definition) };
        if description.component.is_none() && description.archetype.is_none() {
            let known =
                schemas.components().map(ComponentSchema::name).chain(schemas.archetypes().map(ArchetypeSchema::name));
            return Err(Failure::unknown("component or archetype", name, known));
        }
        self.format.print(&description, || description.rows())
    }
}

fn entries(table: Option<&Value>) -> impl Iterator<Item = (&str, &Value)> {
    table.and_then(Value::as_table).into_iter().flat_map(Table::iter).map(|(key, value)| (&**key, value))
}

impl Description<'_> {
    fn rows(&self) -> Rows {
        let text = |value: Option<&Value>| value.map(cell).unwrap_or_default();
        let mut rows = Rows::new();
        if let Some(component) = &self.component {
            rows.push(vec![format!("component {}", self.name), text(component.get("description"))]);
            for (name, field) in entries(component.get("fields")) {
                let rules = entries(Some(field)).filter(|(key, _)| !matches!(*key, "type" | "description"));
                let rules = rules.map(|(key, value)| format!(", {key} {}", cell(value))).collect::<String>();
                rows.push(vec![format!("  {name}"), text(field.get("type")) + &rules, text(field.get("description"))]);
            }
        }
        if let Some(archetype) = self.archetype {
            rows.push(vec![format!("archetype {}", self.name), text(archetype.get("description"))]);
            rows.push(vec!["  components".to_owned(), text(archetype.get("components"))]);
            rows.extend(
                entries(archetype.get("defaults"))
                    .map(|(name, fields)| vec![format!("  defaults.{name}"), cell(fields)]),
            );
        }
        rows
    }
}
