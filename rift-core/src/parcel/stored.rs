//! A parcel as bytes.

use std::fmt;
use std::sync::Arc;

use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::contents::{Members, Purpose};
use super::numbering::with_parcel_numbers;
use super::read::Outline;
use super::write::write_body;
use crate::base::{Entity, Result, SaveFault};
use crate::persist::Envelope;
use crate::world::World;

pub(super) const PARCEL: Envelope = Envelope { magic: b"RIFTPRCL", newest_version: 1, stranger: SaveFault::NotAParcel };

/// An entity with all that a despawn of it would take, apart from any world. It is cheap to clone.
///
/// ```
/// use rift::Parcel;
/// use rift::prelude::*;
///
/// let (mut west, mut east) = (World::new(), World::new());
/// let ann = west.spawn(());
/// west.set_name(ann, "ann")?;
///
/// let stored = west.export(ann)?.as_bytes().to_vec();
/// let arrived = east.import(&Parcel::from_bytes(&stored)?)?;
/// assert_eq!(east.by_name("ann"), Some(arrived));
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Parcel(Arc<[u8]>);

impl Parcel {
    #[cfg_attr(debug_assertions, inline)]
    pub(super) fn of(world: &World, root: Entity) -> Result<Self> {
        let members = Members::of(world, root)?;
        let contents = members.contents(world, Purpose::Export)?;
        let write = || PARCEL.fill(|out| write_body(out, &contents, members.root).map(|()| PARCEL.newest_version));
        let mut bytes = Vec::new();
        with_parcel_numbers(world, &members.handles, write)?.seal(&mut bytes)?;
        Ok(Self(bytes.into()))
    }

    /// The stored form, which every later release opens.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// Reads the stored form. Its types and values are checked when it is imported.
    ///
    /// # Errors
    ///
    /// If it is no parcel, is cut short, has any byte changed, is of a newer version or is past a limit.
    #[cfg_attr(debug_assertions, inline)]
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Outline::read(PARCEL.open(&mut &*bytes)?.1.body())?;
        Ok(Self(bytes.into()))
    }

    #[cfg_attr(debug_assertions, inline)]
    pub(super) fn outline(&self) -> Result<Outline<'_>> {
        Outline::read(Envelope::body_of(&self.0))
    }
}

impl fmt::Debug for Parcel {
    #[cfg_attr(debug_assertions, inline)]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entities = self.outline().map_or(0, |outline| outline.names.len());
        f.debug_struct("Parcel").field("entities", &entities).field("bytes", &self.0.len()).finish_non_exhaustive()
    }
}

impl Serialize for Parcel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for Parcel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_byte_buf(ParcelVisitor)
    }
}

struct ParcelVisitor;

impl<'de> Visitor<'de> for ParcelVisitor {
    type Value = Parcel;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the bytes of a parcel")
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<Parcel, E> {
        Parcel::from_bytes(bytes).map_err(E::custom)
    }

    /// Formats without bytes of their own, such as JSON, write a list of numbers.
    fn visit_seq<A: SeqAccess<'de>>(self, bytes: A) -> Result<Parcel, A::Error> {
        self.visit_bytes(&Vec::<u8>::deserialize(de::value::SeqAccessDeserializer::new(bytes))?)
    }
}
