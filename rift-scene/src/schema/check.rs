//! Whether a value suits a field.

use std::num::{IntErrorKind, ParseIntError};

use rift_core::__private::{Resolve, SOME};

use super::field::{Bounds, Field, FieldType};
use super::{ComponentSchema, Flaw};
use crate::text::{describe, inline};
use crate::{Problem, Value};

impl Field {
    pub fn check(&self, value: &Value, resolve: Resolve<'_>, flaws: &mut Vec<Flaw>) {
        Checker { bounds: self.bounds, resolve, flaws }.check(&self.ty, value);
    }
}

/// Puts `key` in front of the path of whatever `check` finds. A good value thus costs no path.
pub fn under(key: impl ToString, flaws: &mut Vec<Flaw>, check: impl FnOnce(&mut Vec<Flaw>)) {
    let before = flaws.len();
    check(flaws);
    flaws[before..].iter_mut().for_each(|flaw| flaw.path.insert(0, key.to_string()));
}

struct Checker<'a> {
    bounds: Bounds,
    resolve: Resolve<'a>,
    flaws: &'a mut Vec<Flaw>,
}

impl Checker<'_> {
    fn check(&mut self, ty: &FieldType, value: &Value) {
        use FieldType as T;
        match (ty, value) {
            (_, Value::None)
            | (T::Bool, Value::Bool(_))
            | (T::String | T::Asset, Value::String(_))
            | (T::Table | T::Map | T::Struct, Value::Table(_))
            | (T::Struct, Value::Array(_))
            | (T::Entity, Value::Entity(_))
            | (T::Color, Value::Integer(0..=0xFFFF_FFFF)) => {}
            (_, Value::Table(table)) if let (1, Some(inner)) = (table.len(), table.get(SOME)) => self.check(ty, inner),
            (T::Map, Value::Array(items)) if items.iter().all(|item| matches!(item.as_array(), Some([_, _]))) => {}
            (&T::Wide(min, _), Value::Integer(number)) if i128::from(*number) < min => self.overflow(ty, value),
            (&T::Wide(min, max), Value::String(digits)) if is_past_64_bits(digits) => {
                let is_held = digits
                    .parse()
                    .map_or_else(|_| digits.parse().is_ok_and(|it: i128| it >= min), |it: u128| it <= max);
                if is_held { self.bound(digits.parse().ok(), value) } else { self.overflow(ty, value) }
            }
            (T::I32, Value::Integer(number)) if i32::try_from(*number).is_err() => self.overflow(ty, value),
            (T::F32, Value::Float(number)) if number.is_finite() && (*number as f32).is_infinite() => {
                self.overflow(ty, value);
            }
            (T::I32 | T::I64 | T::Wide(..), Value::Integer(_))
            | (T::F32 | T::F64 | T::Any, Value::Integer(_) | Value::Float(_)) => self.bound(value.as_f64(), value),
            (T::Enum(values), Value::String(text)) => {
                self.flaws.extend((!values.contains(text)).then(|| Flaw::bad_choice(text, values.clone())));
            }
            (T::Entity, Value::String(name)) => {
                let dangles = !name.is_empty() && (self.resolve)(name).is_none();
                self.flaws.extend(dangles.then(|| Flaw::unknown_entity(name)));
            }
            (T::Vector(len), _) if vector_len(value) == Some(*len) => self.members(&T::F64, value),
            (T::Color, _) if is_vector(value, &["r", "g", "b"]) || is_vector(value, &["r", "g", "b", "a"]) => {
                self.members(&T::F64, value);
            }
            (T::Transform, Value::Table(_)) => ComponentSchema::transform().check(value, self.resolve, self.flaws),
            (T::Array(element), Value::Array(_)) => self.members(element, value),
            (T::Tuple(element), _) if vector_len(value).is_some() => self.members(element, value),
            (T::Any, _) => self.members(ty, value),
            _ => {
                let predicate = format!("should be {}, not {}", expected(ty), describe(value));
                self.flaws.push(Flaw::new(Problem::WrongType, predicate));
            }
        }
    }

    fn bound(&mut self, number: Option<f64>, value: &Value) {
        if number.is_some_and(|number| !self.bounds.contains(number)) {
            let predicate = format!("is {}, but should be {}", inline(value), self.bounds);
            self.flaws.push(Flaw::new(Problem::OutOfRange, predicate));
        }
    }

    fn members(&mut self, ty: &FieldType, value: &Value) {
        let (bounds, resolve) = (self.bounds, self.resolve);
        for (index, item) in value.as_array().into_iter().flatten().enumerate() {
            under(index, self.flaws, |flaws| Checker { bounds, resolve, flaws }.check(ty, item));
        }
        for (key, item) in value.as_table().into_iter().flat_map(|table| table.iter()) {
            under(key, self.flaws, |flaws| Checker { bounds, resolve, flaws }.check(ty, item));
        }
    }

    fn overflow(&mut self, ty: &FieldType, value: &Value) {
        let article = if ty.name().starts_with('u') { "a" } else { "an" };
        let predicate = format!("is {}, which {article} {} cannot hold", inline(value), ty.name());
        self.flaws.push(Flaw::new(Problem::OutOfRange, predicate));
    }
}

/// TOML has no form for such an integer, so a file writes its digits as a string.
fn is_past_64_bits(digits: &str) -> bool {
    let overflows =
        |error: ParseIntError| matches!(error.kind(), IntErrorKind::PosOverflow | IntErrorKind::NegOverflow);
    digits.parse::<i64>().is_err_and(overflows)
}

/// Of an array, or of a table that a Rust tuple takes in its place.
fn vector_len(value: &Value) -> Option<usize> {
    value.as_array().map(<[Value]>::len).or_else(|| Some(value.as_table()?.__as_vector()?.len()))
}

fn is_vector(value: &Value, keys: &[&str]) -> bool {
    match value {
        Value::Array(items) => items.len() == keys.len(),
        Value::Table(table) => table.len() == keys.len() && keys.iter().all(|key| table.get(key).is_some()),
        _ => false,
    }
}

fn expected(ty: &FieldType) -> String {
    let words = match ty {
        FieldType::Vector(len) => return format!("a vec{len}: {len} numbers"),
        FieldType::Any => "anything",
        FieldType::Bool => "true or false",
        FieldType::I32 | FieldType::I64 => "an integer",
        FieldType::Wide(..) => "an integer, in quotes only if it is past 64 bits with a sign",
        FieldType::F32 | FieldType::F64 => "a number",
        FieldType::String | FieldType::Asset | FieldType::Enum(_) => "a string",
        FieldType::Color => "a color: 3 or 4 numbers, an r/g/b table or an integer",
        FieldType::Transform | FieldType::Table | FieldType::Struct => "a table",
        FieldType::Map => "a table, or an array of pairs",
        FieldType::Array(_) | FieldType::Tuple(_) => "an array",
        FieldType::Entity => "the name of an entity",
    };
    words.to_owned()
}
