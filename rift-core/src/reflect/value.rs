//! A tree of plain data.

use std::fmt;
use std::num::NonZeroU32;
use std::sync::Arc;

use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::base::{Direction, Entity, Result};

/// A component, or a part of one, as plain data. A clone shares its memory.
///
/// ```
/// use rift::scene::Value;
///
/// let speed = Value::Float(2.5);
/// assert_eq!((speed.as_f64(), speed.as_str()), (Some(2.5), None));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// An `Option` that holds nothing. A file mostly leaves the field out.
    None,
    /// `true` or `false`.
    Bool(bool),
    /// A whole number.
    Integer(i64),
    /// Any other number.
    Float(f64),
    /// Text, or a variant of an enum.
    String(Arc<str>),
    /// A handle, which a file writes as that entity's name.
    Entity(Entity),
    /// A list or a vector.
    Array(Arc<[Value]>),
    /// Values by name.
    Table(Table),
}

impl Value {
    /// The boolean, if it is one.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(flag) = self { Some(*flag) } else { None }
    }

    /// The integer, if it is one.
    pub fn as_i64(&self) -> Option<i64> {
        if let Self::Integer(number) = self { Some(*number) } else { None }
    }

    /// The number, if it is a float or an integer.
    pub fn as_f64(&self) -> Option<f64> {
        if let Self::Float(number) = self { Some(*number) } else { self.as_i64().map(|number| number as f64) }
    }

    /// The text, if it is a string.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    /// The handle, if it is one.
    pub fn as_entity(&self) -> Option<Entity> {
        if let Self::Entity(entity) = self { Some(*entity) } else { None }
    }

    /// The items, if it is an array.
    pub fn as_array(&self) -> Option<&[Self]> {
        if let Self::Array(items) = self { Some(items) } else { None }
    }

    /// The table, if it is one.
    pub fn as_table(&self) -> Option<&Table> {
        if let Self::Table(table) = self { Some(table) } else { None }
    }

    /// The value under `key`, if this is a table that has one.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.as_table()?.get(key)
    }

    /// A copy in which each value that is neither an array nor a table has gone through `change`.
    #[doc(hidden)]
    pub fn map_leaves(&self, change: &mut impl FnMut(&Self) -> Self) -> Self {
        match self {
            Self::Array(items) => Self::Array(items.iter().map(|item| item.map_leaves(change)).collect()),
            Self::Table(table) => {
                Self::Table(table.iter().map(|(key, value)| (key.clone(), value.map_leaves(change))).collect())
            }
            leaf => change(leaf),
        }
    }

    /// The float with the digits that the `f32` prints as: `0.8`, not `0.800000011920929`.
    fn of_f32(number: f32) -> Self {
        // Rounding twice, to an `f64` and then back, takes a few such as 7.038531e-26 to their neighbour.
        let comes_back = |short: &f64| (*short as f32).to_bits() == number.to_bits();
        Self::Float(number.to_string().parse().ok().filter(comes_back).unwrap_or(number.into()))
    }
}

macro_rules! value_from {
    ($($source:ty => $make:expr,)*) => {$(
        impl From<$source> for Value {
            fn from(source: $source) -> Self {
                $make(source)
            }
        }
    )*};
}
value_from! {
    bool => Value::Bool,
    i32 => |number: i32| Value::Integer(number.into()),
    i64 => Value::Integer,
    f32 => Value::of_f32,
    f64 => Value::Float,
    &str => |text: &str| Value::String(text.into()),
    String => |text: String| Value::String(text.into()),
    Entity => Value::Entity,
    Table => Value::Table,
}

impl<T: Into<Value>, const N: usize> From<[T; N]> for Value {
    fn from(items: [T; N]) -> Self {
        Self::Array(items.into_iter().map(Into::into).collect())
    }
}

/// Values by name, in name order. A clone shares its memory until one of the two changes.
///
/// ```
/// use rift::scene::{Table, Value};
///
/// let mut health = Table::new();
/// health.insert("max", Value::Integer(10));
/// assert_eq!(health.get("max").and_then(Value::as_i64), Some(10));
/// assert_eq!(health.get("current"), None);
/// ```
#[derive(Clone, Default, PartialEq)]
pub struct Table(Arc<Vec<(Arc<str>, Value)>>);

impl Table {
    /// An empty table.
    pub fn new() -> Self {
        Self::default()
    }

    fn place_of(&self, key: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|(known, _)| (**known).cmp(key))
    }

    /// The value under `key`. It costs a binary search.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.place_of(key).ok().map(|place| &self.0[place].1)
    }

    /// Adds or replaces a value. It costs the table's size, so `collect` a large one.
    pub fn insert(&mut self, key: &str, value: impl Into<Value>) {
        match (self.place_of(key), Arc::make_mut(&mut self.0)) {
            (Ok(place), entries) => entries[place].1 = value.into(),
            (Err(place), entries) => entries.insert(place, (key.into(), value.into())),
        }
    }

    /// Takes a value out.
    pub fn remove(&mut self, key: &str) -> Option<Value> {
        self.place_of(key).ok().map(|place| Arc::make_mut(&mut self.0).remove(place).1)
    }

    /// The names and values, in name order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Arc<str>, &Value)> + Clone {
        self.0.iter().map(|(key, value)| (key, value))
    }

    /// How many values it holds.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether it holds nothing.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// This table's values, and those of `defaults` that it lacks.
    #[doc(hidden)]
    pub fn over(&self, defaults: &Self) -> Self {
        if self.is_empty() || defaults.is_empty() {
            return if self.is_empty() { defaults.clone() } else { self.clone() };
        }
        let mut entries = Vec::with_capacity(self.len().max(defaults.len()));
        let mut defaults = defaults.0.iter().peekable();
        for entry in self.0.iter() {
            while let Some(default) = defaults.next_if(|default| default.0 <= entry.0) {
                entries.extend((default.0 != entry.0).then(|| default.clone()));
            }
            entries.push(entry.clone());
        }
        entries.extend(defaults.cloned());
        Self(Arc::new(entries))
    }

    /// The members of a table that holds just `x`, `y` (`z`, `w`) or just `r`, `g`, `b` (`a`), in that order.
    #[doc(hidden)]
    pub fn __as_vector(&self) -> Option<Vec<&Value>> {
        [["x", "y", "z", "w"], ["r", "g", "b", "a"]]
            .iter()
            .find_map(|keys| keys.get(..self.len())?.iter().map(|key| self.get(key)).collect())
    }
}

/// Of two values with one name, the later is kept.
impl<K: Into<Arc<str>>, V: Into<Value>> FromIterator<(K, V)> for Table {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut entries: Vec<(Arc<str>, Value)> =
            entries.into_iter().map(|(key, value)| (key.into(), value.into())).collect();
        if !entries.is_sorted_by(|a, b| a.0 < b.0) {
            entries.reverse();
            entries.sort_by(|a, b| a.0.cmp(&b.0));
            entries.dedup_by(|a, b| a.0 == b.0);
        }
        Self(Arc::new(entries))
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

/// A handle is written as eight bytes, which tells it from an array of two numbers.
impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::None => serializer.serialize_none(),
            Self::Bool(flag) => serializer.serialize_bool(*flag),
            Self::Integer(number) => serializer.serialize_i64(*number),
            Self::Float(number) => serializer.serialize_f64(*number),
            Self::String(text) => serializer.serialize_str(text),
            Self::Entity(entity) => {
                let Entity { slot, generation } = Direction::Writing.handle(*entity);
                serializer.serialize_bytes([slot, generation.get()].map(u32::to_le_bytes).as_flattened())
            }
            Self::Array(items) => serializer.collect_seq(items.iter()),
            Self::Table(table) => table.serialize(serializer),
        }
    }
}

impl Serialize for Table {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter().map(|(key, value)| (&**key, value)))
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValueVisitor)
    }
}

impl<'de> Deserialize<'de> for Table {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::Table(table) => Ok(table),
            _ => Err(de::Error::custom("expected names with values")),
        }
    }
}

struct ValueVisitor;

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("plain data")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::None)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(flag.into())
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Value, E> {
        i64::try_from(number).map(Value::Integer).map_err(|_| E::custom(format!("{number} is too large an integer")))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<Value, E> {
        if let (&[slot, generation], []) = bytes.as_chunks::<4>()
            && let Some(generation) = NonZeroU32::new(u32::from_le_bytes(generation))
        {
            return Ok(Direction::Reading.handle(Entity { slot: u32::from_le_bytes(slot), generation }).into());
        }
        Err(E::invalid_value(de::Unexpected::Bytes(bytes), &"an entity's handle"))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| items.next_element::<Value>().transpose()).collect::<Result<_, _>>().map(Value::Array)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| map.next_entry::<String, Value>().transpose()).collect::<Result<_, _>>().map(Value::Table)
    }
}
