//! Learning a struct's fields by offering some to its `Deserialize`, so that renames, aliases and defaults count.

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Error as _, Visitor};
use serde::{Serialize, forward_to_deserialize_any};

use super::recipe::Recipe;
use super::to_value::to_value;
use super::trace::{Names, Tracer, of_every_variant};
use super::{Fault, FaultKind, Value, ValueShape};
use crate::base::Result;
use crate::types::Property;

#[derive(Clone, Debug)]
pub struct FieldShape {
    pub name: &'static str,
    /// The other names that serde reads it under.
    pub aliases: Vec<&'static str>,
    pub shape: ValueShape,
    pub required: bool,
    pub default: Option<Value>,
    pub property: Option<Property>,
}

/// A field's name, and how to make up its value.
type Entry<'r> = (&'static str, &'r Recipe);

/// What came of offering some fields to a type.
struct Outcome {
    /// The struct that it made.
    value: Result<Value, Fault>,
    /// The names that it knows, aliases included.
    names: Names,
    /// That of the last field which it began to read, and whether it took that field's value.
    shape: ValueShape,
    has_taken_value: bool,
}

pub fn trace_fields<T: Serialize + DeserializeOwned>() -> Vec<FieldShape> {
    learn_fields(|entries| {
        let mut offer =
            Offer { entries: entries.iter(), recipe: None, names: &[], shape: ValueShape::Any, has_taken_value: false };
        let value = T::deserialize(&mut offer).and_then(|made| to_value(&made));
        Outcome { value, names: offer.names, shape: offer.shape, has_taken_value: offer.has_taken_value }
    })
}

/// Apart from the type, so that this code is compiled once.
fn learn_fields(offer: fn(&[Entry<'_>]) -> Outcome) -> Vec<FieldShape> {
    let with_recipe = |&name| (name, Recipe::find(&|recipe| offer(&[(name, recipe)]).has_taken_value));
    let recipes: Vec<(&'static str, Recipe)> = offer(&[]).names.iter().map(with_recipe).collect();
    let entries: Vec<Entry<'_>> = recipes.iter().map(|(name, recipe)| (*name, recipe)).collect();

    // serde names only the first field that is missing, so each must be given before it tells of the next.
    let (mut required, mut least) = (Vec::<Entry<'_>>::new(), offer(&[]).value);
    while let Err(Fault { kind: FaultKind::MissingField(missing), .. }) = least
        && required.iter().all(|(name, _)| *name != missing)
        && let Some(&entry) = entries.iter().find(|(name, _)| *name == missing)
    {
        required.push(entry);
        least = offer(&required).value;
    }

    // A field that comes twice is refused under its main name, whichever name it came by.
    let main_name = |entry: Entry<'_>| match offer(&[entry, entry]).value {
        Err(Fault { kind: FaultKind::DuplicateField(main), .. }) if entries.iter().any(|it| it.0 == main) => main,
        _ => entry.0,
    };
    let main_names: Vec<_> = entries.iter().map(|&entry| (entry.0, main_name(entry))).collect();
    let field = |&(name, recipe): &Entry<'_>| {
        let shape = of_every_variant(|variant| offer(&[(name, &recipe.for_shape(variant))]).shape);
        let required = required.iter().any(|entry| entry.0 == name);
        let has_default = !required && !matches!(shape, ValueShape::Optional(_));
        let default = least.as_ref().ok().and_then(|all| all.get(name)).filter(|_| has_default).cloned();
        let aliases =
            main_names.iter().filter(|&&(alias, main)| main == name && alias != name).map(|it| it.0).collect();
        FieldShape { name, aliases, shape, required, default, property: None }
    };
    entries.iter().filter(|(name, _)| main_names.contains(&(name, name))).map(field).collect()
}

struct Offer<'a> {
    entries: std::slice::Iter<'a, Entry<'a>>,
    /// That of the field whose name was read last.
    recipe: Option<&'a Recipe>,
    names: Names,
    shape: ValueShape,
    has_taken_value: bool,
}

impl<'de> Deserializer<'de> for &mut Offer<'_> {
    type Error = Fault;

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit unit_struct
        seq tuple tuple_struct map enum identifier ignored_any
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Fault> {
        Err(Fault::custom("it is no struct"))
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &'static str, names: Names, visitor: V) -> Result<V::Value, Fault> {
        self.names = names;
        visitor.visit_map(self)
    }
}

impl<'de> de::MapAccess<'de> for Offer<'_> {
    type Error = Fault;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Fault> {
        let Some(&(name, recipe)) = self.entries.next() else { return Ok(None) };
        self.recipe = Some(recipe);
        seed.deserialize(StrDeserializer::new(name)).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        let recipe = self.recipe.take().ok_or_else(|| Fault::custom("a value was read before its key"))?;
        let value = seed.deserialize(Tracer::new(&mut self.shape, recipe));
        self.has_taken_value = value.is_ok();
        value
    }
}
