//! The schema of a Rust component.

use rift_core::__private::{FieldShape, Reflected, TypeInfo, ValueShape};
use rift_core::{Component, Serializable};

use super::ComponentSchema;
use super::field::{Bounds, Field, FieldType};
use crate::{Result, Value};

impl ComponentSchema {
    /// The schema of a Rust component: its fields as serde reads them, with their `#[property]` ranges.
    ///
    /// A type that serde does not read as a struct with named fields gets a schema that checks nothing.
    ///
    /// # Errors
    ///
    /// If `T` is serializable only as a resource or an event.
    pub fn of<T: Component + Serializable>() -> Result<Self> {
        Self::of_type(Reflected(TypeInfo::component::<T>()))
    }

    pub(crate) fn of_type(ty: Reflected) -> Result<Self> {
        let field = |shape: &FieldShape| {
            let mut field = Field {
                ty: field_type(&shape.shape),
                aliases: shape.aliases.iter().map(|&alias| alias.into()).collect(),
                default: shape.default.clone().filter(can_be_written),
                required: shape.required,
                description: None,
                bounds: integer_bounds(&shape.shape),
            };
            if let Some((min, max)) = shape.property.and_then(|property| property.range) {
                field.bounds = Bounds { min: Some(min), max: Some(max) };
                field.default.take_if(|default| default.as_f64().is_some_and(|number| !field.bounds.contains(number)));
            }
            (shape.name.into(), field)
        };
        let fields = ty.fields()?.iter().map(field).collect();
        Ok(Self::new(ty.saved_name().unwrap_or_default().into(), None, fields))
    }
}

fn can_be_written(value: &Value) -> bool {
    let mut is_plain = true;
    value.map_leaves(&mut |leaf| {
        is_plain &= !matches!(leaf, Value::None | Value::Entity(_));
        Value::None
    });
    is_plain
}

fn field_type(shape: &ValueShape) -> FieldType {
    let is_vector = |parts: &[ValueShape]| {
        (2..=4).contains(&parts.len()) && parts.iter().all(|part| matches!(part, ValueShape::F32 | ValueShape::F64))
    };
    match shape {
        ValueShape::Any => FieldType::Any,
        ValueShape::Bool => FieldType::Bool,
        ValueShape::Integer(_, max) if *max <= i32::MAX.into() => FieldType::I32,
        ValueShape::Integer(..) => FieldType::I64,
        ValueShape::WideInteger(min, max) => FieldType::Wide(*min, *max),
        ValueShape::F32 => FieldType::F32,
        ValueShape::F64 => FieldType::F64,
        ValueShape::String => FieldType::String,
        ValueShape::Entity => FieldType::Entity,
        ValueShape::Choice(names) => FieldType::Enum(names.iter().map(|&name| name.into()).collect()),
        ValueShape::Optional(inner) => field_type(inner),
        ValueShape::List(element) => FieldType::Array(Box::new(field_type(element))),
        ValueShape::Tuple(parts) if is_vector(parts) => FieldType::Vector(parts.len()),
        ValueShape::Tuple(parts) => {
            let common = parts.first().filter(|first| parts.iter().all(|part| part == *first));
            FieldType::Tuple(Box::new(common.map(field_type).unwrap_or_default()))
        }
        ValueShape::Struct(names, parts) if is_vector(parts) && ["x", "y", "z", "w"].starts_with(names) => {
            FieldType::Vector(parts.len())
        }
        ValueShape::Struct(..) => FieldType::Struct,
        ValueShape::Map => FieldType::Map,
    }
}

/// The limits of an integer type, where they are tighter than those of `i32` or `i64`.
fn integer_bounds(shape: &ValueShape) -> Bounds {
    let tighter = |bound: i64, implied: [i64; 2]| Some(bound as f64).filter(|_| !implied.contains(&bound));
    match shape {
        ValueShape::Integer(min, max) => {
            Bounds { min: tighter(*min, [i32::MIN.into(), i64::MIN]), max: tighter(*max, [i32::MAX.into(), i64::MAX]) }
        }
        ValueShape::Optional(inner) | ValueShape::List(inner) => integer_bounds(inner),
        _ => Bounds::default(),
    }
}
