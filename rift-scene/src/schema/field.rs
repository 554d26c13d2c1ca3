//! The definition of one field.

use std::sync::Arc;

use crate::diagnostic::Place;
use crate::text::{Section, choose};
use crate::{Diagnostic, Diagnostics, Problem, Table, Value};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum FieldType {
    #[default]
    Any,
    Bool,
    I32,
    I64,
    /// An integer type that holds more than TOML can write as a number, with its least and its greatest value.
    Wide(i128, u128),
    F32,
    F64,
    String,
    Asset,
    Enum(Arc<[Arc<str>]>),
    Vector(usize),
    Color,
    Transform,
    Array(Box<FieldType>),
    /// An array, or a vector's table.
    Tuple(Box<FieldType>),
    Table,
    /// A table, or an array of pairs.
    Map,
    /// A table, or an array of the fields in their order.
    Struct,
    Entity,
}

/// A type's first spelling is the one that is written.
fn spellings() -> [(&'static str, FieldType); 28] {
    use FieldType as T;
    [
        ("bool", T::Bool),
        ("i32", T::I32),
        ("i64", T::I64),
        ("u64", T::Wide(0, u64::MAX.into())),
        ("i128", T::Wide(i128::MIN, i128::MAX as u128)),
        ("u128", T::Wide(0, u128::MAX)),
        ("f32", T::F32),
        ("f64", T::F64),
        ("string", T::String),
        ("enum", T::Enum(Arc::default())),
        ("vec2", T::Vector(2)),
        ("vec3", T::Vector(3)),
        ("vec4", T::Vector(4)),
        ("color", T::Color),
        ("transform", T::Transform),
        ("array", T::Array(Box::default())),
        ("tuple", T::Tuple(Box::default())),
        ("table", T::Table),
        ("map", T::Map),
        ("struct", T::Struct),
        ("entity", T::Entity),
        ("asset", T::Asset),
        ("any", T::Any),
        ("float", T::F64),
        ("int", T::I64),
        ("integer", T::I64),
        ("boolean", T::Bool),
        ("entity_ref", T::Entity),
    ]
}

impl FieldType {
    /// `section` holds the `values` and `element` that go with the name.
    fn read(name: &str, place: Place, section: &Section<'_>, report: &mut Diagnostics) -> Self {
        match choose(name, &spellings(), place.clone(), report).unwrap_or_default() {
            Self::Enum(_) => match section.texts("values", report).filter(|values| !values.is_empty()) {
                Some(values) => Self::Enum(values.into()),
                None => {
                    let message = r#"an enum needs its `values`: { type = "enum", values = ["a", "b"] }"#;
                    report.push(Diagnostic::new(Problem::Malformed, message, place));
                    Self::Any
                }
            },
            Self::Array(_) => Self::Array(Box::new(Self::read_element(section, report))),
            Self::Tuple(_) => Self::Tuple(Box::new(Self::read_element(section, report))),
            plain => plain,
        }
    }

    fn read_element(section: &Section<'_>, report: &mut Diagnostics) -> Self {
        match section.table.get("element") {
            None => Self::Any,
            // Reading these with the same section would find the same `element` for ever.
            Some(Value::String(name)) if &**name == "array" => Self::Array(Box::default()),
            Some(Value::String(name)) if &**name == "tuple" => Self::Tuple(Box::default()),
            Some(Value::String(name)) => Self::read(name, section.place.at("element"), section, report),
            Some(_) => Field::read(section, "element", report).ty,
        }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Enum(_) => "enum",
            Self::Array(_) => "array",
            Self::Tuple(_) => "tuple",
            plain => spellings().iter().find(|(_, ty)| ty == plain).map_or("any", |(name, _)| name),
        }
    }

    fn definition(&self) -> Table {
        let mut table = Table::from_iter([("type", self.name())]);
        match self {
            Self::Enum(values) => {
                table.insert("values", Value::Array(values.iter().cloned().map(Value::String).collect()))
            }
            Self::Array(element) | Self::Tuple(element) => match &**element {
                Self::Any => {}
                Self::Enum(_) | Self::Array(_) | Self::Tuple(_) => table.insert("element", element.definition()),
                plain => table.insert("element", plain.name()),
            },
            _ => {}
        }
        table
    }

    pub fn holds_entities(&self) -> bool {
        if let Self::Array(element) | Self::Tuple(element) = self {
            element.holds_entities()
        } else {
            *self == Self::Entity
        }
    }
}

/// Both ends are included.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bounds {
    pub min: Option<f64>,
    pub max: Option<f64>,
}

impl Bounds {
    pub fn read(section: &Section<'_>, report: &mut Diagnostics) -> Self {
        let (min, max) = (section.number("min", report), section.number("max", report));
        if min.zip(max).is_some_and(|(min, max)| min > max) {
            report.push(Diagnostic::new(Problem::Malformed, "`min` is above `max`", section.place.at("min")));
        }
        Self { min, max }
    }

    pub fn contains(self, number: f64) -> bool {
        self.min.is_none_or(|min| number >= min) && self.max.is_none_or(|max| number <= max)
    }
}

impl std::fmt::Display for Bounds {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (self.min, self.max) {
            (Some(min), Some(max)) => write!(f, "from {min} to {max}"),
            (Some(min), None) => write!(f, "at least {min}"),
            (None, Some(max)) => write!(f, "at most {max}"),
            (None, None) => f.write_str("any number"),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Field {
    pub ty: FieldType,
    /// Other names that a scene may give it.
    pub aliases: Vec<Arc<str>>,
    pub default: Option<Value>,
    pub required: bool,
    pub description: Option<Arc<str>>,
    pub bounds: Bounds,
}

impl Field {
    /// Reads the field that `fields` holds under `name`.
    pub fn read(fields: &Section<'_>, name: &str, report: &mut Diagnostics) -> Self {
        if let Some(Value::String(ty)) = fields.table.get(name) {
            let bare = Section { table: &Table::new(), place: fields.place.at(name) };
            return Self { ty: FieldType::read(ty, bare.place.clone(), &bare, report), ..Self::default() };
        }
        let Some(section) = fields.section(name, report) else { return Self::default() };
        let keys = ["type", "default", "required", "description", "min", "max", "values", "element", "aliases"];
        section.warn_of_keys_but(&keys, report);
        let ty = section.required_text("type", report);
        let field = Self {
            ty: ty.map(|ty| FieldType::read(&ty, section.place.at("type"), &section, report)).unwrap_or_default(),
            aliases: section.texts("aliases", report).unwrap_or_default(),
            default: section.table.get("default").cloned(),
            required: section.flag("required", report).unwrap_or(false),
            description: section.text("description", report),
            bounds: Bounds::read(&section, report),
        };
        let mut flaws = Vec::new();
        // Whether a default names an entity depends on the scene.
        let any_entity = |_: &str| Some(rift_core::__private::placeholder_entity(0));
        field.default.iter().for_each(|default| field.check(default, &any_entity, &mut flaws));
        for flaw in flaws {
            let place = section.place.at("default").below(&flaw.path);
            let diagnostic = flaw.into_diagnostic(&format!("the default of `{name}`"), place, report);
            report.push(diagnostic);
        }
        field
    }

    pub fn definition(&self) -> Table {
        let is_whole = |bound: f64| {
            matches!(self.ty, FieldType::I32 | FieldType::I64 | FieldType::Wide(..)) && bound == bound as i64 as f64
        };
        let bound = |bound: f64| if is_whole(bound) { Value::Integer(bound as i64) } else { Value::Float(bound) };
        let aliases = Value::Array(self.aliases.iter().cloned().map(Value::String).collect());
        let parts = [
            ("aliases", (!self.aliases.is_empty()).then_some(aliases)),
            ("default", self.default.clone()),
            ("required", self.required.then_some(Value::Bool(true))),
            ("description", self.description.clone().map(Value::String)),
            ("min", self.bounds.min.map(bound)),
            ("max", self.bounds.max.map(bound)),
        ];
        self.ty.definition().over(&parts.into_iter().filter_map(|(key, value)| Some((key, value?))).collect())
    }
}
