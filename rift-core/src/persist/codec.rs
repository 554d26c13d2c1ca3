//! Turning the values of one type into MessagePack and back.

use std::io::Cursor;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use super::SaveFault;
use crate::description::TypeInfo;
use crate::storage::{Pool, Slice, Values};
use crate::type_name::{short_name, snake_case};
use crate::{Error, Result};

/// How deeply arrays and maps may nest in one value.
const MAX_DEPTH: usize = 500;

/// What `migrate` takes.
pub type Migrate<T> = fn(OldValue<'_>) -> Result<T>;

/// A value that an earlier version of a type saved, as its `migrate` function gets it.
#[derive(Clone, Copy, Debug)]
pub struct OldValue<'a> {
    name: &'a str,
    version: u32,
    bytes: &'a [u8],
}

impl OldValue<'_> {
    /// The `version` that the type had.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// Reads the value as a type with the old fields.
    ///
    /// # Errors
    ///
    /// If it does not fit `T`.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T> {
        rmp_serde::from_slice(self.bytes).map_err(|error| self.refuse(error))
    }

    /// An error for a value that cannot be migrated.
    pub fn refuse(&self, reason: impl std::fmt::Display) -> Error {
        bad_value(self.name, format!("{reason} (migrating from version {})", self.version)).into()
    }
}

type ErasedMigrate = Box<dyn Fn(OldValue<'_>, &mut Values) -> Result<()> + Send + Sync>;

#[derive(Clone, Copy)]
enum Source<'a> {
    Slice(Slice<'a>),
    /// In slot order.
    Pool(&'a Pool),
}

pub struct Codec {
    pub name: String,
    pub version: u32,
    encode: fn(Source<'_>, &mut Vec<u8>) -> Result<(), String>,
    decode: fn(&[u8], usize, &mut Values) -> Result<(), String>,
    migrate: Option<ErasedMigrate>,
    #[cfg(feature = "reflect")]
    pub mirror: crate::reflect::Mirror,
}

impl Codec {
    pub fn of<T: Clone + Serialize + DeserializeOwned + 'static>(
        name: Option<&str>,
        version: u32,
        migrate: Option<Migrate<T>>,
    ) -> Self {
        let migrate = migrate.map(|migrate| {
            Box::new(move |old: OldValue<'_>, values: &mut Values| migrate(old).map(|value| values.push(value))) as _
        });
        Self {
            name: saved_name(name, &short_name::<T>()),
            version,
            encode: encode::<T>,
            decode: decode::<T>,
            migrate,
            #[cfg(feature = "reflect")]
            mirror: crate::reflect::Mirror::of::<T>(),
        }
    }

    pub fn encode(&self, info: &TypeInfo, values: Slice<'_>, out: &mut Vec<u8>) -> Result<()> {
        self.encode_from(info, Source::Slice(values), out)
    }

    pub fn encode_pool(&self, pool: &Pool, out: &mut Vec<u8>) -> Result<()> {
        self.encode_from(pool.info(), Source::Pool(pool), out)
    }

    fn encode_from(&self, info: &TypeInfo, source: Source<'_>, out: &mut Vec<u8>) -> Result<()> {
        (self.encode)(source, out).map_err(|reason| Error::Unencodable { type_name: info.name(), reason })
    }

    /// Reads exactly `count` values, saved at `version`.
    pub fn decode(&self, info: &'static TypeInfo, version: u32, mut bytes: &[u8], count: usize) -> Result<Values> {
        let mut values = Values::new(info);
        if version == self.version {
            (self.decode)(bytes, count, &mut values).map_err(|reason| bad_value(&self.name, reason))?;
            return Ok(values);
        }
        let migrate = self.migrate.as_ref().filter(|_| version < self.version);
        for _ in 0..count {
            let migrate = migrate.ok_or_else(|| SaveFault::TypeVersion {
                name: self.name.clone(),
                saved: version,
                current: self.version,
            })?;
            let (value, rest) = bytes.split_at(first_value_len(bytes).map_err(|reason| bad_value(&self.name, reason))?);
            migrate(OldValue { name: &self.name, version, bytes: value }, &mut values)?;
            bytes = rest;
        }
        if bytes.is_empty() { Ok(values) } else { Err(bad_value(&self.name, TOO_MANY.into()).into()) }
    }
}

impl TypeInfo {
    /// By `PartialEq` if the derive could see it, which it cannot for a generic type, or else by their saved bytes.
    pub(crate) fn look_equal(&self, a: Slice<'_>, b: Slice<'_>) -> bool {
        let bytes = |values| {
            let mut bytes = Vec::new();
            self.codec.as_ref()?.encode(self, values, &mut bytes).ok().map(|()| bytes)
        };
        self.equal.map_or_else(|| bytes(a).is_some_and(|first| Some(first) == bytes(b)), |equal| equal(a, b))
    }
    pub(super) fn codec(&self) -> Result<&Codec> {
        self.codec.as_ref().ok_or_else(|| Error::NotSerializable { type_name: self.name() })
    }
}

/// The instances of a generic type share its `name`, and are told apart by their arguments.
fn saved_name(given: Option<&str>, type_name: &str) -> String {
    let own = snake_case(type_name);
    given.map_or_else(|| own.clone(), |given| format!("{given}{}", own.find('<').map_or("", |start| &own[start..])))
}

const TOO_MANY: &str = "there are more values than entities";

fn bad_value(name: &str, reason: String) -> SaveFault {
    SaveFault::BadValue { name: name.to_owned(), reason }
}

fn first_value_len(bytes: &[u8]) -> Result<usize, String> {
    let mut deserializer = rmp_serde::Deserializer::new(Cursor::new(bytes));
    deserializer.set_max_depth(MAX_DEPTH + 1);
    IgnoredAny::deserialize(&mut deserializer).map_err(|error| error.to_string())?;
    Ok(deserializer.position() as usize)
}

fn encode<T: Serialize + 'static>(source: Source<'_>, out: &mut Vec<u8>) -> Result<(), String> {
    // It owns the bytes, which saves an indirection for each that it writes.
    let mut serializer = rmp_serde::Serializer::new(std::mem::take(out)).with_struct_map();
    let mut encode_one = |value: &T| {
        let start = serializer.get_ref().len();
        value.serialize(&mut serializer).map_err(|error| error.to_string())?;
        // Better no save than one that will not load. Each level takes a byte, so a short value is shallow.
        match &serializer.get_ref()[start..] {
            long if long.len() > MAX_DEPTH && first_value_len(long).is_err() => {
                Err(format!("it nests more than {MAX_DEPTH} levels deep"))
            }
            _ => Ok(()),
        }
    };
    match source {
        Source::Slice(values) => values.of::<T>().iter().try_for_each(&mut encode_one)?,
        Source::Pool(pool) => pool.members().iter().filter_map(|slot| pool.get(slot)).try_for_each(&mut encode_one)?,
    }
    *out = serializer.into_inner();
    Ok(())
}

fn decode<T: DeserializeOwned + 'static>(bytes: &[u8], count: usize, values: &mut Values) -> Result<(), String> {
    let mut deserializer = rmp_serde::Deserializer::from_read_ref(bytes);
    deserializer.set_max_depth(MAX_DEPTH + 1);
    for _ in 0..count {
        values.push(T::deserialize(&mut deserializer).map_err(|error| error.to_string())?);
    }
    match IgnoredAny::deserialize(&mut deserializer) {
        Err(rmp_serde::decode::Error::InvalidMarkerRead(_)) => Ok(()),
        _ => Err(TOO_MANY.into()),
    }
}
