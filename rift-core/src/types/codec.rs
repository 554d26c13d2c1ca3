//! Turning the values of one type into MessagePack and back.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::msgpack::{CheckedWriter, Extensions, Plain, Reader, write_each};
use super::refusal::Refusal;
use super::{Digest, Slice, TypeInfo, Values, digest_of};
use crate::base::{Error, Opaque, Result, SaveFault, opaque, snake_case, without_paths};

/// What `migrate` takes.
pub type Migrate<T> = fn(OldValue<'_>) -> Result<T>;

/// A value that an earlier version of a type saved, as its `migrate` function gets it.
///
/// ```
/// use rift::prelude::*;
///
/// #[rift::component(name = "purse", version = 2, migrate = from_gold)]
/// struct Purse { copper: u32 }
///
/// // Version 1 was `struct Purse(u32)`, which counted gold.
/// fn from_gold(old: rift::OldValue) -> rift::Result<Purse> {
///     match old.version() {
///         1 => Ok(Purse { copper: old.read::<u32>()? * 100 }),
///         _ => Err(old.refuse("there was no such version")),
///     }
/// }
/// # #[rift::component(name = "purse")] struct OldPurse(u32);
/// # let (mut old, mut old_save) = (World::new(), Vec::new());
/// # let hero = old.spawn(OldPurse(3));
/// # old.save(&mut old_save)?;
///
/// let mut world = World::new();
/// # world.register::<Purse>();
/// world.load(&old_save[..])?;
/// assert_eq!(world.get(hero), Some(&Purse { copper: 300 }));
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct OldValue<'a> {
    name: &'a str,
    version: u32,
    bytes: &'a [u8],
}

impl<'a> OldValue<'a> {
    /// The value as MessagePack.
    pub(crate) fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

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
        Reader::new(self.bytes).value().map_err(|error| self.refuse(error))
    }

    /// An error for a value that cannot be migrated.
    pub fn refuse(&self, reason: impl std::fmt::Display) -> Error {
        bad_value(self.name, format!("{reason} (migrating from version {})", self.version)).into()
    }
}

type ErasedMigrate = Box<dyn Fn(OldValue<'_>, &mut Values) -> Result<()> + Send + Sync>;

/// A type's saved name, and its `Serialize` and `Deserialize`.
pub struct Codec {
    pub name: String,
    pub version: u32,
    coding: Opaque<Coding>,
}

struct Coding {
    encode: fn(Slice<'_>, &mut CheckedWriter) -> Result<(), Refusal>,
    show: fn(Slice<'_>, &mut Vec<u8>) -> Result<(), Refusal>,
    decode: fn(&[u8], usize, &mut Values) -> Result<(), String>,
    digest: fn(Slice<'_>) -> Result<u64, String>,
    migrate: Option<ErasedMigrate>,
}

impl Codec {
    pub fn of<T: Serialize + DeserializeOwned + 'static>(
        name: String,
        version: u32,
        migrate: Option<Migrate<T>>,
    ) -> Self {
        let migrate = migrate.map(|migrate| {
            Box::new(move |old: OldValue<'_>, values: &mut Values| {
                values.push(migrate(old)?);
                Ok(())
            }) as _
        });
        let coding = Coding { encode: encode::<T>, show: show::<T>, decode: decode::<T>, digest: digest::<T>, migrate };
        Self { name, version, coding: opaque(coding) }
    }

    pub fn plain<T: Plain>(name: &str) -> Self {
        let coding = Coding {
            encode: encode_plain::<T>,
            show: show::<T>,
            decode: decode_plain::<T>,
            digest: digest::<T>,
            migrate: None,
        };
        Self { name: name.to_owned(), version: 1, coding: opaque(coding) }
    }

    /// Reads exactly `count` values, saved at `version`.
    pub fn decode(&self, info: &'static TypeInfo, version: u32, mut bytes: &[u8], count: usize) -> Result<Values> {
        let mut values = Values::new(info);
        if version == self.version {
            (self.coding.decode)(bytes, count, &mut values).map_err(|reason| bad_value(&self.name, reason))?;
            return Ok(values);
        }
        let migrate = self.coding.migrate.as_ref().filter(|_| version < self.version);
        for _ in 0..count {
            let migrate = migrate.ok_or_else(|| SaveFault::TypeVersion {
                name: self.name.clone(),
                saved: version,
                current: self.version,
            })?;
            let value = Reader::new(bytes).raw_value().map_err(|reason| bad_value(&self.name, reason.into()))?;
            migrate(OldValue { name: &self.name, version, bytes: value }, &mut values)?;
            bytes = &bytes[value.len()..];
        }
        if bytes.is_empty() { Ok(values) } else { Err(bad_value(&self.name, TOO_MANY.into()).into()) }
    }
}

impl TypeInfo {
    /// Appends the values as MessagePack, end to end, if each will come back as it is.
    pub(crate) fn encode<'a>(
        &self,
        slices: impl IntoIterator<Item = Slice<'a>>,
        out: &mut Vec<u8>,
    ) -> Result<Extensions> {
        let (encode, mut writer) = (self.codec()?.coding.encode, CheckedWriter::after(std::mem::take(out)));
        for values in slices {
            if let Err(reason) = encode(values, &mut writer) {
                return Err(self.unencodable(reason));
            }
        }
        let extensions;
        (*out, extensions) = writer.finish();
        Ok(extensions)
    }

    /// The same for people to look at, whether or not the values would come back.
    pub(crate) fn show(&self, values: Slice<'_>, out: &mut Vec<u8>) -> Result<()> {
        (self.codec()?.coding.show)(values, out).map_err(|reason| self.unencodable(reason))
    }

    /// A hash of what a save would hold of the values, in which the order of a map does not count.
    pub(crate) fn digest(&self, values: Slice<'_>) -> Result<u64> {
        (self.codec()?.coding.digest)(values).map_err(|reason| self.unencodable(reason))
    }
}

/// The instances of a generic type share its `name`, and are told apart by their arguments.
pub fn saved_name<T>(given: Option<&str>) -> String {
    saved_name_of(std::any::type_name::<T>(), given)
}

fn saved_name_of(full_name: &str, given: Option<&str>) -> String {
    let own = snake_case(&without_paths(full_name));
    match given {
        Some(given) => format!("{given}{}", own.find('<').map_or("", |start| &own[start..])),
        None => own,
    }
}

const TOO_MANY: &str = "there are more values than entities";

fn bad_value(name: &str, reason: String) -> SaveFault {
    SaveFault::BadValue { name: name.to_owned(), reason }
}

/// Takes the first value off some MessagePack.
#[cfg(feature = "net")]
pub fn read_first<T: DeserializeOwned>(bytes: &mut &[u8]) -> Result<T, String> {
    let mut reader = Reader::new(bytes);
    let value = reader.value()?;
    *bytes = reader.rest;
    Ok(value)
}

/// One value as a save holds it.
#[cfg(feature = "net")]
pub fn write_one<T: Serialize + DeserializeOwned>(value: &T) -> Result<Vec<u8>, String> {
    let mut writer = CheckedWriter::after(Vec::new());
    writer.write(std::slice::from_ref(value))?;
    Ok(writer.finish().0)
}

fn encode<T: Serialize + DeserializeOwned + 'static>(
    values: Slice<'_>,
    writer: &mut CheckedWriter,
) -> Result<(), Refusal> {
    writer.write(values.of::<T>())
}

fn encode_plain<T: Plain>(values: Slice<'_>, writer: &mut CheckedWriter) -> Result<(), Refusal> {
    writer.write_plain(values.of::<T>())
}

fn show<T: Serialize + 'static>(values: Slice<'_>, out: &mut Vec<u8>) -> Result<(), Refusal> {
    write_each(values.of::<T>(), out)
}

fn digest<T: Serialize + 'static>(values: Slice<'_>) -> Result<u64, String> {
    let mut all = Digest::new();
    for value in values.of::<T>() {
        all = all.with(digest_of(value)?);
    }
    Ok(all.finish())
}

fn decode<T: DeserializeOwned + 'static>(bytes: &[u8], count: usize, values: &mut Values) -> Result<(), String> {
    decode_with(bytes, count, values, Reader::value::<T>)
}

fn decode_plain<T: Plain>(bytes: &[u8], count: usize, values: &mut Values) -> Result<(), String> {
    decode_with(bytes, count, values, Reader::plain::<T>)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn decode_with<'b, T: 'static>(
    bytes: &'b [u8],
    count: usize,
    values: &mut Values,
    read: impl Fn(&mut Reader<'b>) -> Result<T, Refusal>,
) -> Result<(), String> {
    let mut reader = Reader::new(bytes);
    let mut left = count;
    while left > 0 {
        // The count may be false, so room is made only for about as many bytes as remain.
        let next = left.min(1 + 2 * reader.rest.len() / size_of::<T>().max(1));
        values.try_extend(next, || read(&mut reader))?;
        left -= next;
    }
    if reader.rest.is_empty() { Ok(()) } else { Err(TOO_MANY.into()) }
}
