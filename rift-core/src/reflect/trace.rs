//! Learning a struct's fields by watching what its `Deserialize` asks for, so that renames and aliases count.

use serde::de::value::{MapDeserializer, StrDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Error as _, Visitor};
use serde::{Serialize, forward_to_deserialize_any};

use super::from_value::handle_parts;
use super::to_value::to_value;
use super::{Fault, FaultKind, Value, placeholder_entity};
use crate::base::{Result, SERDE_NAME};
use crate::types::Property;

/// Below this depth options and lists are left empty, which ends a recursive type.
const OPEN_DEPTH: u8 = 3;
const MAX_DEPTH: u8 = 12;

type Names = &'static [&'static str];

#[derive(Clone, Debug, Default, PartialEq)]
pub enum ValueShape {
    /// It takes several forms, or will not say.
    #[default]
    Any,
    Bool,
    /// With the least and the greatest that it holds, within 64 bits.
    Integer(i64, i64),
    F32,
    F64,
    String,
    Entity,
    /// An enum whose variants hold nothing.
    Choice(Names),
    Optional(Box<Self>),
    List(Box<Self>),
    Tuple(Vec<Self>),
    Struct(Names, Vec<Self>),
    Map,
}

#[derive(Clone, Debug)]
pub struct FieldShape {
    pub name: &'static str,
    pub shape: ValueShape,
    pub required: bool,
    pub default: Option<Value>,
    pub property: Option<Property>,
}

pub fn trace_fields<T: Serialize + DeserializeOwned>() -> Vec<FieldShape> {
    let mut required = Vec::new();
    let (mut least, names, _) = offer::<T>(&required, 0);
    while let Err(Fault { kind: FaultKind::MissingField(name), .. }) = least
        && !required.contains(&name)
    {
        required.push(name);
        least = offer::<T>(&required, 0).0;
    }
    let defaults = least.and_then(|least| to_value(&least)).ok();
    let field = |&name: &&'static str| {
        let (shape, required) = (shape_of::<T>(name), required.contains(&name));
        let has_default = !required && !matches!(shape, ValueShape::Optional(_));
        let default = defaults.as_ref().and_then(|all| all.get(name)).filter(|_| has_default).cloned();
        FieldShape { name, shape, required, default, property: None }
    };
    names.iter().map(field).collect()
}

pub fn trace_shape<T: DeserializeOwned>() -> ValueShape {
    of_every_variant(|variant| {
        let mut shape = ValueShape::Any;
        // The type may refuse the made-up value, but by then it has said what it wants.
        _ = T::deserialize(Tracer { shape: &mut shape, depth: 0, variant });
        shape
    })
}

fn shape_of<T: DeserializeOwned>(field: &'static str) -> ValueShape {
    of_every_variant(|variant| offer::<T>(&[field], variant).2)
}

/// An enum is a choice only if none of its variants holds anything.
fn of_every_variant(trace: impl Fn(usize) -> ValueShape) -> ValueShape {
    let shape = trace(0);
    let mut inner = &shape;
    while let ValueShape::Optional(next) | ValueShape::List(next) = inner {
        inner = next;
    }
    let variants = if let ValueShape::Choice(variants) = inner { variants.len() } else { 0 };
    if (1..variants).all(|variant| trace(variant) == shape) { shape } else { ValueShape::Any }
}

/// Reads a `T` from made-up values for `fields`. Also returns all its fields' names, and the last offered one's shape.
fn offer<T: DeserializeOwned>(fields: &[&'static str], variant: usize) -> (Result<T, Fault>, Names, ValueShape) {
    let mut offer = Offer { fields: fields.iter(), variant, names: &[], shape: ValueShape::Any };
    (T::deserialize(&mut offer), offer.names, offer.shape)
}

struct Offer<'a> {
    fields: std::slice::Iter<'a, &'static str>,
    variant: usize,
    names: Names,
    shape: ValueShape,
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
        self.fields.next().map(|name| seed.deserialize(StrDeserializer::new(name))).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        seed.deserialize(Tracer { shape: &mut self.shape, depth: 0, variant: self.variant })
    }
}

/// Notes what it is asked for, and makes up a value of that.
struct Tracer<'a> {
    shape: &'a mut ValueShape,
    depth: u8,
    /// Which variant of an enum to make up.
    variant: usize,
}

impl Tracer<'_> {
    fn parts<'de, V: Visitor<'de>>(
        self,
        count: usize,
        visitor: V,
        shape: impl FnOnce(Vec<ValueShape>) -> ValueShape,
    ) -> Result<V::Value, Fault> {
        if self.depth > MAX_DEPTH {
            return Err(Fault::custom("it has no end"));
        }
        let mut shapes = vec![ValueShape::Any; count];
        let result =
            visitor.visit_seq(Parts { shapes: shapes.iter_mut(), depth: self.depth + 1, variant: self.variant });
        *self.shape = shape(shapes);
        result
    }
}

macro_rules! leaves {
    ($($method:ident: $shape:expr, $visit:ident($($made_up:expr)?);)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            *self.shape = $shape;
            visitor.$visit($($made_up)?)
        }
    )*};
}

impl<'de> Deserializer<'de> for Tracer<'_> {
    type Error = Fault;

    forward_to_deserialize_any!(bytes byte_buf unit unit_struct identifier ignored_any);

    leaves! {
        deserialize_any: ValueShape::Any, visit_unit();
        deserialize_bool: ValueShape::Bool, visit_bool(false);
        deserialize_i8: ValueShape::Integer(i8::MIN.into(), i8::MAX.into()), visit_i64(1);
        deserialize_i16: ValueShape::Integer(i16::MIN.into(), i16::MAX.into()), visit_i64(1);
        deserialize_i32: ValueShape::Integer(i32::MIN.into(), i32::MAX.into()), visit_i64(1);
        deserialize_i64: ValueShape::Integer(i64::MIN, i64::MAX), visit_i64(1);
        deserialize_i128: ValueShape::Integer(i64::MIN, i64::MAX), visit_i64(1);
        deserialize_u8: ValueShape::Integer(0, u8::MAX.into()), visit_i64(1);
        deserialize_u16: ValueShape::Integer(0, u16::MAX.into()), visit_i64(1);
        deserialize_u32: ValueShape::Integer(0, u32::MAX.into()), visit_i64(1);
        deserialize_u64: ValueShape::Integer(0, i64::MAX), visit_i64(1);
        deserialize_u128: ValueShape::Integer(0, i64::MAX), visit_i64(1);
        deserialize_f32: ValueShape::F32, visit_f64(1.0);
        deserialize_f64: ValueShape::F64, visit_f64(1.0);
        deserialize_char: ValueShape::String, visit_char('a');
        deserialize_str: ValueShape::String, visit_str("");
        deserialize_string: ValueShape::String, visit_str("");
        deserialize_map: ValueShape::Map, visit_map(MapDeserializer::new(std::iter::empty::<((), ())>()));
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let mut inner = Box::default();
        let tracer = Tracer { shape: &mut inner, depth: self.depth + 1, variant: self.variant };
        let result = if self.depth < OPEN_DEPTH { visitor.visit_some(tracer) } else { visitor.visit_none() };
        *self.shape = ValueShape::Optional(inner);
        result
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Result<V::Value, Fault> {
        if name != SERDE_NAME {
            return visitor.visit_newtype_struct(self);
        }
        *self.shape = ValueShape::Entity;
        visitor.visit_newtype_struct(handle_parts(placeholder_entity(0)))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let count = usize::from(self.depth < OPEN_DEPTH);
        self.parts(count, visitor, |mut shapes| ValueShape::List(Box::new(shapes.pop().unwrap_or_default())))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Fault> {
        self.parts(len, visitor, ValueShape::Tuple)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        len: usize,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.deserialize_tuple(len, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &'static str, names: Names, visitor: V) -> Result<V::Value, Fault> {
        self.parts(names.len(), visitor, |shapes| ValueShape::Struct(names, shapes))
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &'static str, names: Names, visitor: V) -> Result<V::Value, Fault> {
        let name = names.get(self.variant).or(names.first()).filter(|_| self.depth <= MAX_DEPTH);
        let name = name.ok_or_else(|| Fault::custom("it has no value"))?;
        visitor.visit_enum(Variant { name, names, tracer: self })
    }
}

struct Parts<'a> {
    shapes: std::slice::IterMut<'a, ValueShape>,
    depth: u8,
    variant: usize,
}

impl<'de> de::SeqAccess<'de> for Parts<'_> {
    type Error = Fault;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Fault> {
        let (depth, variant) = (self.depth, self.variant);
        self.shapes.next().map(|shape| seed.deserialize(Tracer { shape, depth, variant })).transpose()
    }
}

struct Variant<'a> {
    name: &'static str,
    names: Names,
    tracer: Tracer<'a>,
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
        *self.tracer.shape = ValueShape::Choice(self.names);
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Fault> {
        seed.deserialize(Tracer { shape: &mut ValueShape::Any, depth: self.tracer.depth + 1, variant: 0 })
    }

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Fault> {
        self.tracer.parts(len, visitor, |_| ValueShape::Any)
    }

    fn struct_variant<V: Visitor<'de>>(self, names: Names, visitor: V) -> Result<V::Value, Fault> {
        self.tuple_variant(names.len(), visitor)
    }
}
