//! From the compact form to a value. It trusts no length.

use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};

use super::MAX_DEPTH;
use super::{Outcome, Refusal};
use crate::wire::{take_number, unzigzag};

/// Takes one value off the front of `bytes`.
#[inline]
pub fn take<T: DeserializeOwned>(bytes: &mut &[u8]) -> Outcome<T> {
    T::deserialize(Reader { rest: bytes, depth: 0 })
}

struct Reader<'r, 'de> {
    rest: &'r mut &'de [u8],
    depth: usize,
}

#[cold]
fn cut_short() -> Refusal {
    Refusal::new("it is cut short")
}

impl<'r, 'de> Reader<'r, 'de> {
    #[inline]
    fn number(&mut self) -> Outcome<u64> {
        take_number(self.rest).ok_or_else(cut_short)
    }

    #[inline]
    fn array<const N: usize>(&mut self) -> Outcome<[u8; N]> {
        let (bytes, rest) = self.rest.split_first_chunk().ok_or_else(cut_short)?;
        *self.rest = rest;
        Ok(*bytes)
    }

    #[inline]
    fn flag(&mut self) -> Outcome<bool> {
        match self.array()? {
            [flag @ (0 | 1)] => Ok(flag == 1),
            _ => Err(Refusal::new("a flag is neither 0 nor 1")),
        }
    }

    /// How many bytes or items follow. Each takes a byte at least.
    #[inline]
    fn len(&mut self) -> Outcome<usize> {
        usize::try_from(self.number()?).ok().filter(|&len| len <= self.rest.len()).ok_or_else(cut_short)
    }

    fn bytes(&mut self) -> Outcome<&'de [u8]> {
        let len = self.len()?;
        self.rest.split_off(..len).ok_or_else(cut_short)
    }

    fn character(&mut self) -> Outcome<char> {
        u32::try_from(self.number()?).ok().and_then(char::from_u32).ok_or_else(|| Refusal::new("it is no character"))
    }

    #[inline]
    fn part(&mut self) -> Outcome<Reader<'_, 'de>> {
        match self.depth {
            MAX_DEPTH => Err(Refusal::new("it nests too deeply")),
            depth => Ok(Reader { rest: self.rest, depth: depth + 1 }),
        }
    }

    #[inline]
    fn fields(self, left: usize) -> Items<'r, 'de> {
        Items { reader: self, left, is_counted: false }
    }

    /// Reads a list or a map, of which `visit` must take every item.
    fn counted<T>(mut self, visit: impl FnOnce(&mut Items<'r, 'de>) -> Outcome<T>) -> Outcome<T> {
        let mut items = Items { left: self.len()?, reader: self, is_counted: true };
        let value = visit(&mut items)?;
        if items.left == 0 { Ok(value) } else { Err(Refusal::new("it has too many items")) }
    }
}

macro_rules! requests {
    ($($($method:ident $parameters:tt)|+ => |$reader:pat_param, $visitor:pat_param| $read:expr;)*) => {
        $($(requests!(@one $method $parameters $reader, $visitor, $read);)+)*
    };
    (@one $method:ident ($($name:tt: $type:ty),*) $reader:pat, $visitor:pat, $read:expr) => {
        #[inline]
        fn $method<V: Visitor<'de>>(self, $($name: $type,)* visitor: V) -> Outcome<V::Value> {
            let ($reader, $visitor) = (self, visitor);
            $read
        }
    };
}
pub(super) use requests;

pub(super) type Names = &'static [&'static str];

impl<'de> Deserializer<'de> for Reader<'_, 'de> {
    type Error = Refusal;

    requests! {
        deserialize_any() | deserialize_ignored_any() | deserialize_identifier() => |_, _| {
            Err(Refusal::new("its type needs a form that describes itself"))
        };
        deserialize_bool() => |mut reader, visitor| visitor.visit_bool(reader.flag()?);
        deserialize_u8() => |mut reader, visitor| visitor.visit_u8(u8::from_le_bytes(reader.array()?));
        deserialize_i8() => |mut reader, visitor| visitor.visit_i8(i8::from_le_bytes(reader.array()?));
        deserialize_u16() => |mut reader, visitor| visitor.visit_u16(narrow(reader.number()?)?);
        deserialize_u32() => |mut reader, visitor| visitor.visit_u32(narrow(reader.number()?)?);
        deserialize_u64() => |mut reader, visitor| visitor.visit_u64(reader.number()?);
        deserialize_i16() => |mut reader, visitor| visitor.visit_i16(narrow(unzigzag(reader.number()?))?);
        deserialize_i32() => |mut reader, visitor| visitor.visit_i32(narrow(unzigzag(reader.number()?))?);
        deserialize_i64() => |mut reader, visitor| visitor.visit_i64(unzigzag(reader.number()?));
        deserialize_u128() => |mut reader, visitor| visitor.visit_u128(u128::from_le_bytes(reader.array()?));
        deserialize_i128() => |mut reader, visitor| visitor.visit_i128(i128::from_le_bytes(reader.array()?));
        deserialize_f32() => |mut reader, visitor| visitor.visit_f32(f32::from_le_bytes(reader.array()?));
        deserialize_f64() => |mut reader, visitor| visitor.visit_f64(f64::from_le_bytes(reader.array()?));
        deserialize_char() => |mut reader, visitor| visitor.visit_char(reader.character()?);
        deserialize_str() | deserialize_string() => |mut reader, visitor| {
            visitor.visit_borrowed_str(str::from_utf8(reader.bytes()?).map_err(Refusal::new)?)
        };
        deserialize_bytes() | deserialize_byte_buf() => |mut reader, visitor| visitor.visit_borrowed_bytes(reader.bytes()?);
        deserialize_option() => |mut reader, visitor| {
            if reader.flag()? { visitor.visit_some(reader.part()?) } else { visitor.visit_none() }
        };
        deserialize_unit() => |_, visitor| visitor.visit_unit();
        deserialize_unit_struct(_: &'static str) => |_, visitor| visitor.visit_unit();
        deserialize_newtype_struct(_: &'static str) => |mut reader, visitor| visitor.visit_newtype_struct(reader.part()?);
        deserialize_seq() => |reader, visitor| reader.counted(|items| visitor.visit_seq(items));
        deserialize_map() => |reader, visitor| reader.counted(|items| visitor.visit_map(items));
        deserialize_tuple(len: usize) => |reader, visitor| visitor.visit_seq(reader.fields(len));
        deserialize_tuple_struct(_: &'static str, len: usize) => |reader, visitor| visitor.visit_seq(reader.fields(len));
        deserialize_struct(_: &'static str, names: Names) => |reader, visitor| visitor.visit_seq(reader.fields(names.len()));
        deserialize_enum(_: &'static str, _: Names) => |reader, visitor| visitor.visit_enum(reader);
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

#[inline]
fn narrow<Wide, Narrow: TryFrom<Wide>>(number: Wide) -> Outcome<Narrow> {
    Narrow::try_from(number).map_err(|_| Refusal::new("a number is out of range"))
}

/// The items of a list, the entries of a map, or the fields of anything else.
struct Items<'r, 'de> {
    reader: Reader<'r, 'de>,
    left: usize,
    /// Whether the message said how many there are. Each must then take a byte, or lists of empty items could multiply.
    is_counted: bool,
}

impl<'de> de::SeqAccess<'de> for Items<'_, 'de> {
    type Error = Refusal;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Outcome<Option<S::Value>> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        let before = self.reader.rest.len();
        self.left = left;
        let value = seed.deserialize(self.reader.part()?)?;
        if self.is_counted && self.reader.rest.len() == before {
            return Err(Refusal::new("an item takes no bytes"));
        }
        Ok(Some(value))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.left)
    }
}

impl<'de> de::MapAccess<'de> for Items<'_, 'de> {
    type Error = Refusal;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Outcome<Option<S::Value>> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Outcome<S::Value> {
        seed.deserialize(self.reader.part()?)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.left)
    }
}

impl<'de> de::EnumAccess<'de> for Reader<'_, 'de> {
    type Error = Refusal;
    type Variant = Self;

    #[inline]
    fn variant_seed<S: DeserializeSeed<'de>>(mut self, seed: S) -> Outcome<(S::Value, Self)> {
        let index: u32 = narrow(self.number()?)?;
        Ok((seed.deserialize(IntoDeserializer::<Refusal>::into_deserializer(index))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Reader<'_, 'de> {
    type Error = Refusal;

    fn unit_variant(self) -> Outcome<()> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(mut self, seed: S) -> Outcome<S::Value> {
        seed.deserialize(self.part()?)
    }

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Outcome<V::Value> {
        visitor.visit_seq(self.fields(len))
    }

    fn struct_variant<V: Visitor<'de>>(self, names: Names, visitor: V) -> Outcome<V::Value> {
        visitor.visit_seq(self.fields(names.len()))
    }
}
