//! From bytes to a value. It trusts no length, and takes any form that the type accepts, so that old saves fit new types.

use std::any::type_name;

use serde::de::value::{BorrowedStrDeserializer, SeqAccessDeserializer, SeqDeserializer};
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, Error as _, IntoDeserializer, Visitor};

use super::audit::Audit;
use super::integer::narrow_integer;
use super::{EXT_32, EXTENSION, NIL, Nesting, Refusal, SOMES, somes_at, split_readable};

type Result<T> = std::result::Result<T, Refusal>;

pub struct Reader<'de> {
    pub rest: &'de [u8],
    /// Whether a type has let the bytes say what comes, as an `untagged` enum does.
    pub(super) was_asked_for_anything: bool,
    pub(super) audit: Audit,
    is_readable: bool,
    /// How many `Some`s of the extension that comes next have been given out.
    somes_given: u8,
    nesting: Nesting,
}

/// The next value. The marker of an array or a map has not been passed yet.
pub(super) enum Token<'de> {
    Nil,
    Bool(bool),
    U8(u8),
    U16(u16),
    U32(u32),
    U64(u64),
    I8(i8),
    I16(i16),
    I32(i32),
    I64(i64),
    F32(f32),
    F64(f64),
    Text(&'de str),
    Bytes(&'de [u8]),
    Array(u8),
    Map(u8),
    Some,
    Extension(i8, &'de [u8]),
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
    #[cfg_attr(not(debug_assertions), inline(always))]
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
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn value<T: Deserialize<'de>>(&mut self) -> Result<T> {
        let after = if let [EXT_32, ..] = self.rest { self.enter_readable() } else { None };
        self.audit.expect::<T>();
        let value = T::deserialize(&mut *self)?;
        if let Some(after) = after {
            self.leave_readable(after)?;
        }
        Ok(value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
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
        let mut items = Vec::new();
        for _ in 0..self.array_len()? {
            items.push(self.raw_value()?);
        }
        Ok(items)
    }

    /// Passes the start of the array that comes next.
    pub(super) fn array_len(&mut self) -> Result<usize> {
        let marker @ (0x90..=0x9f | 0xdc | 0xdd) = self.peek()? else { return Err(Refusal::new("expected an array")) };
        self.length(marker)
    }

    /// Narrows the bytes to the next value if that is in the form for people, and returns those after it.
    #[cold]
    pub(super) fn enter_readable(&mut self) -> Option<&'de [u8]> {
        let (value, after) = split_readable(self.rest)?;
        (self.rest, self.is_readable) = (value, true);
        Some(after)
    }

    #[cold]
    pub(super) fn leave_readable(&mut self, after: &'de [u8]) -> Result<()> {
        self.is_readable = false;
        match std::mem::replace(&mut self.rest, after) {
            [] => Ok(()),
            _ => Err(Refusal::new("bytes are left after a value")),
        }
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
    pub(super) fn length(&mut self, marker: u8) -> Result<usize> {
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
    pub(super) fn sized(&mut self, marker: u8) -> Result<&'de [u8]> {
        self.length(marker).and_then(|len| self.bytes(len))
    }

    /// Begins the array or the map that has this marker.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn items(&mut self, marker: u8, fields: &'static [&'static str]) -> Result<Items<'_, 'de>> {
        let len = self.length(marker)?;
        self.nesting.open(1)?;
        Ok(Items { reader: self, len, left: len, fields })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn array<V: Visitor<'de>>(&mut self, marker: u8, visitor: V) -> Result<V::Value> {
        let mut items = self.items(marker, &[])?;
        let value = visitor.visit_seq(&mut items);
        items.close(value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn map<V: Visitor<'de>>(&mut self, marker: u8, fields: &'static [&'static str], visitor: V) -> Result<V::Value> {
        let mut items = self.items(marker, fields)?;
        let value = visitor.visit_map(&mut items);
        items.close(value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn some<V: Visitor<'de>>(&mut self, visitor: V) -> Result<V::Value> {
        self.nesting.wrap()?;
        let value = visitor.visit_some(&mut *self);
        self.nesting.wrappers -= 1;
        value
    }

    /// The commonest integers, where the caller's own code can take them. All else goes the long way.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn integer<V: Visitor<'de>>(&mut self, visitor: V) -> Result<V::Value> {
        match self.narrow_integer_for(type_name::<V>()) {
            Some(value) => visitor.visit_i64(value),
            None => self.any(visitor),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn narrow_integer_for(&mut self, visitor: &str) -> Option<i64> {
        // Only serde's own visitors are sure to take a number of any width.
        if visitor.starts_with("serde_core::de::impls::") { self.narrow_integer() } else { None }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn narrow_integer(&mut self) -> Option<i64> {
        let (value, len) = narrow_integer(*self.rest.first_chunk()?)?;
        self.skip(len);
        Some(value)
    }

    #[inline(never)]
    fn any<V: Visitor<'de>>(&mut self, visitor: V) -> Result<V::Value> {
        match self.token()? {
            Token::Nil => visitor.visit_unit(),
            Token::Bool(value) => visitor.visit_bool(value),
            Token::U8(value) => visitor.visit_u8(value),
            Token::U16(value) => visitor.visit_u16(value),
            Token::U32(value) => visitor.visit_u32(value),
            Token::U64(value) => visitor.visit_u64(value),
            Token::I8(value) => visitor.visit_i8(value),
            Token::I16(value) => visitor.visit_i16(value),
            Token::I32(value) => visitor.visit_i32(value),
            Token::I64(value) => visitor.visit_i64(value),
            Token::F32(value) => visitor.visit_f32(value),
            Token::F64(value) => visitor.visit_f64(value),
            Token::Text(text) => visitor.visit_borrowed_str(text),
            Token::Bytes(bytes) => visitor.visit_borrowed_bytes(bytes),
            Token::Array(marker) => self.array(marker, visitor),
            Token::Map(marker) => self.map(marker, &[], visitor),
            Token::Some => self.some(visitor),
            Token::Extension(number, bytes) => {
                visitor.visit_newtype_struct(SeqAccessDeserializer::new(Extension(Some(number), Some(bytes))))
            }
        }
    }

    /// The part of `any` that is the same for every visitor, so that a debug build compiles it once.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn token(&mut self) -> Result<Token<'de>> {
        Ok(match self.peek()? {
            marker @ ..=0x7f => Token::U8(self.only_marker(marker)),
            marker @ 0xe0.. => Token::I8(self.only_marker(marker).cast_signed()),
            marker @ (0xc2 | 0xc3) => Token::Bool(self.only_marker(marker) == 0xc3),
            NIL => {
                self.only_marker(NIL);
                Token::Nil
            }
            0xca => Token::F32(f32::from_be_bytes(self.after_marker()?)),
            0xcb => Token::F64(f64::from_be_bytes(self.after_marker()?)),
            0xcc => Token::U8(u8::from_be_bytes(self.after_marker()?)),
            0xcd => Token::U16(u16::from_be_bytes(self.after_marker()?)),
            0xce => Token::U32(u32::from_be_bytes(self.after_marker()?)),
            0xcf => Token::U64(u64::from_be_bytes(self.after_marker()?)),
            0xd0 => Token::I8(i8::from_be_bytes(self.after_marker()?)),
            0xd1 => Token::I16(i16::from_be_bytes(self.after_marker()?)),
            0xd2 => Token::I32(i32::from_be_bytes(self.after_marker()?)),
            0xd3 => Token::I64(i64::from_be_bytes(self.after_marker()?)),
            marker @ (0xa0..=0xbf | 0xd9..=0xdb) => {
                let bytes = self.sized(marker)?;
                if let Ok(text) = str::from_utf8(bytes) { Token::Text(text) } else { Token::Bytes(bytes) }
            }
            marker @ 0xc4..=0xc6 => Token::Bytes(self.sized(marker)?),
            marker @ (0x90..=0x9f | 0xdc | 0xdd) => Token::Array(marker),
            marker @ (0x80..=0x8f | 0xde | 0xdf) => Token::Map(marker),
            marker @ (0xc7..=0xc9 | 0xd4..=0xd8) => match somes_at(self.rest) {
                Some(somes) if self.has_some_left(somes) => Token::Some,
                Some(_) => Token::Nil,
                None => {
                    let len = self.length(marker)?;
                    Token::Extension(self.bytes(1)?[0].cast_signed(), self.bytes(len)?)
                }
            },
            0xc1 => return Err(Refusal::new("0xc1 begins no value")),
        })
    }

    /// Gives out one more of the `Some`s of the extension that comes next, or else passes it.
    fn has_some_left(&mut self, somes: u8) -> bool {
        let has_one = self.somes_given < somes;
        self.somes_given = if has_one { self.somes_given + 1 } else { 0 };
        self.skip(if has_one { 0 } else { SOMES.len() + 1 });
        has_one
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn sequence<V: Visitor<'de>>(&mut self, visitor: V) -> Result<V::Value> {
        match self.peek()? {
            marker @ (0x90..=0x9f | 0xdc | 0xdd) => self.array(marker, visitor),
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
        visitor.visit_seq(&mut Items { reader: self, len: 1, left: 1, fields: &[] })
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
        if is_some { self.some(visitor) } else { visitor.visit_none() }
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
        self.nesting.wrap()?;
        let value = match self.audit.looks_into::<V>() {
            true => self.give_as_only_item(visitor),
            false => visitor.visit_newtype_struct(&mut *self),
        };
        self.nesting.wrappers -= 1;
        value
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
            marker @ (0x80..=0x8f | 0xde | 0xdf) => self.map(marker, fields, visitor),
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
    len: usize,
    left: usize,
    /// Of a struct: the names that are likely to come next. Finding one there is quicker than checking that it is UTF-8.
    fields: &'static [&'static str],
}

impl Items<'_, '_> {
    /// The visitor that made `value` must have taken every item.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn close<T>(self, value: Result<T>) -> Result<T> {
        self.reader.nesting.levels -= 1;
        match value {
            Ok(_) if self.left > 0 => Err(too_many_items(self.len, self.left)),
            // Taken apart, a small value stays in registers. Moved whole, it is stored in pieces and read back at once, which stalls.
            Ok(value) => Ok(value),
            Err(refusal) => Err(refusal),
        }
    }

    /// Each takes a byte at least, so a false length makes nobody allocate.
    fn likely_left(&self) -> Option<usize> {
        Some(self.left.min(self.reader.rest.len()))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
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
