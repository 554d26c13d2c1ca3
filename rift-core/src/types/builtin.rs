//! The components that every world has, and the event of a panic.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Link, Links};
use crate::base::{Entity, Result, ToList};

/// Hides an entity from the signatures, views, groups and queries that do not name `Inactive`, but not from `get`.
///
/// ```
/// use rift::prelude::*;
///
/// #[derive(Component)] struct Guard;
///
/// let mut world = World::new();
/// let sleeper = world.spawn((Guard, Inactive));
/// assert_eq!(world.query::<&Guard>().count(), 0);
/// assert_eq!(world.query::<(&Guard, Option<&Inactive>)>().count(), 1);
/// assert!(world.get::<Guard>(sleeper).is_some());
/// ```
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
///
/// ```
/// use rift::prelude::*;
///
/// let mut world = World::new();
/// let hero = world.spawn(());
/// world.set_name(hero, "ada")?;
/// assert_eq!(world.get::<Name>(hero).unwrap().as_str(), "ada");
/// assert_eq!(world.by_name("ada"), Some(hero));
/// # Ok::<(), rift::Error>(())
/// ```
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
///
/// ```
/// use rift::prelude::*;
///
/// let mut world = World::new();
/// let (cart, wheel) = (world.spawn(()), world.spawn(()));
/// world.set_parent(wheel, cart)?;
/// assert_eq!(world.get::<Parent>(wheel).unwrap().get(), cart);
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Parent(pub(crate) Link);

impl Parent {
    pub(crate) fn new(target: Entity) -> Self {
        Self(Link { target, position: Link::UNPLACED })
    }

    /// The parent's handle.
    pub fn get(&self) -> Entity {
        self.0.target
    }
}

impl Deref for Parent {
    type Target = Entity;

    fn deref(&self) -> &Entity {
        &self.0.target
    }
}

impl PartialEq for Parent {
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}

impl Eq for Parent {}

impl Hash for Parent {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.get().hash(hasher);
    }
}

impl fmt::Debug for Parent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Parent").field(&self.get()).finish()
    }
}

/// An entity's children in the order that they were attached. It derefs to `[Entity]`, and is absent if there are none.
///
/// ```
/// use rift::prelude::*;
///
/// let mut world = World::new();
/// let [cart, left, right] = [(); 3].map(|()| world.spawn(()));
/// world.set_parent(left, cart)?;
/// world.set_parent(right, cart)?;
/// assert_eq!(world.get::<Children>(cart).unwrap()[..], [left, right]);
/// assert!(!world.has::<Children>(left));
/// # Ok::<(), rift::Error>(())
/// ```
#[repr(C)]
pub struct Children {
    pub(crate) links: Links,
    /// The children side by side, made when they are first read as a slice after one from the middle has left.
    pub(crate) gapless: OnceLock<Box<[Entity]>>,
}

impl Children {
    pub(crate) fn new(links: Links) -> Self {
        Self { links, gapless: OnceLock::new() }
    }

    /// How many children there are.
    pub fn len(&self) -> usize {
        self.links.len()
    }

    /// Whether there are none, which is never so of a component in a world.
    pub fn is_empty(&self) -> bool {
        self.links.is_empty()
    }
}

impl Clone for Children {
    fn clone(&self) -> Self {
        Self::new(self.links.clone())
    }
}

impl Deref for Children {
    type Target = [Entity];

    #[inline]
    fn deref(&self) -> &[Entity] {
        match self.links.span() {
            span if span.len() == self.len() => span,
            _ => self.gapless.get_or_init(|| self.links.iter().to_list().into_boxed_slice()),
        }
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
        self.len() == other.len() && self.links.iter().eq(other.links.iter())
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
saved_as_target!(Parent, Parent::new);
saved_as_target!(Children, Children::new);

/// A body has panicked in a loop with `survive_panics = true`. Its turn has ended, and the tick has gone on.
///
/// ```
/// use rift::prelude::*;
///
/// #[derive(Component)] struct Loot { coins: u32, heirs: u32 }
///
/// system! { Share(mut Loot) { run { (loot) -> loot.coins /= loot.heirs; } } }
/// game_loop! { Game { survive_panics = true main(Share) } }
///
/// let mut world = World::new();
/// let broken = world.spawn(Loot { coins: 9, heirs: 0 });
/// Game::tick(&mut world)?;
///
/// let panicked = &world.events::<rift::Panicked>()[0];
/// assert_eq!((panicked.system.as_str(), panicked.entity), ("Share", Some(broken)));
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Panicked {
    /// The system's name.
    pub system: String,
    /// The text of the panic.
    pub message: String,
    /// Whose turn it was. `None` for a system without a signature.
    pub entity: Option<Entity>,
}
