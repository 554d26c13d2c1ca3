//! Learning the form of a type by watching what its `Deserialize` asks for.

use serde::de::value::{MapDeserializer, StrDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Error as _, Visitor};
use serde::forward_to_deserialize_any;

use super::from_value::{handle_parts, visit_value};
use super::recipe::Recipe;
use super::{Fault, placeholder_entity};
use crate::base::{Result, SERDE_NAME};

/// Below this depth options and lists are left empty, which ends a recursive type.
const OPEN_DEPTH: u8 = 3;
const MAX_DEPTH: u8 = 12;

/// As the index of a variant, it stands for a name that the enum does not have.
const NO_VARIANT: usize = usize::MAX;

pub(super) type Names = &'static [&'static str];

#[derive(Clone, Debug, Default, PartialEq)]
pub enum ValueShape {
    /// It takes several forms, or will not say.
    #[default]
    Any,
    Bool,
    /// With the least and the greatest that it holds.
    Integer(i64, i64),
    /// The same, for one that an `i64` cannot hold.
    WideInteger(i128, u128),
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

pub fn trace_shape<T: DeserializeOwned>() -> ValueShape {
    of_every_variant(|variant| {
        let mut shape = ValueShape::Any;
        // The type may refuse the made-up value, but by then it has said what it wants.
        _ = T::deserialize(Tracer::new(&mut shape, &Recipe::PLAIN.for_shape(variant)));
        shape
    })
}

/// An enum is a choice only if none of its variants holds anything, and it has no `#[serde(other)]`.
pub(super) fn of_every_variant(trace: impl Fn(usize) -> ValueShape) -> ValueShape {
    let shape = trace(0);
    let variants = shape.most_variants();
    let is_choice = (1..variants).all(|variant| trace(variant) == shape);
    if variants == 0 || is_choice && trace(NO_VARIANT).most_variants() == 0 { shape } else { ValueShape::Any }
}

impl ValueShape {
    /// Of the choices in it, but for those in a struct.
    fn most_variants(&self) -> usize {
        match self {
            Self::Choice(names) => names.len(),
            Self::Optional(inner) | Self::List(inner) => inner.most_variants(),
            Self::Tuple(parts) => parts.iter().map(Self::most_variants).max().unwrap_or(0),
            _ => 0,
        }
    }
}

/// Notes what it is asked for, and makes up a value of that.
pub(super) struct Tracer<'a> {
    shape: &'a mut ValueShape,
    depth: u8,
    recipe: &'a Recipe,
}

impl<'a> Tracer<'a> {
    pub fn new(shape: &'a mut ValueShape, recipe: &'a Recipe) -> Self {
        Self { shape, depth: 0, recipe }
    }

    /// Whether to put a value into an option or a list.
    fn is_open(&self) -> bool {
        self.depth < OPEN_DEPTH && !self.recipe.is_terse
    }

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
        let result = visitor.visit_seq(Parts { shapes: shapes.iter_mut(), depth: self.depth + 1, recipe: self.recipe });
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
        deserialize_bool: ValueShape::Bool, visit_bool(false);
        deserialize_i8: ValueShape::Integer(i8::MIN.into(), i8::MAX.into()), visit_i64(1);
        deserialize_i16: ValueShape::Integer(i16::MIN.into(), i16::MAX.into()), visit_i64(1);
        deserialize_i32: ValueShape::Integer(i32::MIN.into(), i32::MAX.into()), visit_i64(1);
        deserialize_i64: ValueShape::Integer(i64::MIN, i64::MAX), visit_i64(1);
        deserialize_i128: ValueShape::WideInteger(i128::MIN, i128::MAX as u128), visit_i64(1);
        deserialize_u8: ValueShape::Integer(0, u8::MAX.into()), visit_i64(1);
        deserialize_u16: ValueShape::Integer(0, u16::MAX.into()), visit_i64(1);
        deserialize_u32: ValueShape::Integer(0, u32::MAX.into()), visit_i64(1);
        deserialize_u64: ValueShape::WideInteger(0, u64::MAX.into()), visit_i64(1);
        deserialize_u128: ValueShape::WideInteger(0, u128::MAX), visit_i64(1);
        deserialize_f32: ValueShape::F32, visit_f64(1.0);
        deserialize_f64: ValueShape::F64, visit_f64(1.0);
        deserialize_char: ValueShape::String, visit_char('a');
        deserialize_map: ValueShape::Map, visit_map(MapDeserializer::new(std::iter::empty::<((), ())>()));
    }

    fn is_human_readable(&self) -> bool {
        !self.recipe.is_terse
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        *self.shape = ValueShape::Any;
        visit_value(&self.recipe.sample, visitor)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        *self.shape = ValueShape::String;
        visitor.visit_str(self.recipe.sample.as_str().unwrap_or_default())
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let mut inner = Box::default();
        let tracer = Tracer { shape: &mut inner, depth: self.depth + 1, recipe: self.recipe };
        let result = if self.is_open() { visitor.visit_some(tracer) } else { visitor.visit_none() };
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
        let count = usize::from(self.is_open());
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
        let unknown = Some(&"\0").filter(|_| self.recipe.variant == NO_VARIANT);
        let name = names.get(self.recipe.variant).or(unknown).or(names.first()).filter(|_| self.depth <= MAX_DEPTH);
        let name = name.ok_or_else(|| Fault::custom("it has no value"))?;
        visitor.visit_enum(Variant { name, names, tracer: self })
    }
}

struct Parts<'a> {
    shapes: std::slice::IterMut<'a, ValueShape>,
    depth: u8,
    recipe: &'a Recipe,
}

impl<'de> de::SeqAccess<'de> for Parts<'_> {
    type Error = Fault;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Fault> {
        let (depth, recipe) = (self.depth, self.recipe);
        self.shapes.next().map(|shape| seed.deserialize(Tracer { shape, depth, recipe })).transpose()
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
        let recipe = &Recipe { variant: 0, ..self.tracer.recipe.clone() };
        seed.deserialize(Tracer { shape: &mut ValueShape::Any, depth: self.tracer.depth + 1, recipe })
    }

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Fault> {
        self.tracer.parts(len, visitor, |_| ValueShape::Any)
    }

    fn struct_variant<V: Visitor<'de>>(self, names: Names, visitor: V) -> Result<V::Value, Fault> {
        self.tuple_variant(names.len(), visitor)
    }
}
