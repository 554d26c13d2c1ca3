//! From a value to its compact form. It refuses what the reader could not follow.

use serde::Serialize;
use serde::ser::{self, Serializer};

use super::MAX_DEPTH;
use super::{Outcome, Refusal};
use crate::wire::{put_number, zigzag};

#[inline]
pub fn append<T: Serialize>(value: &T, out: &mut Vec<u8>) -> Outcome<()> {
    value.serialize(Writer { out, depth: 0 })
}

struct Writer<'o> {
    out: &'o mut Vec<u8>,
    depth: usize,
}

impl Writer<'_> {
    #[inline]
    fn number(self, number: u64) -> Self {
        put_number(self.out, number);
        self
    }

    #[inline]
    fn bytes(self, bytes: &[u8]) -> Outcome<()> {
        self.out.extend_from_slice(bytes);
        Ok(())
    }

    #[inline]
    fn part<T: Serialize + ?Sized>(&mut self, value: &T) -> Outcome<()> {
        if self.depth == MAX_DEPTH {
            return Err(Refusal::new("it nests too deeply"));
        }
        value.serialize(Writer { out: self.out, depth: self.depth + 1 })
    }

    /// An item of a list or a key of a map. Each takes a byte at least, so that a short message cannot hold a long list.
    #[inline]
    fn item<T: Serialize + ?Sized>(&mut self, value: &T) -> Outcome<()> {
        let start = self.out.len();
        self.part(value)?;
        if self.out.len() > start { Ok(()) } else { Err(Refusal::new("an item takes no bytes")) }
    }

    #[inline]
    fn counted(self, len: Option<usize>) -> Outcome<Self> {
        Ok(self.number(len.ok_or_else(|| Refusal::new("its length is unknown"))? as u64))
    }
}

macro_rules! scalars {
    ($($method:ident($value:ident: $type:ty) => |$writer:ident| $write:expr;)*) => {$(
        #[inline]
        fn $method(self, $value: $type) -> Outcome<()> {
            let $writer = self;
            $write
        }
    )*};
}

impl Serializer for Writer<'_> {
    type Ok = ();
    type Error = Refusal;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    scalars! {
        serialize_bool(value: bool) => |writer| writer.bytes(&[value.into()]);
        serialize_u8(value: u8) => |writer| writer.bytes(&[value]);
        serialize_u16(value: u16) => |writer| writer.serialize_u64(value.into());
        serialize_u32(value: u32) => |writer| writer.serialize_u64(value.into());
        serialize_u64(value: u64) => |writer| writer.number(value).serialize_unit();
        serialize_u128(value: u128) => |writer| writer.bytes(&value.to_le_bytes());
        serialize_i8(value: i8) => |writer| writer.bytes(&value.to_le_bytes());
        serialize_i16(value: i16) => |writer| writer.serialize_i64(value.into());
        serialize_i32(value: i32) => |writer| writer.serialize_i64(value.into());
        serialize_i64(value: i64) => |writer| writer.serialize_u64(zigzag(value));
        serialize_i128(value: i128) => |writer| writer.bytes(&value.to_le_bytes());
        serialize_f32(value: f32) => |writer| writer.bytes(&value.to_le_bytes());
        serialize_f64(value: f64) => |writer| writer.bytes(&value.to_le_bytes());
        serialize_char(value: char) => |writer| writer.serialize_u64(value.into());
        serialize_str(value: &str) => |writer| writer.serialize_bytes(value.as_bytes());
        serialize_bytes(value: &[u8]) => |writer| writer.number(value.len() as u64).bytes(value);
        serialize_unit_struct(_name: &'static str) => |writer| writer.serialize_unit();
    }

    #[inline]
    fn serialize_unit(self) -> Outcome<()> {
        Ok(())
    }

    #[inline]
    fn serialize_none(self) -> Outcome<()> {
        self.bytes(&[0])
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Outcome<()> {
        self.number(1).part(value)
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(mut self, _: &'static str, value: &T) -> Outcome<()> {
        self.part(value)
    }

    #[inline]
    fn serialize_unit_variant(self, _: &'static str, index: u32, _: &'static str) -> Outcome<()> {
        self.serialize_u32(index)
    }

    #[inline]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        index: u32,
        _: &'static str,
        value: &T,
    ) -> Outcome<()> {
        self.number(index.into()).part(value)
    }

    #[inline]
    fn serialize_tuple_variant(self, _: &'static str, index: u32, _: &'static str, _: usize) -> Outcome<Self> {
        Ok(self.number(index.into()))
    }

    #[inline]
    fn serialize_struct_variant(self, _: &'static str, index: u32, _: &'static str, _: usize) -> Outcome<Self> {
        Ok(self.number(index.into()))
    }

    #[inline]
    fn serialize_seq(self, len: Option<usize>) -> Outcome<Self> {
        self.counted(len)
    }

    #[inline]
    fn serialize_map(self, len: Option<usize>) -> Outcome<Self> {
        self.counted(len)
    }

    #[inline]
    fn serialize_tuple(self, _: usize) -> Outcome<Self> {
        Ok(self)
    }

    #[inline]
    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Outcome<Self> {
        Ok(self)
    }

    #[inline]
    fn serialize_struct(self, _: &'static str, _: usize) -> Outcome<Self> {
        Ok(self)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

macro_rules! compounds {
    ($($compound:ident { $($method:ident($($name:ty)?) => $write:ident),* $(; $skip:ident)? })*) => {$(
        impl ser::$compound for Writer<'_> {
            type Ok = ();
            type Error = Refusal;

            $(#[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, $(_: $name,)? value: &T) -> Outcome<()> {
                self.$write(value)
            })*

            $(fn $skip(&mut self, _: &'static str) -> Outcome<()> {
                Err(Refusal::new("a field is left out"))
            })?

            #[inline]
            fn end(self) -> Outcome<()> {
                Ok(())
            }
        }
    )*};
}

compounds! {
    SerializeSeq { serialize_element() => item }
    SerializeMap { serialize_key() => item, serialize_value() => part }
    SerializeTuple { serialize_element() => part }
    SerializeTupleStruct { serialize_field() => part }
    SerializeTupleVariant { serialize_field() => part }
    SerializeStruct { serialize_field(&'static str) => part; skip_field }
    SerializeStructVariant { serialize_field(&'static str) => part; skip_field }
}
