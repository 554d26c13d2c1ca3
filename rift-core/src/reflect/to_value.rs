//! From a typed value to a [`Value`].

use std::num::NonZeroU32;

use serde::Serialize;
use serde::ser::{self, Serializer};

use super::{Fault, Table, Value, is_optional_entity};
use crate::base::{Entity, Result, SERDE_NAME};

/// The key of a table that stands for a `Some` whose value alone would be read as `None`.
pub const SOME: &str = "rift.some";

pub fn to_value<T: Serialize + ?Sized>(value: &T) -> Result<Value, Fault> {
    ToValue::Plain.of(value)
}

#[derive(Clone, Copy, PartialEq)]
pub enum ToValue {
    /// As people write it: no entity is `""`, and a `Some` is its value.
    Plain,
    /// Every `None` is `Value::None`, and a `Some` around one is marked.
    Exact,
}

impl ToValue {
    pub(super) fn of<T: Serialize + ?Sized>(self, value: &T) -> Result<Value, Fault> {
        Ok(match value.serialize(self)? {
            Value::None if self == Self::Plain && is_optional_entity::<T>() => "".into(),
            value => value,
        })
    }
}

/// The value within, if it is a marked `Some`.
pub(super) fn within_some(value: &Value) -> Option<&Value> {
    value.as_table().filter(|table| table.len() == 1)?.get(SOME)
}

fn tagged(variant: Option<&'static str>, value: Value) -> Value {
    match variant {
        Some(variant) => Table::from_iter([(variant, value)]).into(),
        None => value,
    }
}

fn as_handle(parts: &Value) -> Option<Entity> {
    let [slot, generation] = parts.as_array()? else { return None };
    let number = |part: &Value| u32::try_from(part.as_i64()?).ok();
    Some(Entity { slot: number(slot)?, generation: NonZeroU32::new(number(generation)?)? })
}

/// An integer that TOML cannot hold becomes a string of its digits.
macro_rules! integers {
    ($($method:ident $ty:ty),*) => {$(
        fn $method(self, number: $ty) -> Result<Value, Fault> {
            Ok(number.try_into().map_or_else(|_| number.to_string().into(), Value::Integer))
        }
    )*};
}

macro_rules! plain {
    ($($method:ident $ty:ty),*) => {$(
        fn $method(self, value: $ty) -> Result<Value, Fault> {
            Ok(value.into())
        }
    )*};
}

impl Serializer for ToValue {
    type Ok = Value;
    type Error = Fault;
    type SerializeSeq = Items;
    type SerializeTuple = Items;
    type SerializeTupleStruct = Items;
    type SerializeTupleVariant = Items;
    type SerializeMap = Entries;
    type SerializeStruct = Fields;
    type SerializeStructVariant = Fields;

    integers!(serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i128 i128);
    integers!(serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64, serialize_u128 u128);
    plain!(serialize_bool bool, serialize_i64 i64, serialize_f32 f32, serialize_f64 f64, serialize_str &str);

    fn serialize_char(self, letter: char) -> Result<Value, Fault> {
        Ok(letter.to_string().into())
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result<Value, Fault> {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Result<Value, Fault> {
        Ok(Value::None)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Value, Fault> {
        let inner = self.of(value)?;
        let looks_like_none = inner == Value::None || within_some(&inner).is_some();
        Ok(tagged((self == Self::Exact && looks_like_none).then_some(SOME), inner))
    }

    fn serialize_unit(self) -> Result<Value, Fault> {
        Ok(Table::new().into())
    }

    fn serialize_unit_struct(self, _: &'static str) -> Result<Value, Fault> {
        self.serialize_unit()
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Result<Value, Fault> {
        Ok(variant.into())
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &'static str, value: &T) -> Result<Value, Fault> {
        let inner = self.of(value)?;
        Ok(as_handle(&inner).filter(|_| name == SERDE_NAME).map_or(inner, Value::Entity))
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result<Value, Fault> {
        Ok(tagged(Some(variant), self.of(value)?))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Items, Fault> {
        Ok(Items(None, Vec::new(), self))
    }

    fn serialize_tuple(self, _: usize) -> Result<Items, Fault> {
        self.serialize_seq(None)
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Items, Fault> {
        self.serialize_seq(None)
    }

    fn serialize_tuple_variant(self, _: &'static str, _: u32, variant: &'static str, _: usize) -> Result<Items, Fault> {
        Ok(Items(Some(variant), Vec::new(), self))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Entries, Fault> {
        Ok(Entries(Vec::new(), self))
    }

    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Fields, Fault> {
        Ok(Fields(None, Vec::new(), self))
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Fields, Fault> {
        Ok(Fields(Some(variant), Vec::new(), self))
    }
}

pub struct Items(Option<&'static str>, Vec<Value>, ToValue);

macro_rules! items {
    ($($kind:ident $method:ident),*) => {$(
        impl ser::$kind for Items {
            type Ok = Value;
            type Error = Fault;

            fn $method<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<(), Fault> {
                self.2.of(item).map(|item| self.1.push(item))
            }

            fn end(self) -> Result<Value, Fault> {
                Ok(tagged(self.0, Value::Array(self.1.into())))
            }
        }
    )*};
}
items!(SerializeSeq serialize_element, SerializeTuple serialize_element);
items!(SerializeTupleStruct serialize_field, SerializeTupleVariant serialize_field);

pub struct Fields(Option<&'static str>, Vec<(&'static str, Value)>, ToValue);

macro_rules! fields {
    ($($kind:ident),*) => {$(
        impl ser::$kind for Fields {
            type Ok = Value;
            type Error = Fault;

            fn serialize_field<T: Serialize + ?Sized>(&mut self, key: &'static str, value: &T) -> Result<(), Fault> {
                self.2.of(value).map(|value| self.1.push((key, value)))
            }

            fn end(self) -> Result<Value, Fault> {
                Ok(tagged(self.0, Table::from_iter(self.1).into()))
            }
        }
    )*};
}
fields!(SerializeStruct, SerializeStructVariant);

/// Keys and values in turn.
pub struct Entries(Vec<Value>, ToValue);

impl ser::SerializeMap for Entries {
    type Ok = Value;
    type Error = Fault;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Fault> {
        self.serialize_value(key)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Fault> {
        self.1.of(value).map(|value| self.0.push(value))
    }

    /// A map whose keys are not all text becomes an array of pairs.
    fn end(self) -> Result<Value, Fault> {
        let (pairs, _) = self.0.as_chunks::<2>();
        let table: Option<Table> = pairs.iter().map(|[key, value]| Some((key.as_str()?, value.clone()))).collect();
        Ok(table.map_or_else(|| Value::Array(pairs.iter().cloned().map(Value::from).collect()), Value::Table))
    }
}
