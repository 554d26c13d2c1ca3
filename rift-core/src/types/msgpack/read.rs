//! From bytes to a value. It trusts no length, and takes any form that the type accepts, so that old saves fit new types.

use std::any::type_name;

use serde::de::value::{BorrowedStrDeserializer, SeqAccessDeserializer, SeqDeserializer};
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, Error as _, IntoDeserializer, Visitor};

use super::audit::Audit;
use super::integer::narrow_integer;
use super::{EXT_32, EXTENSION, NIL, Nesting, Refusal, SOMES, somes_at, split_readable};

type Result<T> = std::result::Result<T, Refusal>;

pub(in crate::types) struct Reader<'de> {
    pub rest: &'de [u8],
    /// Whether a type has let the bytes say what comes, as an `untagged` enum does.
    pub(super) was_asked_for_anything: bool,
    pub(super) audit: Audit,
    is_readable: bool,
    /// How many `Some`s of the extension that comes next have been given out.
    somes_given: u8,
    nesting: Nesting,
}

#[cold]
fn cut_short() -> Refusal {
    Refusal::new("a value is cut short")
}

#[cold]
fn too_many_items(len: usize, left: usize) -> Refusal {
    Refusal::invalid_length(len, &&*format!("{} items", len - left))
}

impl<'de> Reader<'de> {
    #[inline(always)]
    pub fn new(bytes: &'de [u8]) -> Self {
        Self {
            rest: bytes,
            was_asked_for_anything: false,
            audit: Audit::default(),
            is_readable: false,
            somes_given: 0,
            nesting: Nesting::default(),
        }
    }

    /// The next whole value.
    #[inline(always)]
    pub fn value<T: Deserialize<'de>>(&mut self) -> Result<T> {
        let after = if self.rest.first() == Some(&EXT_32) { self.enter_readable() } else { None };
        self.audit.expect::<T>();
        let value = T::deserialize(&mut *self)?;
        if let Some(after) = after {
            if !std::mem::replace(&mut self.rest, after).is_empty() {
                return Err(Refusal::new("bytes are left after a value"));
            }
            self.is_readable = false;
        }
        Ok(value)
    }

    #[inline(always)]
    fn part<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        self.audit.expect::<S::Value>();
        seed.deserialize(self)
    }

    /// Passes the next value, and returns its bytes.
    pub fn raw_value(&mut self) -> Result<&'de [u8]> {
        let before = self.rest;
        self.value::<de::IgnoredAny>()?;
        Ok(&before[..before.len() - self.rest.len()])
    }

    /// Passes the array that comes next, and returns the bytes of each item.
    pub(super) fn raw_items(&mut self) -> Result<Vec<&'de [u8]>> {
        let marker @ (0x90..=0x9f | 0xdc | 0xdd) = self.peek()? else { return Err(Refusal::new("expected an array")) };
        let mut items = Vec::new();
        for _ in 0..self.length(marker)? {
            items.push(self.raw_value()?);
        }
        Ok(items)
    }

    /// Narrows the bytes to the next value if that is in the form for people, and returns those after it.
    #[cold]
    fn enter_readable(&mut self) -> Option<&'de [u8]> {
        let (value, after) = split_readable(self.rest)?;
        (self.rest, self.is_readable) = (value, true);
        Some(after)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn peek(&self) -> Result<u8> {
        if let [marker, ..] = self.rest { Ok(*marker) } else { Err(cut_short()) }
    }

    #[inline(always)]
    fn skip(&mut self, len: usize) {
        self.rest = &self.rest[len..];
    }

    /// Passes a value that is nothing but the marker that `peek` has seen, and gives that back.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn only_marker(&mut self, marker: u8) -> u8 {
        if let [_, rest @ ..] = self.rest {
            self.rest = rest;
        }
        marker
    }

    /// The bytes that follow the marker.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn after_marker<const N: usize>(&mut self) -> Result<[u8; N]> {
        let [_, after @ ..] = self.rest else { return Err(cut_short()) };
        let Some((bytes, rest)) = after.split_first_chunk() else { return Err(cut_short()) };
        self.rest = rest;
        Ok(*bytes)
    }

    /// The length of the text, bytes, array, map or extension that begins with this marker.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn length(&mut self, marker: u8) -> Result<usize> {
        Ok(match marker {
            0x80..=0x9f => self.after_marker::<0>().map(|_| marker & 0x0f)?.into(),
            0xa0..=0xbf => self.after_marker::<0>().map(|_| marker & 0x1f)?.into(),
            0xd4..=0xd8 => self.after_marker::<0>().map(|_| 1 << (marker - 0xd4))?,
            0xc4 | 0xc7 | 0xd9 => u8::from_be_bytes(self.after_marker()?).into(),
            0xc5 | 0xc8 | 0xda | 0xdc | 0xde => u16::from_be_bytes(self.after_marker()?).into(),
            _ => u32::from_be_bytes(self.after_marker()?) as usize,
        })
    }

    #[inline]
    fn bytes(&mut self, len: usize) -> Result<&'de [u8]> {
        self.rest.split_off(..len).ok_or_else(cut_short)
    }

    #[inline]
    fn sized(&mut self, marker: u8) -> Result<&'de [u8]> {
        self.length(marker).and_then(|len| self.bytes(len))
    }

    /// Reads an array or a map, of which `visit` must take every item.
    #[inline(always)]
    fn items<T>(
        &mut self,
        marker: u8,
        fields: &'static [&'static str],
        visit: impl FnOnce(&mut Items<'_, 'de>) -> Result<T>,
    ) -> Result<T> {
        let len = self.length(marker)?;
        self.nesting.open(1)?;
        let mut items = Items { reader: self, left: len, fields };
        let value = visit(&mut items)?;
        if items.left > 0 {
            return Err(too_many_items(len, items.left));
        }
        self.nesting.levels -= 1;
        Ok(value)
    }

    #[inline(always)]
    fn wrapped<T>(&mut self, visit: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.nesting.wrap()?;
        let value = visit(self)?;
        self.nesting.wrappers -= 1;
        Ok(value)
    }

    /// The commonest integers, where the caller's own code can take them. All else goes the long way.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn integer<V: Visitor<'de>>(&mut self, visitor: V) -> Result<V::Value> {
        // Only serde's own visitors are sure to take a number of any width.
        if type_name::<V>().starts_with("serde_core::de::impls::")
            && let Some((value, len)) = self.rest.first_chunk().and_then(|&bytes| narrow_integer(bytes))
        {
            self.skip(len);
            return visitor.visit_i64(value);
        }
        self.any(visitor)
    }

    #[inline(never)]
    fn any<V: Visitor<'de>>(&mut self, visitor: V) -> Result<V::Value> {
        match self.peek()? {
            marker @ ..=0x7f => visitor.visit_u8(self.only_marker(marker)),
            marker @ 0xe0.. => visitor.visit_i8(self.only_marker(marker).cast_signed()),
            marker @ (0xc2 | 0xc3) => visitor.visit_bool(self.only_marker(marker) == 0xc3),
            NIL => {
                self.only_marker(NIL);
                visitor.visit_unit()
            }
            0xca => visitor.visit_f32(f32::from_be_bytes(self.after_marker()?)),
            0xcb => visitor.visit_f64(f64::from_be_bytes(self.after_marker()?)),
            0xcc => visitor.visit_u8(u8::from_be_bytes(self.after_marker()?)),
            0xcd => visitor.visit_u16(u16::from_be_bytes(self.after_marker()?)),
            0xce => visitor.visit_u32(u32::from_be_bytes(self.after_marker()?)),
            0xcf => visitor.visit_u64(u64::from_be_bytes(self.after_marker()?)),
            0xd0 => visitor.visit_i8(i8::from_be_bytes(self.after_marker()?)),
            0xd1 => visitor.visit_i16(i16::from_be_bytes(self.after_marker()?)),
            0xd2 => visitor.visit_i32(i32::from_be_bytes(self.after_marker()?)),
            0xd3 => visitor.visit_i64(i64::from_be_bytes(self.after_marker()?)),
            marker @ (0xa0..=0xbf | 0xd9..=0xdb) => {
                let bytes = self.sized(marker)?;
                match str::from_utf8(bytes) {
                    Ok(text) => visitor.visit_borrowed_str(text),
                    Err(_) => visitor.visit_borrowed_bytes(bytes),
                }
            }
            marker @ 0xc4..=0xc6 => visitor.visit_borrowed_bytes(self.sized(marker)?),
            marker @ (0x80..=0x9f | 0xdc..=0xdf) => self.items(marker, &[], |items| match marker {
                0x90..=0x9f | 0xdc | 0xdd => visitor.visit_seq(items),
                _ => visitor.visit_map(items),
            }),
            marker @ (0xc7..=0xc9 | 0xd4..=0xd8) => match somes_at(self.rest) {
                Some(somes) if self.has_some_left(somes) => self.wrapped(|reader| visitor.visit_some(reader)),
                Some(_) => visitor.visit_unit(),
                None => {
                    let len = self.length(marker)?;
                    let (number, bytes) = (self.bytes(1)?[0].cast_signed(), self.bytes(len)?);
                    visitor.visit_newtype_struct(SeqAccessDeserializer::new(Extension(Some(number), Some(bytes))))
                }
            },
            0xc1 => Err(Refusal::new("0xc1 begins no value")),
        }
    }

    /// Gives out one more of the `Some`s of the extension that comes next, or else passes it.
    fn has_some_left(&mut self, somes: u8) -> bool {
        let has_one = self.somes_given < somes;
        self.somes_given = if has_one { self.somes_given + 1 } else { 0 };
        self.skip(if has_one { 0 } else { SOMES.len() + 1 });
        has_one
    }

    #[inline(always)]
    fn sequence<V: Visitor<'de>>(&mut self, visitor: V) -> Result<V::Value> {
        match self.peek()? {
            marker @ (0x90..=0x9f | 0xdc | 0xdd) => self.items(marker, &[], |items| visitor.visit_seq(items)),
            _ => self.odd_sequence(visitor),
        }
    }

    #[cold]
    fn odd_sequence<V: Visitor<'de>>(&mut self, visitor: V) -> Result<V::Value> {
        match self.peek()? {
            marker @ 0xc4..=0xc6 => visitor.visit_seq(SeqDeserializer::new(self.sized(marker)?.iter().copied())),
            _ => self.any(visitor),
        }
    }

    #[cold]
    fn give_as_only_item<V: Visitor<'de>>(&mut self, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(&mut Items { reader: self, left: 1, fields: &[] })
    }

    /// A number of 128 bits is 16 bytes. A narrower one is left for `any`.
    fn wide(&mut self) -> Option<[u8; 16]> {
        let (bytes, rest) = self.rest.strip_prefix(&[0xc4, 16])?.split_first_chunk()?;
        self.rest = rest;
        Some(*bytes)
    }
}

macro_rules! forward {
    ($to:ident: $($method:ident($($unused:ty),*))*) => {$(
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn $method<V: Visitor<'de>>(self, $(_: $unused,)* visitor: V) -> Result<V::Value> {
            self.audit.meet::<V, V::Value>();
            self.$to(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for &mut Reader<'de> {
    type Error = Refusal;

    forward!(integer: deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64());
    forward!(integer: deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64());
    forward!(sequence: deserialize_seq() deserialize_tuple(usize) deserialize_tuple_struct(&'static str, usize));
    forward!(any: deserialize_bool() deserialize_f64() deserialize_char() deserialize_str() deserialize_string());
    forward!(any: deserialize_bytes() deserialize_byte_buf() deserialize_unit() deserialize_identifier());
    forward!(any: deserialize_map());

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.was_asked_for_anything = true;
        self.audit.fail();
        self.any(visitor)
    }

    /// A field that is written and then passed over comes back equal only by chance.
    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.audit.fail();
        self.any(visitor)
    }

    #[inline]
    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.audit.meet::<V, V::Value>();
        match self.peek()? {
            0xca => visitor.visit_f32(f32::from_be_bytes(self.after_marker()?)),
            _ => self.any(visitor),
        }
    }

    fn deserialize_i128<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.audit.meet::<V, V::Value>();
        match self.wide() {
            Some(bytes) => visitor.visit_i128(i128::from_be_bytes(bytes)),
            None => self.any(visitor),
        }
    }

    fn deserialize_u128<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.audit.meet::<V, V::Value>();
        match self.wide() {
            Some(bytes) => visitor.visit_u128(u128::from_be_bytes(bytes)),
            None => self.any(visitor),
        }
    }

    #[inline]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.audit.meet::<V, V::Value>();
        let is_some = match self.peek()? {
            NIL => self.after_marker::<0>().map(|_| false)?,
            marker if marker == SOMES[0] => somes_at(self.rest).is_none_or(|somes| self.has_some_left(somes)),
            _ => true,
        };
        if is_some { self.wrapped(|reader| visitor.visit_some(reader)) } else { visitor.visit_none() }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value> {
        self.audit.meet::<V, V::Value>();
        match self.peek()? {
            0x90 => self.after_marker::<0>().and_then(|_| visitor.visit_unit()),
            _ => self.any(visitor),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Result<V::Value> {
        self.audit.meet::<V, V::Value>();
        if name == EXTENSION {
            return self.any(visitor);
        }
        self.wrapped(|reader| match reader.audit.looks_into::<V>() {
            true => reader.give_as_only_item(visitor),
            false => visitor.visit_newtype_struct(reader),
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        self.audit.meet::<V, V::Value>();
        match self.peek()? {
            marker @ (0x80..=0x8f | 0xde | 0xdf) => self.items(marker, fields, |items| visitor.visit_map(items)),
            _ => self.odd_sequence(visitor),
        }
    }

    #[inline]
    fn deserialize_enum<V: Visitor<'de>>(self, _: &'static str, _: &[&'static str], visitor: V) -> Result<V::Value> {
        self.audit.meet::<V, V::Value>();
        let marker @ (0x80..=0x8f | 0xde | 0xdf) = self.peek()? else {
            return visitor.visit_enum(Variant { reader: self, has_fields: false });
        };
        match self.length(marker)? {
            1 => self.nesting.open(1)?,
            len => return Err(Refusal::invalid_length(len, &"one variant")),
        }
        let value = visitor.visit_enum(Variant { reader: self, has_fields: true })?;
        self.nesting.levels -= 1;
        Ok(value)
    }

    #[inline(always)]
    fn is_human_readable(&self) -> bool {
        self.is_readable
    }
}

/// The items of an array, or the entries of a map.
struct Items<'r, 'de> {
    reader: &'r mut Reader<'de>,
    left: usize,
    /// Of a struct: the names that are likely to come next. Finding one there is quicker than checking that it is UTF-8.
    fields: &'static [&'static str],
}

impl Items<'_, '_> {
    /// Each takes a byte at least, so a false length makes nobody allocate.
    fn likely_left(&self) -> Option<usize> {
        Some(self.left.min(self.reader.rest.len()))
    }

    #[inline(always)]
    fn expected_name(&mut self) -> Option<&'static str> {
        let ([name, later @ ..], [marker, rest @ ..]) = (self.fields, self.reader.rest) else { return None };
        let (found, rest) = rest.split_at_checked(name.len())?;
        let is_there =
            name.len() < 32 && *marker == 0xa0 | name.len() as u8 && name.bytes().zip(found).all(|(a, &b)| a == b);
        is_there.then(|| {
            (self.fields, self.reader.rest) = (later, rest);
            *name
        })
    }
}

impl<'de> de::SeqAccess<'de> for Items<'_, 'de> {
    type Error = Refusal;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        self.reader.part(seed).map(Some)
    }

    fn size_hint(&self) -> Option<usize> {
        self.likely_left()
    }
}

impl<'de> de::MapAccess<'de> for Items<'_, 'de> {
    type Error = Refusal;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        match self.expected_name() {
            Some(name) => seed.deserialize(BorrowedStrDeserializer::new(name)).map(Some),
            None => self.reader.part(seed).map(Some),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        self.reader.part(seed)
    }

    fn size_hint(&self) -> Option<usize> {
        self.likely_left()
    }
}

struct Variant<'r, 'de> {
    reader: &'r mut Reader<'de>,
    has_fields: bool,
}

impl<'r, 'de> Variant<'r, 'de> {
    #[inline]
    fn fields(self) -> Result<&'r mut Reader<'de>> {
        let missing = || Refusal::invalid_type(de::Unexpected::UnitVariant, &"a variant with fields");
        self.has_fields.then_some(self.reader).ok_or_else(missing)
    }
}

impl<'de> de::EnumAccess<'de> for Variant<'_, 'de> {
    type Error = Refusal;
    type Variant = Self;

    #[inline]
    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self)> {
        Ok((self.reader.part(seed)?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_, 'de> {
    type Error = Refusal;

    #[inline]
    fn unit_variant(self) -> Result<()> {
        if self.has_fields { <()>::deserialize(self.reader) } else { Ok(()) }
    }

    #[inline]
    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        self.fields()?.part(seed)
    }

    #[inline]
    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.fields()?.sequence(visitor)
    }

    #[inline]
    fn struct_variant<V: Visitor<'de>>(self, fields: &'static [&'static str], visitor: V) -> Result<V::Value> {
        self.fields()?.deserialize_struct("", fields, visitor)
    }
}

/// An extension of the user's: its type number, and then its bytes.
struct Extension<'de>(Option<i8>, Option<&'de [u8]>);

impl<'de> de::SeqAccess<'de> for Extension<'de> {
    type Error = Refusal;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        match self.0.take() {
            Some(number) => seed.deserialize(number.into_deserializer()).map(Some),
            None => self
                .1
                .take()
                .map(|bytes| seed.deserialize(de::value::BorrowedBytesDeserializer::new(bytes)))
                .transpose(),
        }
    }
}
