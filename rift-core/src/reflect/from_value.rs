//! From a [`Value`] to a typed value.

use std::cell::RefCell;
use std::fmt::Display;

use serde::de::value::{SeqDeserializer, StrDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Error as _, Visitor};
use serde::forward_to_deserialize_any;

use super::to_value::within_some;
use super::{Fault, FaultKind, Resolve, Table, UnknownField, Value, is_optional_entity};
use crate::base::{Entity, Result, SERDE_NAME};

pub fn from_value<T: DeserializeOwned>(value: &Value, resolve: Resolve<'_>) -> Result<(T, Vec<UnknownField>), Fault> {
    let context = Context { resolve, unknown: RefCell::default() };
    let typed = T::deserialize(context.reader(value))?;
    Ok((typed, context.unknown.into_inner()))
}

/// Shows a value as it is, for a visitor that has not said what it wants.
pub(super) fn visit_value<'de, V: Visitor<'de>>(value: &Value, visitor: V) -> Result<V::Value, Fault> {
    Context { resolve: &|_| None, unknown: RefCell::default() }.reader(value).deserialize_any(visitor)
}

pub(super) fn handle_parts(entity: Entity) -> SeqDeserializer<std::array::IntoIter<u32, 2>, Fault> {
    SeqDeserializer::new([entity.slot, entity.generation.get()].into_iter())
}

struct Context<'a> {
    resolve: Resolve<'a>,
    unknown: RefCell<Vec<UnknownField>>,
}

impl<'a> Context<'a> {
    fn reader(&'a self, value: &'a Value) -> Reader<'a> {
        Reader { value, context: self, is_key: false }
    }

    /// Puts `step` in front of the path of whatever `read` finds wrong. A good value thus costs no path.
    fn within<T>(&self, step: impl Display, read: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
        let before = self.unknown.borrow().len();
        let mut result = read();
        self.unknown.borrow_mut()[before..].iter_mut().for_each(|field| field.path.insert(0, step.to_string()));
        if let Err(fault) = &mut result {
            fault.path.insert(0, step.to_string());
        }
        result
    }

    fn note_unknown(&self, table: &Table, known: &'static [&'static str]) {
        let unknown = table.iter().filter(|(key, _)| !known.contains(&&***key));
        self.unknown.borrow_mut().extend(unknown.map(|(key, _)| UnknownField { path: vec![key.to_string()], known }));
    }

    fn visit_items<'de, V: Visitor<'de>>(
        &'a self,
        items: impl ExactSizeIterator<Item = &'a Value>,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let count = items.len();
        let mut access = Items { items: items.enumerate(), context: self };
        let typed = visitor.visit_seq(&mut access)?;
        match access.items.len() {
            0 => Ok(typed),
            left => Err(Fault::invalid_length(count, &&*format!("{} items", count - left))),
        }
    }

    fn visit_entries<'de, V: Visitor<'de>>(
        &'a self,
        entries: impl Iterator<Item = (Value, &'a Value)>,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_map(Entries { entries, current: None, context: self })
    }
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    value: &'a Value,
    context: &'a Context<'a>,
    is_key: bool,
}

/// Digits in a string are a number only where TOML has no other way to write it: in a key, or past 64 bits.
macro_rules! integers {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            let digits = self.value.as_str().unwrap_or_default();
            match (digits.parse::<i64>(), digits.parse::<u64>(), digits.parse::<i128>(), digits.parse::<u128>()) {
                (Ok(number), ..) if self.is_key => visitor.visit_i64(number),
                (Err(_), Ok(number), ..) => visitor.visit_u64(number),
                (Err(_), _, Ok(number), _) => visitor.visit_i128(number),
                (Err(_), _, _, Ok(number)) => visitor.visit_u128(number),
                _ => self.deserialize_any(visitor),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for Reader<'_> {
    type Error = Fault;

    forward_to_deserialize_any!(bool f64 char str string bytes byte_buf seq identifier);
    integers!(deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128);
    integers!(deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128);

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.value {
            Value::None => visitor.visit_unit(),
            Value::Bool(flag) => visitor.visit_bool(*flag),
            Value::Integer(number) => visitor.visit_i64(*number),
            Value::Float(number) => visitor.visit_f64(*number),
            Value::String(text) => visitor.visit_str(text),
            Value::Entity(entity) => handle_parts(*entity).deserialize_any(visitor),
            Value::Array(items) => self.context.visit_items(items.iter(), visitor),
            value if let Some(value) = within_some(value) => visitor.visit_some(Self { value, ..self }),
            Value::Table(table) => self
                .context
                .visit_entries(table.iter().map(|(key, value)| (Value::String(key.clone()), value)), visitor),
        }
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match *self.value {
            Value::Float(number) if number.is_finite() && (number as f32).is_infinite() => {
                Err(Fault::custom(format!("{number:?} is too large for an f32")))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.value {
            Value::None => visitor.visit_none(),
            Value::String(name) if name.is_empty() && is_optional_entity::<V::Value>() => visitor.visit_none(),
            value => visitor.visit_some(Self { value: within_some(value).unwrap_or(value), ..self }),
        }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let Value::Table(table) = self.value else { return self.deserialize_any(visitor) };
        self.context.note_unknown(table, &[]);
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Result<V::Value, Fault> {
        if name != SERDE_NAME {
            return visitor.visit_newtype_struct(self);
        }
        let entity = match self.value {
            Value::Entity(entity) => *entity,
            Value::String(name) => {
                (self.context.resolve)(name).ok_or_else(|| FaultKind::UnknownEntity(name.to_string()))?
            }
            _ => return Err(Fault::custom("expected the name of an entity")),
        };
        visitor.visit_newtype_struct(handle_parts(entity))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Fault> {
        match self.value.as_table().and_then(Table::__as_vector) {
            Some(members) => self.context.visit_items(members.into_iter(), visitor),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        len: usize,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.deserialize_tuple(len, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let pairs = self.value.as_array().and_then(|items| {
            let pairs = items.iter().map(|item| match item.as_array()? {
                [key, value] => Some((key.clone(), value)),
                _ => None,
            });
            pairs.collect::<Option<Vec<_>>>()
        });
        match pairs {
            Some(pairs) => self.context.visit_entries(pairs.into_iter(), visitor),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        if let Value::Table(table) = self.value {
            self.context.note_unknown(table, fields);
        }
        self.deserialize_any(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let only_entry = self.value.as_table().filter(|table| table.len() == 1).and_then(|table| table.iter().next());
        match (self.value, only_entry) {
            (Value::String(variant), _) => visitor.visit_enum(StrDeserializer::new(variant)),
            (_, Some((name, value))) => visitor.visit_enum(Variant { name, fields: self.context.reader(value) }),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_unit()
    }
}

struct Items<'a, I> {
    items: I,
    context: &'a Context<'a>,
}

impl<'de, 'a, I: Iterator<Item = (usize, &'a Value)>> de::SeqAccess<'de> for Items<'a, I> {
    type Error = Fault;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Fault> {
        let Some((index, item)) = self.items.next() else { return Ok(None) };
        self.context.within(index, || seed.deserialize(self.context.reader(item))).map(Some)
    }
}

struct Entries<'a, I> {
    entries: I,
    current: Option<(Value, &'a Value)>,
    context: &'a Context<'a>,
}

impl<'de, 'a, I: Iterator<Item = (Value, &'a Value)>> de::MapAccess<'de> for Entries<'a, I> {
    type Error = Fault;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Fault> {
        self.current = self.entries.next();
        let Some((key, _)) = &self.current else { return Ok(None) };
        let reader = Reader { value: key, context: self.context, is_key: true };
        self.context.within(key.as_str().unwrap_or_default(), || seed.deserialize(reader)).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        let (key, value) = self.current.take().ok_or_else(|| Fault::custom("a value was read before its key"))?;
        self.context.within(key.as_str().unwrap_or_default(), || seed.deserialize(self.context.reader(value)))
    }
}

struct Variant<'a> {
    name: &'a str,
    fields: Reader<'a>,
}

impl<'de> de::EnumAccess<'de> for Variant<'_> {
    type Error = Fault;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Fault> {
        Ok((seed.deserialize(StrDeserializer::<Fault>::new(self.name))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_> {
    type Error = Fault;

    fn unit_variant(self) -> Result<(), Fault> {
        self.newtype_variant()
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Fault> {
        self.fields.context.within(self.name, || seed.deserialize(self.fields))
    }

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Fault> {
        self.fields.context.within(self.name, || self.fields.deserialize_tuple(len, visitor))
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: &'static [&'static str], visitor: V) -> Result<V::Value, Fault> {
        self.fields.context.within(self.name, || self.fields.deserialize_struct("", fields, visitor))
    }
}
