//! From a value to its bytes. A struct is a map by field name, and a variant goes by name.

use serde::{Serialize, ser};
use xxhash_rust::xxh3::xxh3_64;

use super::integer::{write_signed, write_unsigned};
use super::{EXT_32, EXTENSION, Extensions, NIL, Nesting, Reader, Refusal, SOMES, somes_at};
use crate::types::Digest;

pub(super) struct Writer {
    pub out: Vec<u8>,
    pub extensions: Extensions,
    pub is_readable: bool,
    /// A hash of the choices that values have made: each option, variant and skipped field, and whether a list has items.
    pub shape: Digest,
    nesting: Nesting,
}

/// The markers of one kind of value: the one that holds a short length itself, the most that it holds, and those that come
/// before a length of 1, 2 and 4 bytes.
struct Markers(Option<(u8, usize)>, Option<u8>, u8, u8);

const TEXT: Markers = Markers(Some((0xa0, 31)), Some(0xd9), 0xda, 0xdb);
const BYTES: Markers = Markers(None, Some(0xc4), 0xc5, 0xc6);
const ARRAY: Markers = Markers(Some((0x90, 15)), None, 0xdc, 0xdd);
const MAP: Markers = Markers(Some((0x80, 15)), None, 0xde, 0xdf);
const EXT: Markers = Markers(None, Some(0xc7), 0xc8, EXT_32);

impl Writer {
    pub fn new(out: Vec<u8>) -> Self {
        Self {
            out,
            extensions: Extensions::Unused,
            is_readable: false,
            shape: Digest::new(),
            nesting: Nesting::default(),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn choose(&mut self, choice: u64) {
        self.shape = self.shape.with(choice);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put<const N: usize>(&mut self, marker: u8, bytes: [u8; N]) {
        let mut all = [marker; 9];
        all[1..=N].copy_from_slice(&bytes);
        self.out.extend_from_slice(&all[..=N]);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn unsigned(&mut self, value: u64) {
        write_unsigned(value, &mut self.out);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn signed(&mut self, value: i64) {
        write_signed(value, &mut self.out);
    }

    /// A length past 32 bits is cut short, and the value then fails to read back.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn length(&mut self, markers: Markers, len: usize) {
        match markers {
            Markers(Some((marker, most)), ..) if len <= most => self.out.push(marker | len as u8),
            Markers(_, Some(marker), ..) if len < 0x100 => self.put(marker, [len as u8]),
            Markers(.., marker, _) if len < 0x1_0000 => self.put(marker, (len as u16).to_be_bytes()),
            Markers(.., marker) => self.put(marker, (len as u32).to_be_bytes()),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn sized(&mut self, markers: Markers, bytes: &[u8]) {
        self.length(markers, bytes.len());
        self.out.extend_from_slice(bytes);
    }

    /// The name of a field is a constant, so that a short one and its marker take one store.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn field_name(&mut self, name: &'static str) {
        let mut all = [0xa0 | name.len() as u8; 16];
        let Some(room) = all.get_mut(1..=name.len()) else { return self.sized(TEXT, name.as_bytes()) };
        room.copy_from_slice(name.as_bytes());
        self.out.extend_from_slice(&all[..=name.len()]);
    }

    /// Begins the map of one entry that holds a variant with its fields.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn variant(&mut self, index: u32, name: &str) {
        self.choose(index.into());
        self.length(MAP, 1);
        self.sized(TEXT, name.as_bytes());
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn open(&mut self, markers: Markers, len: Option<usize>, levels: usize) -> Result<Compound<'_>, Refusal> {
        self.nesting.open(levels)?;
        let uncounted = match len {
            Some(len) => {
                self.length(markers, len);
                None
            }
            None => Some((markers, self.out.len())),
        };
        Ok(Compound { writer: self, levels, count: 0, uncounted })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn open_collection(&mut self, markers: Markers, len: Option<usize>) -> Result<Compound<'_>, Refusal> {
        self.choose(u64::from(len != Some(0)));
        self.open(markers, len, 1)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn wrapped<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Refusal> {
        self.nesting.wrap()?;
        value.serialize(&mut *self)?;
        self.nesting.wrappers -= 1;
        Ok(())
    }

    /// Keeps a `Some` from looking like its value, which fills the bytes from `start`, if that looks like `None`.
    #[cold]
    fn count_some(&mut self, start: usize) -> Result<(), Refusal> {
        let Some(somes) = somes_at(&self.out[start..]).or((self.out[start] == NIL).then_some(0)) else { return Ok(()) };
        self.out.truncate(start);
        self.out.extend_from_slice(SOMES);
        self.out.push(somes.checked_add(1).ok_or_else(Refusal::too_deep)?);
        self.extensions = Extensions::Used;
        Ok(())
    }

    /// Turns the pair of a type number and bytes, which fills the bytes from `start`, into that extension.
    #[cold]
    fn make_extension(&mut self, start: usize) -> Result<(), Refusal> {
        let pair = self.out.split_off(start);
        let (number, bytes) = Reader::new(&pair).extension_parts()?;
        match bytes.len() {
            len @ (1 | 2 | 4 | 8 | 16) => self.out.push(0xd4 + len.ilog2() as u8),
            len => self.length(EXT, len),
        }
        self.out.push(number.cast_unsigned());
        self.out.extend_from_slice(bytes);
        Ok(())
    }
}

/// An open array or map.
pub(super) struct Compound<'w> {
    writer: &'w mut Writer,
    levels: usize,
    count: usize,
    /// If its length was not known at first: its markers, and where that belongs.
    uncounted: Option<(Markers, usize)>,
}

impl Compound<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn close(self) -> Result<(), Refusal> {
        let Self { writer, levels, count, uncounted } = self;
        writer.nesting.levels -= levels;
        if let Some((markers, start)) = uncounted {
            // It may be a struct, whose flattened field adds entries of other types.
            writer.choose(count as u64);
            let end = writer.out.len();
            writer.length(markers, count);
            let header = writer.out.len() - end;
            writer.out[start..].rotate_right(header);
        }
        Ok(())
    }
}

macro_rules! scalars {
    ($writer:ident; $($method:ident($($name:ident: $type:ty),*) => $write:expr;)*) => {$(
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn $method(self, $($name: $type),*) -> Result<(), Refusal> {
            let $writer = self;
            $write;
            Ok(())
        }
    )*};
}

macro_rules! compounds {
    ($writer:ident; $($method:ident($($name:ident: $type:ty),*) => $open:expr;)*) => {$(
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn $method(self, $($name: $type),*) -> Result<Compound<'w>, Refusal> {
            let $writer = self;
            $open
        }
    )*};
}

impl<'w> ser::Serializer for &'w mut Writer {
    type Ok = ();
    type Error = Refusal;
    type SerializeSeq = Compound<'w>;
    type SerializeTuple = Compound<'w>;
    type SerializeTupleStruct = Compound<'w>;
    type SerializeTupleVariant = Compound<'w>;
    type SerializeMap = Compound<'w>;
    type SerializeStruct = Compound<'w>;
    type SerializeStructVariant = Compound<'w>;

    scalars! { writer;
        serialize_bool(value: bool) => writer.out.push(0xc2 | u8::from(value));
        serialize_i8(value: i8) => writer.signed(value.into());
        serialize_i16(value: i16) => writer.signed(value.into());
        serialize_i32(value: i32) => writer.signed(value.into());
        serialize_i64(value: i64) => writer.signed(value);
        serialize_i128(value: i128) => writer.sized(BYTES, &value.to_be_bytes());
        serialize_u8(value: u8) => writer.unsigned(value.into());
        serialize_u16(value: u16) => writer.unsigned(value.into());
        serialize_u32(value: u32) => writer.unsigned(value.into());
        serialize_u64(value: u64) => writer.unsigned(value);
        serialize_u128(value: u128) => writer.sized(BYTES, &value.to_be_bytes());
        serialize_f32(value: f32) => writer.put(0xca, value.to_be_bytes());
        serialize_f64(value: f64) => writer.put(0xcb, value.to_be_bytes());
        serialize_char(value: char) => writer.sized(TEXT, value.encode_utf8(&mut [0; 4]).as_bytes());
        serialize_str(value: &str) => writer.sized(TEXT, value.as_bytes());
        serialize_bytes(value: &[u8]) => writer.sized(BYTES, value);
        serialize_none() => {
            writer.choose(0);
            writer.out.push(NIL)
        };
        serialize_unit() => writer.out.push(NIL);
        serialize_unit_struct(_name: &'static str) => writer.length(ARRAY, 0);
        serialize_unit_variant(_name: &'static str, index: u32, variant: &'static str) => {
            writer.choose(index.into());
            writer.sized(TEXT, variant.as_bytes())
        };
    }

    compounds! { writer;
        serialize_seq(len: Option<usize>) => writer.open_collection(ARRAY, len);
        serialize_tuple(len: usize) => writer.open(ARRAY, Some(len), 1);
        serialize_tuple_struct(_name: &'static str, len: usize) => writer.open(ARRAY, Some(len), 1);
        serialize_map(len: Option<usize>) => writer.open_collection(MAP, len);
        serialize_struct(_name: &'static str, len: usize) => writer.open(MAP, Some(len), 1);
        serialize_tuple_variant(_name: &'static str, index: u32, variant: &'static str, len: usize) => {
            writer.variant(index, variant);
            writer.open(ARRAY, Some(len), 2)
        };
        serialize_struct_variant(_name: &'static str, index: u32, variant: &'static str, len: usize) => {
            writer.variant(index, variant);
            writer.open(MAP, Some(len), 2)
        };
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<(), Refusal> {
        let start = self.out.len();
        self.choose(1);
        self.wrapped(value)?;
        if self.out.get(start).is_some_and(|&marker| marker == NIL || marker == SOMES[0]) {
            self.count_some(start)
        } else {
            Ok(())
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &'static str, value: &T) -> Result<(), Refusal> {
        let start = self.out.len();
        self.wrapped(value)?;
        if name == EXTENSION { self.make_extension(start) } else { Ok(()) }
    }

    #[inline]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        index: u32,
        variant: &'static str,
        value: &T,
    ) -> Result<(), Refusal> {
        self.nesting.open(1)?;
        self.variant(index, variant);
        value.serialize(&mut *self)?;
        self.nesting.levels -= 1;
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_human_readable(&self) -> bool {
        self.is_readable
    }
}

macro_rules! in_order {
    ($($compound:ident::$method:ident($($key:ident)?);)*) => {$(
        impl ser::$compound for Compound<'_> {
            type Ok = ();
            type Error = Refusal;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? value: &T) -> Result<(), Refusal> {
                $(self.writer.field_name($key);)?
                self.count += 1;
                value.serialize(&mut *self.writer)
            }

            $(
                #[inline]
                fn skip_field(&mut self, $key: &'static str) -> Result<(), Refusal> {
                    self.writer.choose(xxh3_64($key.as_bytes()));
                    Ok(())
                }
            )?

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn end(self) -> Result<(), Refusal> {
                self.close()
            }
        }
    )*};
}
in_order! {
    SerializeSeq::serialize_element();
    SerializeTuple::serialize_element();
    SerializeTupleStruct::serialize_field();
    SerializeTupleVariant::serialize_field();
    SerializeStruct::serialize_field(key);
    SerializeStructVariant::serialize_field(key);
}

impl ser::SerializeMap for Compound<'_> {
    type Ok = ();
    type Error = Refusal;

    #[inline]
    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Refusal> {
        self.count += 1;
        key.serialize(&mut *self.writer)
    }

    #[inline]
    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Refusal> {
        value.serialize(&mut *self.writer)
    }

    #[inline]
    fn end(self) -> Result<(), Refusal> {
        self.close()
    }
}
