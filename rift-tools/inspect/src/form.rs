//! What a value may hold, in one form for Rust types and for schemas.

use rift::__private::{FieldShape, Property, Reflected, ValueShape};
use rift::scene::{ComponentSchema, Table, Value};

#[derive(Clone, Default)]
pub enum Kind {
    /// The value itself decides.
    #[default]
    Any,
    Bool,
    /// With the least and the greatest that it holds.
    Integer(i64, i64),
    Float,
    Text,
    Entity,
    Choice(Vec<String>),
    Optional(Box<Kind>),
    List(Box<Kind>),
    Tuple(Vec<Kind>),
    Struct(Vec<Field>),
}

/// How a field wants to be shown. It holds for the members of a vector or a list too.
#[derive(Clone, Default)]
pub struct Style {
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub hint: Hint,
    pub tooltip: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Hint {
    /// A number with a range is a slider.
    #[default]
    Slider,
    Logarithmic,
    Drag,
    Angle,
    Color,
    Multiline,
    ReadOnly,
    Hidden,
}

#[derive(Clone, Default)]
pub struct Field {
    pub name: String,
    pub kind: Kind,
    pub style: Style,
    /// What it holds while the value leaves it out.
    pub default: Option<Value>,
}

impl Style {
    fn of_property(property: Option<Property>) -> Self {
        let Some(Property { range, hint, hidden, .. }) = property else { return Self::default() };
        let (hint, tooltip) = match hint {
            _ if hidden => (Hint::Hidden, None),
            None | Some("slider") => (Hint::Slider, None),
            Some("logarithmic") => (Hint::Logarithmic, None),
            Some("drag") => (Hint::Drag, None),
            Some("angle") => (Hint::Angle, None),
            Some("color") => (Hint::Color, None),
            Some("multiline") => (Hint::Multiline, None),
            Some("readonly") => (Hint::ReadOnly, None),
            Some(words) => (Hint::Slider, Some(words.to_owned())),
        };
        Self { min: range.map(|(min, _)| min), max: range.map(|(_, max)| max), hint, tooltip }
    }
}

impl Field {
    /// The form of a whole serializable type.
    pub fn of_type(ty: Reflected) -> rift::Result<Self> {
        let mut fields: Vec<Self> = ty.fields()?.into_iter().map(Self::of_shape).collect();
        let styled =
            |name: &str, kind| Self { kind, style: Style::of_property(ty.property(name)), ..Self::named(name) };
        let kind = match Kind::of_shape(&ty.shape()?) {
            // A newtype is read as its one field.
            _ if matches!(ty.0.properties(), [Property { name: "0", .. }]) && fields.is_empty() => {
                return Ok(styled("0", Kind::of_shape(&ty.shape()?)));
            }
            Kind::Tuple(parts) => Kind::Struct(
                parts.into_iter().enumerate().map(|(place, kind)| styled(&place.to_string(), kind)).collect(),
            ),
            kind if fields.is_empty() && ty.0.properties().is_empty() => kind,
            _ => {
                // serde names no fields for a struct that flattens one of them.
                if fields.is_empty() {
                    fields.extend(ty.0.properties().iter().map(|property| styled(property.name, Kind::Any)));
                }
                Kind::Struct(fields)
            }
        };
        Ok(Self { kind, ..Self::default() })
    }

    fn of_shape(field: FieldShape) -> Self {
        let (kind, style) = (Kind::of_shape(&field.shape), Style::of_property(field.property));
        Self { name: field.name.to_owned(), kind, style, default: field.default }
    }

    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// The form of a whole run-time component.
    pub fn of_schema(schema: &ComponentSchema) -> Self {
        let definition = schema.definition();
        let fields = definition.get("fields").and_then(Value::as_table).into_iter().flat_map(Table::iter);
        let fields = fields.map(|(name, definition)| Self::of_definition(name, definition));
        Self { kind: Kind::Struct(fields.collect()), ..Self::default() }
    }

    fn of_definition(name: &str, definition: &Value) -> Self {
        let (text, number) = (|key| definition.get(key)?.as_str(), |key| definition.get(key)?.as_f64());
        let style = Style {
            min: number("min"),
            max: number("max"),
            hint: if text("type") == Some("color") { Hint::Color } else { Hint::Slider },
            tooltip: text("description").map(str::to_owned),
        };
        let (kind, default) = (Kind::of_definition(definition), definition.get("default").cloned());
        let kind = if default.is_some() { kind } else { Kind::Optional(Box::new(kind)) };
        Self { name: name.to_owned(), kind, style, default }
    }
}

impl Kind {
    fn of_shape(shape: &ValueShape) -> Self {
        match shape {
            ValueShape::Any | ValueShape::Map => Self::Any,
            ValueShape::Bool => Self::Bool,
            ValueShape::Integer(min, max) => Self::Integer(*min, *max),
            ValueShape::WideInteger(min, _) => Self::Integer((*min).try_into().unwrap_or(i64::MIN), i64::MAX),
            ValueShape::F32 | ValueShape::F64 => Self::Float,
            ValueShape::String => Self::Text,
            ValueShape::Entity => Self::Entity,
            ValueShape::Choice(names) => Self::Choice(names.iter().map(|&name| name.to_owned()).collect()),
            ValueShape::Optional(inner) => Self::Optional(Box::new(Self::of_shape(inner))),
            ValueShape::List(item) => Self::List(Box::new(Self::of_shape(item))),
            ValueShape::Tuple(parts) => Self::Tuple(parts.iter().map(Self::of_shape).collect()),
            ValueShape::Struct(names, parts) => {
                let field = |(name, shape): (&&str, _)| Field { kind: Self::of_shape(shape), ..Field::named(name) };
                Self::Struct(names.iter().zip(parts).map(field).collect())
            }
        }
    }

    /// A type is a name, or a table with its `type`.
    fn of_definition(definition: &Value) -> Self {
        let floats = |count| Self::Tuple(vec![Self::Float; count]);
        match definition.get("type").unwrap_or(definition).as_str().unwrap_or_default() {
            "bool" => Self::Bool,
            "i32" => Self::Integer(i32::MIN.into(), i32::MAX.into()),
            "i64" | "i128" => Self::Integer(i64::MIN, i64::MAX),
            "u64" | "u128" => Self::Integer(0, i64::MAX),
            "f32" | "f64" => Self::Float,
            "string" | "asset" => Self::Text,
            "entity" => Self::Entity,
            "vec2" => floats(2),
            "vec3" => floats(3),
            "vec4" | "color" => floats(4),
            "enum" => {
                let values = definition.get("values").and_then(Value::as_array).unwrap_or_default();
                Self::Choice(values.iter().filter_map(Value::as_str).map(str::to_owned).collect())
            }
            "array" | "tuple" => Self::List(Box::new(definition.get("element").map_or(Self::Any, Self::of_definition))),
            "transform" => {
                let vector = |name| Field { kind: Self::Optional(Box::new(floats(3))), ..Field::named(name) };
                Self::Struct(["position", "rotation", "scale"].map(vector).into())
            }
            _ => Self::Any,
        }
    }

    /// The kind of a member of a list or a tuple.
    pub fn of_item(&self, place: usize) -> &Self {
        match self {
            Self::List(item) => item,
            Self::Tuple(parts) => parts.get(place).unwrap_or(&Self::Any),
            _ => &Self::Any,
        }
    }

    /// A value to start from, for an option that is switched on or a new item of a list.
    pub fn blank(&self, style: &Style) -> Option<Value> {
        let nearest_zero = 0f64.max(style.min.unwrap_or(0.0)).min(style.max.unwrap_or(f64::INFINITY));
        Some(match self {
            Self::Any => return None,
            Self::Bool => false.into(),
            Self::Integer(..) => Value::Integer(nearest_zero as i64),
            Self::Float => nearest_zero.into(),
            Self::Text | Self::Entity => "".into(),
            Self::Choice(names) => names.first()?.as_str().into(),
            Self::Optional(_) => Value::None,
            Self::List(_) => Value::Array([].into()),
            Self::Tuple(parts) => Value::Array(parts.iter().map(|part| part.blank(style)).collect::<Option<_>>()?),
            Self::Struct(fields) => {
                let entries = fields.iter().map(|field| Some((field.name.as_str(), field.kind.blank(style)?)));
                entries.collect::<Option<Table>>()?.into()
            }
        })
    }
}
