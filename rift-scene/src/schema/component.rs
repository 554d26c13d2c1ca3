use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use rift_core::__private::Resolve;

use super::Flaw;
use super::check::under;
use super::field::{Field, FieldType};
use crate::text::{Section, describe, header, write_table};
use crate::{Diagnostics, Problem, Table, Value};

pub const TRANSFORM: &str = "transform";
pub const QUATERNION: &str = "rotation_quat";

/// The fields of a component, with their types, defaults and ranges.
///
/// ```
/// use rift::scene::ComponentSchema;
///
/// #[rift::component]
/// struct Lantern { is_lit: bool }
///
/// let text = ComponentSchema::of::<Lantern>()?.to_toml();
/// assert!(text.contains(r#"is_lit = { required = true, type = "bool" }"#));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct ComponentSchema {
    name: Arc<str>,
    description: Option<Arc<str>>,
    /// In name order, and parallel to `fields`.
    field_names: Arc<[Arc<str>]>,
    fields: Vec<Field>,
    required: Vec<Arc<str>>,
    /// The name of the field that each alias stands for.
    main_names: BTreeMap<Arc<str>, Arc<str>>,
    holds_entities: bool,
    pub(crate) defaults: Table,
}

impl ComponentSchema {
    pub(super) fn new(name: Arc<str>, description: Option<Arc<str>>, mut fields: Vec<(Arc<str>, Field)>) -> Self {
        fields.sort_by(|a, b| a.0.cmp(&b.0));
        fields.dedup_by(|a, b| a.0 == b.0);
        let defaults = fields.iter().filter_map(|(name, field)| Some((name.clone(), field.default.clone()?))).collect();
        let required = fields.iter().filter(|(_, field)| field.required).map(|(name, _)| name.clone()).collect();
        let holds_entities = fields.iter().any(|(_, field)| field.ty.holds_entities());
        let aliases = fields.iter().flat_map(|(name, it)| it.aliases.iter().map(|alias| (alias.clone(), name.clone())));
        let mut main_names: BTreeMap<_, _> = aliases.collect();
        let (field_names, fields): (Vec<_>, _) = fields.into_iter().unzip();
        main_names.retain(|alias, _| field_names.binary_search(alias).is_err());
        Self {
            name,
            description,
            field_names: field_names.into(),
            fields,
            required,
            main_names,
            holds_entities,
            defaults,
        }
    }

    pub(super) fn read(name: &Arc<str>, section: &Section<'_>, report: &mut Diagnostics) -> Self {
        let description = section.table.get("description").and_then(Value::as_str).map(Arc::from);
        let mut fields = Vec::new();
        if let Some(listed) = section.section("fields", report) {
            fields.extend(listed.table.iter().map(|(name, _)| (name.clone(), Field::read(&listed, name, report))));
        }
        let is_field = |key: &str| key != "fields" && (key != "description" || description.is_none());
        let direct = section.table.iter().filter(|(key, _)| is_field(key));
        fields.extend(direct.map(|(name, _)| (name.clone(), Field::read(section, name, report))));
        Self::new(name.clone(), description, fields)
    }

    pub(super) fn transform() -> &'static Self {
        static BUILT_IN: LazyLock<ComponentSchema> = LazyLock::new(|| {
            let vectors = [("position", 3), ("rotation", 3), (QUATERNION, 4), ("scale", 3)];
            let field =
                |(name, len): (&str, _)| (name.into(), Field { ty: FieldType::Vector(len), ..Field::default() });
            ComponentSchema::new(TRANSFORM.into(), None, vectors.map(field).into())
        });
        &BUILT_IN
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its `description` and `fields`, each field as a table with its `type`.
    pub fn definition(&self) -> Table {
        let fields = self.field_names.iter().zip(&self.fields).map(|(name, field)| (name.clone(), field.definition()));
        let mut table = Table::from_iter([("fields", fields.collect::<Table>())]);
        self.description.iter().for_each(|description| table.insert("description", &**description));
        table
    }

    /// The text of a file for a `components` folder.
    pub fn to_toml(&self) -> String {
        let keys = ["component", &self.name];
        if self.fields.is_empty() && self.description.is_none() {
            return header(&keys);
        }
        let mut text = String::new();
        write_table(&mut text, &keys, &self.definition(), 1);
        text
    }

    fn field(&self, name: &str) -> Option<&Field> {
        match self.field_names.binary_search_by(|known| (**known).cmp(name)) {
            Ok(place) => Some(&self.fields[place]),
            // Every transform may have one, whatever its schema says.
            Err(_) if &*self.name == TRANSFORM && name == QUATERNION => Self::transform().field(name),
            Err(_) => None,
        }
    }

    pub(crate) fn field_names(&self) -> &[Arc<str>] {
        &self.field_names
    }

    /// The value with each field under its main name. One that is given twice stays so, for `check` to refuse.
    pub(crate) fn without_aliases(&self, mut value: Value) -> Value {
        if let Value::Table(table) = &mut value {
            for (alias, name) in &self.main_names {
                if table.get(name).is_none()
                    && let Some(field) = table.remove(alias)
                {
                    table.insert(name, field);
                }
            }
        }
        value
    }

    pub(crate) fn is_entity_field(&self, name: &str) -> bool {
        self.field(name).is_some_and(|field| field.ty.holds_entities())
    }

    /// The most values that it can add to one component, or report as missing.
    pub(crate) fn implied_values(&self) -> usize {
        self.defaults.len() + self.required.len()
    }

    pub(crate) fn check(&self, value: &Value, resolve: Resolve<'_>, flaws: &mut Vec<Flaw>) {
        if self.fields.is_empty() {
            return;
        }
        let Value::Table(table) = value else {
            return flaws.push(Flaw::new(Problem::WrongType, format!("should be a table, not {}", describe(value))));
        };
        for (name, value) in table.iter() {
            match self.field(name) {
                Some(field) => under(name, flaws, |flaws| field.check(value, resolve, flaws)),
                None if let Some(main) = self.main_names.get(name) => {
                    let predicate = format!("is another name of `{main}`, which has a value already");
                    flaws.push(Flaw::new(Problem::Malformed, predicate).under(name));
                }
                None => flaws.push(Flaw::undeclared(name, self.field_names.clone())),
            }
        }
        let is_missing = |name: &&Arc<str>| table.get(name).is_none_or(|value| *value == Value::None);
        flaws.extend(self.required.iter().filter(is_missing).map(|name| Flaw::missing(name)));
    }

    /// The value with handles for the names in its entity fields.
    pub(crate) fn link(&self, value: &Value, resolve: Resolve<'_>) -> Value {
        let Some(table) = value.as_table().filter(|_| self.holds_entities) else { return value.clone() };
        let mut link = |leaf: &Value| {
            leaf.as_str().filter(|name| !name.is_empty()).and_then(resolve).map_or_else(|| leaf.clone(), Value::Entity)
        };
        let field = |(name, value): (&Arc<str>, &Value)| {
            (name.clone(), if self.is_entity_field(name) { value.map_leaves(&mut link) } else { value.clone() })
        };
        Value::Table(table.iter().map(field).collect())
    }
}
