//! Learning a type's fields and variants by watching what its `Deserialize` asks for.

use std::fmt::{Debug, Write};

use hashbrown::HashMap;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};

use super::MAX_DEPTH;
use super::read::{Names, requests};
use super::{Outcome, Refusal};

/// Tracing gives up after this many parts of values, which bounds its time for any type.
const MOST_STEPS: usize = 100_000;

#[derive(Default)]
pub struct Trace {
    /// What the type has asked for, in order. Types with the same fields and variants give the same text.
    pub requests: String,
    /// Whether that covers every variant. It does not if the type is recursive, refuses a made-up value, or lets the bytes
    /// say what comes.
    pub is_whole: bool,
    steps: usize,
    /// Where the tracer is within the value: the number of each field or variant on the way.
    path: Vec<usize>,
    /// For the enum at each path: how many of its variants have been traced to their ends.
    variants_done: HashMap<Vec<usize>, usize>,
    /// How many enums of the present sample have variants left.
    unfinished: usize,
}

/// Makes up values until each variant of each enum has been in one, and gives them to `sample`.
pub fn trace<T: DeserializeOwned>(mut sample: impl FnMut(T)) -> Trace {
    let mut trace = Trace::default();
    while !trace.is_whole {
        trace.unfinished = 0;
        let Ok(value) = T::deserialize(&mut trace) else { break };
        sample(value);
        trace.is_whole = trace.unfinished == 0;
    }
    trace
}

impl Trace {
    fn note(&mut self, request: impl Debug) -> &mut Self {
        _ = write!(self.requests, "{request:?} ");
        self
    }

    fn part<T>(&mut self, number: usize, trace: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.steps += 1;
        if self.path.len() == MAX_DEPTH || self.steps > MOST_STEPS {
            return Err(Refusal::new("it has no end"));
        }
        self.path.push(number);
        let value = trace(self)?;
        self.path.pop();
        self.requests.push(';');
        Ok(value)
    }

    fn parts(&mut self, count: usize) -> Parts<'_> {
        Parts { trace: self, numbers: 0..count }
    }

    fn variant<'de, V: Visitor<'de>>(&mut self, names: Names, visitor: V) -> Outcome<V::Value> {
        let done = self.variants_done.get(&self.path).copied().unwrap_or(0);
        let (index, unfinished_before) = (if done < names.len() { done } else { 0 }, self.unfinished);
        self.note(("enum", names.len(), names.get(index)));
        let value = self.part(index, |trace| visitor.visit_enum(Variant { trace, index }))?;
        let done = done + usize::from(self.unfinished == unfinished_before);
        self.variants_done.insert(self.path.clone(), done);
        self.unfinished += usize::from(done < names.len());
        Ok(value)
    }
}

/// Numbers are 1, which suits the types that refuse 0.
macro_rules! scalars {
    ($($($method:ident)|+ => $visit:ident($($sample:expr)?);)*) => {
        requests! {$(
            $($method())|+ => |trace, visitor| {
                trace.note(stringify!($visit));
                visitor.$visit($($sample)?)
            };
        )*}
    };
}

impl<'de> Deserializer<'de> for &mut Trace {
    type Error = Refusal;

    scalars! {
        deserialize_bool => visit_bool(true);
        deserialize_u8 => visit_u8(1);
        deserialize_u16 => visit_u16(1);
        deserialize_u32 => visit_u32(1);
        deserialize_u64 => visit_u64(1);
        deserialize_u128 => visit_u128(1);
        deserialize_i8 => visit_i8(1);
        deserialize_i16 => visit_i16(1);
        deserialize_i32 => visit_i32(1);
        deserialize_i64 => visit_i64(1);
        deserialize_i128 => visit_i128(1);
        deserialize_f32 => visit_f32(1.0);
        deserialize_f64 => visit_f64(1.0);
        deserialize_char => visit_char('a');
        deserialize_str | deserialize_string => visit_str("a");
        deserialize_bytes | deserialize_byte_buf => visit_bytes(b"a");
        deserialize_unit => visit_unit();
    }

    requests! {
        deserialize_any() | deserialize_ignored_any() | deserialize_identifier() => |_, _| Err(Refusal::new("it will not say"));
        deserialize_option() => |trace, visitor| trace.note("option").part(0, |trace| visitor.visit_some(trace));
        deserialize_unit_struct(_: &'static str) => |trace, visitor| trace.deserialize_unit(visitor);
        deserialize_newtype_struct(_: &'static str) => |trace, visitor| {
            trace.part(0, |trace| visitor.visit_newtype_struct(trace))
        };
        deserialize_seq() => |trace, visitor| visitor.visit_seq(trace.note("list").parts(1));
        deserialize_map() => |trace, visitor| visitor.visit_map(trace.note("map").parts(2));
        deserialize_tuple(len: usize) => |trace, visitor| visitor.visit_seq(trace.note(len).parts(len));
        deserialize_tuple_struct(_: &'static str, len: usize) => |trace, visitor| trace.deserialize_tuple(len, visitor);
        deserialize_struct(_: &'static str, names: Names) => |trace, visitor| {
            visitor.visit_seq(trace.note(names).parts(names.len()))
        };
        deserialize_enum(_: &'static str, names: Names) => |trace, visitor| trace.variant(names, visitor);
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

/// The fields of a value, the one item of a list, or the one key and value of a map.
struct Parts<'t> {
    trace: &'t mut Trace,
    numbers: std::ops::Range<usize>,
}

impl<'de> de::SeqAccess<'de> for Parts<'_> {
    type Error = Refusal;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Outcome<Option<S::Value>> {
        self.numbers.next().map(|number| self.trace.part(number, |trace| seed.deserialize(trace))).transpose()
    }
}

impl<'de> de::MapAccess<'de> for Parts<'_> {
    type Error = Refusal;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Outcome<Option<S::Value>> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Outcome<S::Value> {
        self.next_key_seed(seed)?.ok_or_else(|| Refusal::new("it wants a value without a key"))
    }
}

struct Variant<'t> {
    trace: &'t mut Trace,
    index: usize,
}

impl<'de> de::EnumAccess<'de> for Variant<'_> {
    type Error = Refusal;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Outcome<(S::Value, Self)> {
        Ok((seed.deserialize(IntoDeserializer::<Refusal>::into_deserializer(self.index as u32))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_> {
    type Error = Refusal;

    fn unit_variant(self) -> Outcome<()> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Outcome<S::Value> {
        seed.deserialize(self.trace)
    }

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Outcome<V::Value> {
        self.trace.deserialize_tuple(len, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, names: Names, visitor: V) -> Outcome<V::Value> {
        self.trace.deserialize_struct("", names, visitor)
    }
}
