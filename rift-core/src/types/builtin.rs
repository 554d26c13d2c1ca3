//! The components that every world has.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::base::{Entity, Result};

/// Hides an entity from the signatures, views, groups and queries that do not name `Inactive`, but not from `get`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Inactive;

impl Serialize for Inactive {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_unit()
    }
}

impl<'de> Deserialize<'de> for Inactive {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <()>::deserialize(deserializer).map(|()| Self)
    }
}

/// An entity's unique name, given by `World::set_name`. It derefs to `str`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(pub(crate) Arc<str>);

impl Name {
    /// The name as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl AsRef<str> for Name {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl PartialEq<str> for Name {
    fn eq(&self, other: &str) -> bool {
        self.as_str() == other
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The entity that this one is a child of. It derefs to that [`Entity`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Parent(pub(crate) Entity);

impl Parent {
    /// The parent's handle.
    pub fn get(&self) -> Entity {
        self.0
    }
}

impl Deref for Parent {
    type Target = Entity;

    fn deref(&self) -> &Entity {
        &self.0
    }
}

/// An entity's children in the order that they were attached. It derefs to `[Entity]`, and is absent if there are none.
#[derive(Clone)]
pub struct Children {
    entities: Vec<Entity>,
    /// The children before this have left. Dropping the oldest is then as cheap as dropping the newest.
    start: usize,
}

impl Children {
    pub(crate) fn new(entities: Vec<Entity>) -> Self {
        Self { entities, start: 0 }
    }

    pub(crate) fn push(&mut self, child: Entity) {
        if self.start > self.len() {
            self.entities.drain(..std::mem::take(&mut self.start));
        }
        self.entities.push(child);
    }

    /// Costs the child's distance from the nearer end.
    pub(crate) fn remove(&mut self, child: Entity) {
        let (first, last) = (self.start, self.entities.len() - 1);
        for distance in 0..self.len().div_ceil(2) {
            if self.entities[first + distance] == child {
                self.entities.copy_within(first..first + distance, first + 1);
                self.start += 1;
                return;
            }
            if self.entities[last - distance] == child {
                self.entities.remove(last - distance);
                return;
            }
        }
    }
}

impl Deref for Children {
    type Target = [Entity];

    fn deref(&self) -> &[Entity] {
        &self.entities[self.start..]
    }
}

impl<'a> IntoIterator for &'a Children {
    type Item = &'a Entity;
    type IntoIter = std::slice::Iter<'a, Entity>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl PartialEq for Children {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for Children {}

impl fmt::Debug for Children {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Children").field(&&**self).finish()
    }
}

/// Saves a built-in as the value that it derefs to.
macro_rules! saved_as_target {
    ($builtin:ident, $from_saved:expr) => {
        impl Serialize for $builtin {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                (**self).serialize(serializer)
            }
        }

        impl<'de> Deserialize<'de> for $builtin {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Deserialize::deserialize(deserializer).map($from_saved)
            }
        }
    };
}
saved_as_target!(Name, |name: String| Name(name.into()));
saved_as_target!(Parent, Parent);
saved_as_target!(Children, Children::new);
