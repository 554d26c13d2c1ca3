use std::fmt;
use std::num::NonZeroU32;

use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Result;
use super::id_map::Direction::{Reading, Writing};

/// A handle to an entity. It never comes to mean another entity.
///
/// Ascending `Entity` is *entity order*, the order of queries, views and commands. A handle prints as its slot and
/// generation: `3v1`.
///
/// ```
/// use rift::prelude::*;
///
/// let mut world = World::new();
/// let goblin = world.spawn(());
/// world.despawn(goblin)?;
///
/// // The new entity reuses the slot, but the old handle stays dead.
/// let troll = world.spawn(());
/// assert!(world.contains(troll) && !world.contains(goblin));
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entity {
    pub(crate) slot: u32,
    pub(crate) generation: NonZeroU32,
}

impl fmt::Display for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}v{}", self.slot, self.generation)
    }
}

impl fmt::Debug for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Entity({self})")
    }
}

/// Lets a scene tell a handle from any other pair of numbers. It takes no room in a save.
pub(crate) const SERDE_NAME: &str = "RiftEntity";

impl Serialize for Entity {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { slot, generation } = Writing.handle(*self);
        serializer.serialize_newtype_struct(SERDE_NAME, &(slot, generation))
    }
}

impl<'de> Deserialize<'de> for Entity {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(SERDE_NAME, EntityVisitor)
    }
}

struct EntityVisitor;

impl<'de> Visitor<'de> for EntityVisitor {
    type Value = Entity;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an entity's slot and generation")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<Entity, D::Error> {
        let (slot, generation) = Deserialize::deserialize(deserializer)?;
        Ok(Reading.handle(Entity { slot, generation }))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, parts: A) -> Result<Entity, A::Error> {
        self.visit_newtype_struct(serde::de::value::SeqAccessDeserializer::new(parts))
    }
}

/// An entity's number. It counts up from 1, is never reused and survives saving.
///
/// ```
/// use rift::prelude::*;
///
/// let mut world = World::new();
/// let hero = world.spawn(());
/// let id: EntityId = world.id_of(hero).unwrap();
/// assert_eq!((id.get(), world.by_id(id)), (1, Some(hero)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntityId(pub(crate) u64);

impl EntityId {
    /// The number itself.
    pub const fn get(self) -> u64 {
        self.0
    }
}

impl From<u64> for EntityId {
    fn from(number: u64) -> Self {
        Self(number)
    }
}

impl From<EntityId> for u64 {
    fn from(id: EntityId) -> Self {
        id.0
    }
}

impl fmt::Display for EntityId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Serialize for EntityId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Writing.id(self.0).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for EntityId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        u64::deserialize(deserializer).map(|id| Self(Reading.id(id)))
    }
}
