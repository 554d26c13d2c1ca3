//! The lists in which each end of a relation keeps its pairs.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::base::{Entity, Result};

/// The one target of a source.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Link {
    pub target: Entity,
    /// Where the source stands in its target's list, so that leaving needs no search. No program can see it.
    pub position: u32,
}

impl Link {
    /// The position of a pair that has been loaded, but not yet found in its target's list.
    pub const UNPLACED: u32 = u32::MAX;
}

/// Entities in the order that they were related. One that leaves makes a hole, so that no other has to move.
#[derive(Clone, Default)]
pub struct Links {
    /// The last is never a hole.
    entries: Vec<Entity>,
    /// The position of the first entry that is no hole.
    start: u32,
    len: u32,
}

impl Links {
    /// The slot of a hole. No entity has it.
    pub const HOLE: u32 = u32::MAX;

    pub(super) fn from_saved(entries: Vec<Entity>) -> Result<Self, String> {
        match entries.iter().find(|entity| entity.slot == Self::HOLE) {
            Some(entity) => Err(format!("no world can hold {entity:?}")),
            None => Ok(Self { len: entries.len() as u32, start: 0, entries }),
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len as usize
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The entries from the first entity to the last, with the holes between them.
    #[inline]
    pub fn span(&self) -> &[Entity] {
        &self.entries[self.start as usize..]
    }

    /// Each entity with its position.
    #[inline]
    pub fn positions(&self) -> impl DoubleEndedIterator<Item = (u32, Entity)> {
        let entries = (self.start..self.entries.len() as u32).zip(self.span().iter().copied());
        entries.filter(|(_, entity)| entity.slot != Self::HOLE)
    }

    #[inline]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Entity> {
        self.positions().map(|(_, entity)| entity)
    }

    /// The position that the next entity will get.
    #[inline]
    pub fn end(&self) -> u32 {
        self.entries.len() as u32
    }

    #[inline]
    pub fn push(&mut self, entity: Entity) {
        self.entries.push(entity);
        self.len += 1;
    }

    #[inline]
    pub fn remove(&mut self, position: u32) {
        self.entries[position as usize].slot = Self::HOLE;
        self.len -= 1;
        if position + 1 == self.end() {
            while self.entries.pop_if(|last| last.slot == Self::HOLE).is_some() {}
            self.start = self.start.min(self.end());
        } else if position == self.start {
            self.start += self.span().iter().take_while(|entry| entry.slot == Self::HOLE).count() as u32;
        }
    }

    /// Whether closing the holes now keeps the average cost of a removal constant.
    #[inline]
    pub fn is_mostly_holes(&self) -> bool {
        self.entries.len() > 3 * self.len() + 4
    }

    /// Closes the holes, and calls `moved` with each entity that gets a new position.
    pub fn compact(&mut self, mut moved: impl FnMut(Entity, u32)) {
        let mut len = 0;
        for position in self.start..self.end() {
            let entity = self.entries[position as usize];
            if entity.slot != Self::HOLE {
                self.entries[len as usize] = entity;
                if len != position {
                    moved(entity, len);
                }
                len += 1;
            }
        }
        self.entries.truncate(len as usize);
        self.start = 0;
    }
}

impl Serialize for Links {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeSeq;
        let mut sequence = serializer.serialize_seq(Some(self.len()))?;
        self.iter().try_for_each(|entity| sequence.serialize_element(&entity))?;
        sequence.end()
    }
}

impl<'de> Deserialize<'de> for Links {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_saved(Vec::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}
