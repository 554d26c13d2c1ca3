//! Hashing and comparing values by what serde shows of them, without writing any bytes.
//!
//! For a type of fixed shape all of this inlines to a few instructions for each field.

use std::mem::discriminant;

use serde::{Serialize, ser};
use xxhash_rust::xxh3::xxh3_64;

use super::refusal::{MAX_DEPTH, Refusal};
use crate::base::Result;

/// The name by which serde shows the zones' wrapper `Unhashed`, whose contents a digest passes over.
const UNHASHED: &str = "rift.unhashed";

/// A 64-bit hash of a series of words, the same on every machine. It is not for secrets.
#[derive(Clone, Copy)]
pub struct Digest(u64);

impl Digest {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn new() -> Self {
        Self(0x243F_6A88_85A3_08D3)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub const fn with(self, word: u64) -> Self {
        Self::of_product(self.0 ^ word, 0x9E37_79B9_7F4A_7C15)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    const fn of_product(a: u64, b: u64) -> Self {
        let product = a as u128 * b as u128;
        Self(product as u64 ^ (product >> 64) as u64)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn finish(self) -> u64 {
        self.0
    }

    /// The hash, mixed once more so that it can be one of the terms of a sum.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn term(self) -> u64 {
        self.with(0x1319_8A2E_0370_7344).0
    }
}

/// The hash of a value. The entries of a map or a hash set count in any order.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn digest_of<T: Serialize + ?Sized>(value: &T) -> Result<u64, String> {
    match walk(value, InPairs::NEW_ENTRY, 0) {
        Ok(words) => Ok(Digest::from(words).finish()),
        Err(refusal) => Err(refusal.into()),
    }
}

/// Whether serde shows the same of both values, to the last bit of a float.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn saves_alike<T: Serialize>(a: &T, b: &T) -> bool {
    let start = Transcript { words: [0; _], len: 0, rest: Digest::new() };
    let (Ok(a), Ok(b)) = (walk(a, start, 0), walk(b, start, 0)) else { return false };
    a.is_like(&b)
}

/// Whether both are one variant, and serde shows the same types, names and values of them, in any order within each sequence.
/// A sequence may stand for a hash map or a hash set of any kind.
#[cold]
pub fn have_one_outline<T: Serialize>(a: &T, b: &T) -> bool {
    let outlines = (walk(a, Outline::NEW_ENTRY, 0), walk(b, Outline::NEW_ENTRY, 0));
    discriminant(a) == discriminant(b) && matches!(outlines, (Ok(a), Ok(b)) if a.0.finish() == b.0.finish())
}

trait Sink: Sized {
    /// Whether it sees widths and names, and no order in a sequence.
    const IS_OUTLINE: bool = false;
    /// What hashes one entry of a map.
    type Entry: Sink<Entry = Self::Entry> + Copy + Into<Digest>;
    const NEW_ENTRY: Self::Entry;

    fn push(&mut self, word: u64);
}

#[derive(Clone, Copy)]
struct Outline(Digest);

impl Sink for Outline {
    const IS_OUTLINE: bool = true;
    type Entry = Self;
    const NEW_ENTRY: Self = Self(Digest::new());

    fn push(&mut self, word: u64) {
        self.0.push(word);
    }
}

impl From<Outline> for Digest {
    fn from(outline: Outline) -> Self {
        outline.0
    }
}

impl Sink for Digest {
    type Entry = Self;
    const NEW_ENTRY: Self = Self::new();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push(&mut self, word: u64) {
        *self = self.with(word);
    }
}

/// Hashes two words with each multiplication.
#[derive(Clone, Copy)]
struct InPairs {
    digest: Digest,
    waiting: Option<u64>,
}

impl Sink for InPairs {
    type Entry = Self;
    const NEW_ENTRY: Self = Self { digest: Digest::new(), waiting: None };

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push(&mut self, word: u64) {
        match self.waiting.take() {
            Some(first) => self.digest = Digest::of_product(self.digest.0 ^ first, 0xC0AC_29B7_C97C_50DD ^ word),
            None => self.waiting = Some(word),
        }
    }
}

impl From<InPairs> for Digest {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn from(InPairs { digest, waiting }: InPairs) -> Self {
        waiting.map_or(digest, |last| digest.with(last))
    }
}

/// Keeps the first words as they are, so that comparing small values takes no multiplication and can be vectorised.
#[derive(Clone, Copy)]
struct Transcript {
    words: [u64; 12],
    len: usize,
    rest: Digest,
}

impl Transcript {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_like(&self, other: &Self) -> bool {
        let differing =
            self.words.iter().zip(&other.words).fold(self.rest.0 ^ other.rest.0, |bits, (a, b)| bits | (a ^ b));
        (differing == 0) & (self.len == other.len)
    }
}

impl Sink for Transcript {
    type Entry = Digest;
    const NEW_ENTRY: Digest = Digest::new();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push(&mut self, word: u64) {
        match self.words.get_mut(self.len) {
            Some(kept) => *kept = word,
            None => self.rest.push(word),
        }
        self.len += 1;
    }
}

/// Each kind of word is offset by its own number, so that `0`, `0.0`, `false` and `None` differ in an untagged enum.
#[derive(Clone, Copy)]
enum Kind {
    Integer,
    Float,
    Flag,
    Text,
    Bytes,
    Nothing,
    Something,
    Variant,
    Open,
    Close,
    Unordered,
    Skipped,
}

struct Walker<S> {
    sink: S,
    /// How many arrays and maps of the saved form are open.
    depth: usize,
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn walk<S: Sink, T: Serialize + ?Sized>(value: &T, sink: S, depth: usize) -> Result<S, Refusal> {
    let mut walker = Walker { sink, depth };
    value.serialize(&mut walker)?;
    Ok(walker.sink)
}

impl<S: Sink> Walker<S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push(&mut self, kind: Kind, word: u64) -> Result<(), Refusal> {
        self.sink.push(word ^ (kind as u64).wrapping_mul(0xA409_3822_299F_31D1));
        Ok(())
    }

    /// What tells apart two variants of an untagged enum, but takes no room in a save.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn name(&mut self, name: &str) {
        if S::IS_OUTLINE {
            self.sink.push(xxh3_64(name.as_bytes()));
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn open(&mut self, levels: usize) -> Result<Compound<'_, S>, Refusal> {
        self.depth += levels;
        if self.depth > MAX_DEPTH {
            return Err(Refusal::too_deep());
        }
        Ok(Compound { walker: self, levels, key: S::NEW_ENTRY, sum: 0 })
    }
}

/// An open sequence, struct or map.
struct Compound<'w, S: Sink> {
    walker: &'w mut Walker<S>,
    levels: usize,
    /// In a map: the key whose value comes next, and the sum of the entries so far.
    key: S::Entry,
    sum: u64,
}

impl<S: Sink> Compound<'_, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn close(self, mark: Option<Kind>) -> Result<(), Refusal> {
        self.walker.depth -= self.levels;
        mark.map_or(Ok(()), |kind| self.walker.push(kind, self.sum))
    }

    #[inline]
    fn add_unordered<T: Serialize + ?Sized>(&mut self, entry: &T) -> Result<(), Refusal> {
        self.sum = self.sum.wrapping_add(walk(entry, self.key, self.walker.depth)?.into().term());
        Ok(())
    }
}

/// serde shows a hash set as a plain sequence, so only the collection's name tells that its order means nothing.
#[cfg_attr(not(debug_assertions), inline(always))]
fn is_hash_set<Collection>() -> bool {
    let name = std::any::type_name::<Collection>();
    name.starts_with("&std::collections::hash::set::HashSet<") || name.starts_with("&hashbrown::set::HashSet<")
}

macro_rules! scalars {
    ($($method:ident($value:ident: $type:ty) => $kind:ident $word:expr;)*) => {$(
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn $method(self, $value: $type) -> Result<(), Refusal> {
            self.name(stringify!($method));
            self.push(Kind::$kind, $word)
        }
    )*};
}

impl<'w, S: Sink> ser::Serializer for &'w mut Walker<S> {
    type Ok = ();
    type Error = Refusal;
    type SerializeSeq = Compound<'w, S>;
    type SerializeTuple = Compound<'w, S>;
    type SerializeTupleStruct = Compound<'w, S>;
    type SerializeTupleVariant = Compound<'w, S>;
    type SerializeMap = Compound<'w, S>;
    type SerializeStruct = Compound<'w, S>;
    type SerializeStructVariant = Compound<'w, S>;

    // A save does not keep the width of an integer, so neither does the hash.
    scalars! {
        serialize_bool(value: bool) => Flag value.into();
        serialize_i8(value: i8) => Integer value as u64;
        serialize_i16(value: i16) => Integer value as u64;
        serialize_i32(value: i32) => Integer value as u64;
        serialize_i64(value: i64) => Integer value as u64;
        serialize_i128(value: i128) => Bytes xxh3_64(&value.to_be_bytes());
        serialize_u8(value: u8) => Integer value.into();
        serialize_u16(value: u16) => Integer value.into();
        serialize_u32(value: u32) => Integer value.into();
        serialize_u64(value: u64) => Integer value;
        serialize_u128(value: u128) => Bytes xxh3_64(&value.to_be_bytes());
        serialize_f32(value: f32) => Float value.to_bits().into();
        serialize_f64(value: f64) => Float value.to_bits();
        serialize_char(value: char) => Text xxh3_64(value.encode_utf8(&mut [0; 4]).as_bytes());
        serialize_str(value: &str) => Text xxh3_64(value.as_bytes());
        serialize_bytes(value: &[u8]) => Bytes xxh3_64(value);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_unit_struct(self, name: &'static str) -> Result<(), Refusal> {
        self.name(name);
        self.push(Kind::Nothing, 2)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_none(self) -> Result<(), Refusal> {
        self.push(Kind::Nothing, 0)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<(), Refusal> {
        self.push(Kind::Something, 0)?;
        value.serialize(self)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_unit(self) -> Result<(), Refusal> {
        self.push(Kind::Nothing, 1)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_unit_variant(self, name: &'static str, index: u32, _: &'static str) -> Result<(), Refusal> {
        self.name(name);
        self.push(Kind::Variant, index.into())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &'static str, value: &T) -> Result<(), Refusal> {
        self.name(name);
        if name == UNHASHED { Ok(()) } else { value.serialize(self) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        index: u32,
        _: &'static str,
        value: &T,
    ) -> Result<(), Refusal> {
        self.name(name);
        self.push(Kind::Variant, index.into())?;
        let variant = self.open(1)?;
        value.serialize(&mut *variant.walker)?;
        variant.close(None)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_seq(self, _: Option<usize>) -> Result<Compound<'w, S>, Refusal> {
        self.push(Kind::Open, 0)?;
        self.open(1)
    }

    #[inline]
    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Result<(), Refusal> {
        let mut sequence = self.serialize_seq(None)?;
        for item in items {
            match S::IS_OUTLINE || is_hash_set::<I>() {
                true => sequence.add_unordered(&item)?,
                false => item.serialize(&mut *sequence.walker)?,
            }
        }
        sequence.close(Some(Kind::Close))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_tuple(self, _: usize) -> Result<Compound<'w, S>, Refusal> {
        self.open(1)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_tuple_struct(self, name: &'static str, _: usize) -> Result<Compound<'w, S>, Refusal> {
        self.name(name);
        self.open(1)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_tuple_variant(
        self,
        name: &'static str,
        index: u32,
        _: &'static str,
        _: usize,
    ) -> Result<Compound<'w, S>, Refusal> {
        self.name(name);
        self.push(Kind::Variant, index.into())?;
        self.open(2)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_map(self, _: Option<usize>) -> Result<Compound<'w, S>, Refusal> {
        self.open(1)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_struct(self, name: &'static str, _: usize) -> Result<Compound<'w, S>, Refusal> {
        self.name(name);
        self.open(1)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_struct_variant(
        self,
        name: &'static str,
        index: u32,
        variant: &'static str,
        len: usize,
    ) -> Result<Compound<'w, S>, Refusal> {
        self.serialize_tuple_variant(name, index, variant, len)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_human_readable(&self) -> bool {
        false
    }
}

macro_rules! in_order {
    ($($compound:ident::$method:ident($($key:ident)?);)*) => {$(
        impl<S: Sink> ser::$compound for Compound<'_, S> {
            type Ok = ();
            type Error = Refusal;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? value: &T) -> Result<(), Refusal> {
                $(self.walker.name($key);)?
                value.serialize(&mut *self.walker)
            }

            $(
                #[cfg_attr(not(debug_assertions), inline(always))]
                fn skip_field(&mut self, $key: &'static str) -> Result<(), Refusal> {
                    self.walker.name($key);
                    self.walker.push(Kind::Skipped, 0)
                }
            )?

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn end(self) -> Result<(), Refusal> {
                self.close(None)
            }
        }
    )*};
}
in_order! {
    SerializeTuple::serialize_element();
    SerializeTupleStruct::serialize_field();
    SerializeTupleVariant::serialize_field();
    SerializeStruct::serialize_field(key);
    SerializeStructVariant::serialize_field(key);
}

impl<S: Sink> ser::SerializeSeq for Compound<'_, S> {
    type Ok = ();
    type Error = Refusal;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_element<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<(), Refusal> {
        if S::IS_OUTLINE { self.add_unordered(item) } else { item.serialize(&mut *self.walker) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn end(self) -> Result<(), Refusal> {
        self.close(Some(Kind::Close))
    }
}

impl<S: Sink> ser::SerializeMap for Compound<'_, S> {
    type Ok = ();
    type Error = Refusal;

    #[inline]
    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Refusal> {
        self.key = walk(key, S::NEW_ENTRY, self.walker.depth)?;
        Ok(())
    }

    #[inline]
    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Refusal> {
        self.add_unordered(value)
    }

    #[inline]
    fn end(self) -> Result<(), Refusal> {
        self.close(Some(Kind::Unordered))
    }
}
