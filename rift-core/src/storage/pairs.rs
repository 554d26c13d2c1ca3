//! How a relation is stored: in two pools, one with each source's targets and one with each target's sources.
//!
//! A symmetric relation has only the first, and both ends of a pair list each other there.

use std::marker::PhantomData;

use foldhash::HashMap;
use serde::de::Error as _;
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::base::{Entity, Result};
use crate::types::{Children, Link, Links, Parent, Readable, TypeInfo};

/// Any [`Relation`](crate::Relation), or the built-in [`Parent`], which only `set_parent` and `unparent` change.
///
/// ```
/// use rift::prelude::*;
///
/// fn count_sources<R: rift::ReadableRelation>(world: &World, target: Entity) -> usize {
///     world.sources::<R>(target).count()
/// }
///
/// let mut world = World::new();
/// let (cart, wheel) = (world.spawn(()), world.spawn(()));
/// world.set_parent(wheel, cart)?;
/// assert_eq!(count_sources::<Parent>(&world, cart), 1);
/// # Ok::<(), rift::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a relation",
    label = "needs `#[derive(Relation)]`",
    note = "a component is named without an arrow; to follow a handle in it, look the entity up in a `view`"
)]
pub trait ReadableRelation: Sized + Send + Sync + 'static {
    #[doc(hidden)]
    type Targets: TargetList<Data = Self> + Readable;
    #[doc(hidden)]
    type Sources: SourceList + Readable;
    #[doc(hidden)]
    const RULES: Rules;

    /// The type of a pair's data.
    #[doc(hidden)]
    fn __data_type() -> &'static TypeInfo;
}

/// The options of a relation.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub struct Rules {
    pub is_one: bool,
    pub is_symmetric: bool,
    pub despawns_sources: bool,
}

mod sealed {
    /// A join reads these lists without their types, so it must know every one.
    pub trait Sealed {}
}

/// The targets of one source. A list in a world is never empty.
#[doc(hidden)]
pub trait TargetList: sealed::Sealed + Sized + Send + Sync + 'static {
    type Data: Send + Sync + 'static;
    /// Whether it begins with one [`Link`]. If not, it begins with [`Links`].
    const IS_SINGLE: bool;

    /// `data` is absent only at the higher end of a symmetric pair.
    fn new(link: Link, data: Option<Self::Data>) -> Self;
    /// The targets in order, with holes.
    fn span(&self) -> &[Entity];
    fn count(&self) -> usize;
    fn has(&self, target: Entity) -> bool;
    /// Where the source stands in the list of `target`, if that is one of its targets.
    fn position_mut(&mut self, target: Entity) -> Option<&mut u32>;
    fn data(&self, target: Entity) -> Option<&Self::Data>;
    fn data_mut(&mut self, target: Entity) -> Option<&mut Self::Data>;
    /// The data of its only pair.
    fn into_data(self) -> Option<Self::Data>;

    fn as_many(&mut self) -> Option<&mut Many<Self::Data>> {
        None
    }

    /// The address of a pair's data, or null. It makes no reference to any pair's data.
    ///
    /// # Safety
    ///
    /// `list` points to a list that has `target`. If `WRITES`, it may be written and no other thread reads it.
    unsafe fn locate<const WRITES: bool>(list: *mut Self, target: Entity) -> *mut Self::Data;
}

/// [`TargetList::locate`] for a list whose type is known only at run time.
pub type Locate = unsafe fn(*mut u8, Entity) -> *mut u8;

/// # Safety
///
/// As for [`TargetList::locate`], and the list is an `L`.
pub unsafe fn locate<L: TargetList, const WRITES: bool>(list: *mut u8, target: Entity) -> *mut u8 {
    // SAFETY: the caller's promise is the same.
    unsafe { L::locate::<WRITES>(list.cast(), target).cast() }
}

/// The sources of one target. It begins with its [`Links`].
#[doc(hidden)]
pub trait SourceList: sealed::Sealed + Send + Sync + 'static {
    /// Up to this length it has no holes, so that it can be read as a slice without a copy.
    const GAPLESS_UP_TO: usize;

    fn new(links: Links) -> Self;
    fn links(&self) -> &Links;
    fn links_mut(&mut self) -> &mut Links;
}

/// The target of a `one` relation that is not symmetric.
#[derive(Clone, Copy)]
#[repr(C)]
#[doc(hidden)]
pub struct One<R> {
    link: Link,
    data: R,
}

/// The targets of any other relation.
#[derive(Clone)]
#[repr(C)]
#[doc(hidden)]
pub struct Many<R> {
    links: Links,
    /// By position in `links`: where the source stands in that target's list, and the pair's data.
    positions: Vec<u32>,
    data: Vec<Option<R>>,
    /// The position of each target, once there are too many to search.
    index: Option<Box<HashMap<Entity, u32>>>,
}

#[repr(transparent)]
#[doc(hidden)]
pub struct Sources<R>(Links, PhantomData<fn() -> R>);

impl<R> sealed::Sealed for One<R> {}
impl<R> sealed::Sealed for Many<R> {}
impl<R> sealed::Sealed for Sources<R> {}
impl sealed::Sealed for Parent {}
impl sealed::Sealed for Children {}

/// The calls that [`One`] and [`Parent`] share, given the paths to their link and their data.
macro_rules! single_target {
    (|$list:ident| $link:expr, $data:expr) => {
        const IS_SINGLE: bool = true;

        #[inline]
        fn span(&self) -> &[Entity] {
            let $list = self;
            std::slice::from_ref(&$link.target)
        }

        #[inline]
        fn count(&self) -> usize {
            1
        }

        #[inline]
        fn has(&self, target: Entity) -> bool {
            self.span() == [target]
        }

        #[inline]
        fn position_mut(&mut self, target: Entity) -> Option<&mut u32> {
            let $list = self;
            ($link.target == target).then_some(&mut $link.position)
        }

        #[inline]
        fn data(&self, target: Entity) -> Option<&Self::Data> {
            let $list = self;
            ($link.target == target).then_some(&$data)
        }

        #[inline]
        fn data_mut(&mut self, target: Entity) -> Option<&mut Self::Data> {
            let $list = self;
            ($link.target == target).then_some(&mut $data)
        }
    };
}

impl<R: Send + Sync + 'static> TargetList for One<R> {
    type Data = R;
    single_target!(|list| list.link, list.data);

    #[inline]
    fn new(link: Link, data: Option<R>) -> Self {
        Self { link, data: data.expect("only a symmetric pair has an end without data") }
    }

    fn into_data(self) -> Option<R> {
        Some(self.data)
    }

    unsafe fn locate<const WRITES: bool>(list: *mut Self, _: Entity) -> *mut R {
        // SAFETY: the caller promises that the pointer leads to a list.
        unsafe { &raw mut (*list).data }
    }
}

impl TargetList for Parent {
    type Data = Self;
    single_target!(|list| list.0, *list);

    #[inline]
    fn new(link: Link, _: Option<Self>) -> Self {
        Self(link)
    }

    fn into_data(self) -> Option<Self> {
        Some(self)
    }

    unsafe fn locate<const WRITES: bool>(list: *mut Self, _: Entity) -> *mut Self {
        list
    }
}

/// A longer list gets an index.
const LONGEST_SEARCH: usize = 16;

impl<R> Many<R> {
    fn empty() -> Self {
        Self { links: Links::default(), positions: Vec::new(), data: Vec::new(), index: None }
    }

    #[inline]
    fn find(&self, target: Entity) -> Option<usize> {
        match &self.index {
            Some(index) => index.get(&target).copied(),
            None => self.links.positions().find(|&(_, other)| other == target).map(|(position, _)| position),
        }
        .map(|position| position as usize)
    }

    /// The target must be new.
    pub fn push(&mut self, link: Link, data: Option<R>) {
        if let Some(index) = &mut self.index {
            index.insert(link.target, self.links.end());
        }
        self.links.push(link.target);
        self.positions.push(link.position);
        self.data.push(data);
        if self.index.is_none() && self.links.len() > LONGEST_SEARCH {
            self.reindex();
        }
    }

    /// Takes out a pair, and returns its data.
    pub fn remove(&mut self, target: Entity) -> Option<R> {
        let position = self.find(target)?;
        let data = self.data[position].take();
        self.index.iter_mut().for_each(|index| _ = index.remove(&target));
        self.links.remove(position as u32);
        if self.links.is_mostly_holes() {
            for (new, (old, _)) in self.links.positions().enumerate() {
                self.positions.swap(new, old as usize);
                self.data.swap(new, old as usize);
            }
            self.links.compact(|_, _| ());
            self.reindex();
        }
        self.positions.truncate(self.links.end() as usize);
        self.data.truncate(self.links.end() as usize);
        data
    }

    fn reindex(&mut self) {
        let positions = self.links.positions().map(|(position, target)| (target, position));
        self.index = (self.links.len() > LONGEST_SEARCH).then(|| Box::new(positions.collect()));
    }
}

impl<R: Send + Sync + 'static> TargetList for Many<R> {
    type Data = R;
    const IS_SINGLE: bool = false;

    fn new(link: Link, data: Option<R>) -> Self {
        let mut many = Self::empty();
        many.push(link, data);
        many
    }

    #[inline]
    fn span(&self) -> &[Entity] {
        self.links.span()
    }

    #[inline]
    fn count(&self) -> usize {
        self.links.len()
    }

    #[inline]
    fn has(&self, target: Entity) -> bool {
        self.find(target).is_some()
    }

    #[inline]
    fn position_mut(&mut self, target: Entity) -> Option<&mut u32> {
        self.find(target).map(|position| &mut self.positions[position])
    }

    #[inline]
    fn data(&self, target: Entity) -> Option<&R> {
        self.data[self.find(target)?].as_ref()
    }

    #[inline]
    fn data_mut(&mut self, target: Entity) -> Option<&mut R> {
        self.find(target).and_then(|position| self.data[position].as_mut())
    }

    fn into_data(mut self) -> Option<R> {
        self.data.pop()?
    }

    fn as_many(&mut self) -> Option<&mut Self> {
        Some(self)
    }

    unsafe fn locate<const WRITES: bool>(list: *mut Self, target: Entity) -> *mut R {
        // SAFETY: the caller vouches for the list. The data lies in an allocation of its own, of which only the entry of
        // this pair is touched, and `data` is as long as `links`.
        unsafe {
            let Some(position) = (*list).find(target) else { return std::ptr::null_mut() };
            let data = match WRITES {
                true => (*(*list).data.as_mut_ptr().add(position)).as_mut().map(std::ptr::from_mut),
                false => {
                    (*(*list).data.as_ptr().add(position)).as_ref().map(|data| std::ptr::from_ref(data).cast_mut())
                }
            };
            data.unwrap_or_default()
        }
    }
}

impl<R: 'static> SourceList for Sources<R> {
    const GAPLESS_UP_TO: usize = 0;

    fn new(links: Links) -> Self {
        Self(links, PhantomData)
    }

    #[inline]
    fn links(&self) -> &Links {
        &self.0
    }

    #[inline]
    fn links_mut(&mut self) -> &mut Links {
        &mut self.0
    }
}

impl SourceList for Children {
    const GAPLESS_UP_TO: usize = 8;

    fn new(links: Links) -> Self {
        Self::new(links)
    }

    #[inline]
    fn links(&self) -> &Links {
        &self.links
    }

    #[inline]
    fn links_mut(&mut self) -> &mut Links {
        self.gapless.take();
        &mut self.links
    }
}

impl<R> Clone for Sources<R> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<R> Serialize for Sources<R> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de, R> Deserialize<'de> for Sources<R> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Links::deserialize(deserializer).map(|links| Self(links, PhantomData))
    }
}

/// Builds a list from its saved pairs. Their positions are found once both pools are loaded.
///
/// A pair is its target and an array that holds its data or, at the higher end of a symmetric pair, nothing. An `Option`
/// would not do, as a save cannot tell `Some(())` from `None`.
pub fn list_from_saved<L: TargetList>(pairs: Vec<(Entity, Vec<L::Data>)>) -> Result<L, &'static str> {
    let mut list: Option<L> = None;
    for (target, mut data) in pairs {
        let (link, only) = (Link { target, position: Link::UNPLACED }, data.pop());
        if !data.is_empty() || only.is_none() && L::IS_SINGLE || target.slot == Links::HOLE {
            return Err("a pair has one target and one value");
        }
        match list.as_mut().map(L::as_many) {
            None => list = Some(L::new(link, only)),
            Some(Some(many)) if many.find(target).is_none() => many.push(link, only),
            Some(Some(_)) => return Err("a target is listed twice"),
            Some(None) => return Err("the relation is `one`, but an entity has several targets"),
        }
    }
    list.ok_or("a list of targets is empty")
}

macro_rules! saved_as_pairs {
    ($($list:ident)*) => {$(
        impl<R: Serialize + Send + Sync + 'static> Serialize for $list<R> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let mut pairs = serializer.serialize_seq(Some(self.count()))?;
                for &target in self.span().iter().filter(|target| target.slot != Links::HOLE) {
                    pairs.serialize_element(&(target, self.data(target).as_slice()))?;
                }
                pairs.end()
            }
        }

        impl<'de, R: Deserialize<'de> + Send + Sync + 'static> Deserialize<'de> for $list<R> {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                list_from_saved(Vec::deserialize(deserializer)?).map_err(D::Error::custom)
            }
        }
    )*};
}
saved_as_pairs!(One Many);
