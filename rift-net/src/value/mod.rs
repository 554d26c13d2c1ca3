//! The user's values as bytes.
//!
//! Most travel in a compact form, which has no names and no marks of type. Not every serde type can be read back from
//! such a form, so the others travel as they are saved, in MessagePack. The general libraries for compact forms cannot tell
//! the two kinds apart, and do not limit how deep a value nests.

mod read;
mod trace;
mod write;

use rift_core::__private::IdMap;
use rift_core::__replicating::{Refusal, read_first, write_one};
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// What the compact form's reader, writer and tracer return.
type Outcome<T> = Result<T, Refusal>;

/// How many levels a compact value may have. A type that needs more is recursive, and travels as MessagePack.
const MAX_DEPTH: usize = 64;

/// A value of a compact type that begins with this byte has one of the two marks after it.
const ESCAPE: u8 = 0xc1;
const COMPACT: u8 = 0;
const MESSAGE_PACK: u8 = 1;

/// How the values of one type travel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// The type has one value, which takes no bytes.
    Empty,
    Compact,
    MessagePack,
}

impl Form {
    /// The form of a type, and a hash of its fields, its variants and that form.
    pub fn of<T: Serialize + DeserializeOwned>() -> (Self, u64) {
        // The caller may be in the middle of mapping handles, which must not change the answer.
        IdMap::new(|id| id).during(|| {
            let (mut is_empty, mut comes_back) = (true, true);
            let trace = trace::trace(|sample: T| {
                let mut bytes = Vec::new();
                comes_back &= write::append(&sample, &mut bytes).is_ok() && reads_as(&bytes, &sample);
                is_empty &= bytes.is_empty();
            });
            let form = match trace.is_whole && comes_back {
                true if is_empty => Self::Empty,
                true => Self::Compact,
                false => Self::MessagePack,
            };
            (form, xxh3_64_with_seed(trace.requests.as_bytes(), form as u64))
        })
    }

    /// Appends a value. After an error `out` is as it was.
    #[inline]
    pub fn encode<T: Serialize + DeserializeOwned>(self, value: &T, out: &mut Vec<u8>) -> Result<(), String> {
        let start = out.len();
        match self {
            Self::MessagePack => out.extend(message_pack(value)?),
            Self::Empty => {
                let is_empty = write::append(value, out).is_ok() && out.len() == start;
                out.truncate(start);
                is_empty.then_some(()).ok_or("its `Serialize` writes more than its `Deserialize` reads")?;
            }
            Self::Compact if write::append(value, out).is_err() => {
                out.truncate(start);
                out.extend([ESCAPE, MESSAGE_PACK].into_iter().chain(message_pack(value)?));
            }
            Self::Compact if out.get(start).is_none_or(|&first| first == ESCAPE) => {
                out.splice(start..start, [ESCAPE, COMPACT]);
            }
            Self::Compact => {}
        }
        Ok(())
    }

    /// Takes one value off the front of `bytes`.
    #[inline]
    pub fn decode<T: DeserializeOwned>(self, bytes: &mut &[u8]) -> Result<T, String> {
        match (self, *bytes) {
            (Self::MessagePack, _) => read_first(bytes),
            (Self::Compact, [ESCAPE, MESSAGE_PACK, rest @ ..]) => {
                *bytes = rest;
                read_first(bytes)
            }
            (Self::Compact, [ESCAPE, COMPACT, rest @ ..]) => {
                *bytes = rest;
                Ok(read::take(bytes)?)
            }
            (Self::Compact, [ESCAPE, ..]) => Err("it has an unknown form".into()),
            _ => Ok(read::take(bytes)?),
        }
    }
}

/// One value as it has arrived, with what its handles are to become.
pub struct Encoded<'m> {
    pub form: Form,
    pub bytes: &'m [u8],
    pub map: Option<IdMap>,
}

impl Encoded<'_> {
    #[inline]
    pub fn decode<T: DeserializeOwned>(mut self) -> Result<T, String> {
        match &self.map {
            Some(map) => map.during(|| self.form.decode(&mut self.bytes)),
            None => self.form.decode(&mut self.bytes),
        }
    }
}

/// The value as a save holds it. It fails if a save would.
pub fn message_pack<T: Serialize + DeserializeOwned>(value: &T) -> Result<Vec<u8>, String> {
    write_one(value)
}

fn reads_as<T: Serialize + DeserializeOwned>(mut bytes: &[u8], value: &T) -> bool {
    read::take::<T>(&mut bytes).is_ok_and(|back| bytes.is_empty() && message_pack(&back) == message_pack(value))
}
