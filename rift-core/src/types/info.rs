//! What the derives say about a type, and its erased form.

use std::any::{Any, TypeId, type_name};
use std::marker::PhantomData;
use std::sync::{LazyLock, Mutex, PoisonError};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Cloner, Codec, Event, Migrate, Plain, Readable, Resource, Shape, Slice, Values};
use crate::base::{Error, ListMap, Result, without_paths};

/// The part that a type plays. One type may play several, each with its own markings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    Component,
    Resource,
    Event,
    /// The data of a pair.
    Relation,
    /// Kept by the engine for itself, as a group's keys are.
    Internal,
}

/// A field, as `#[property]` describes it to editors.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Property {
    pub name: &'static str,
    /// The field's type as it is written.
    pub type_name: &'static str,
    pub range: Option<(f64, f64)>,
    pub hint: Option<&'static str>,
    pub hidden: bool,
}

/// The heading that editors list a type under.
struct Category(&'static str);

/// A type's `PartialEq`.
pub type Equal = fn(Slice<'_>, Slice<'_>) -> bool;

/// Everything that the engine knows about a type without naming it.
#[doc(hidden)]
pub struct TypeInfo {
    pub(crate) shape: Shape,
    pub(crate) role: Role,
    pub(crate) full_name: &'static str,
    pub(crate) transient: bool,
    pub(crate) cloner: Option<Cloner>,
    pub(crate) equal: Option<Equal>,
    pub(crate) codec: Option<Codec>,
    /// What the layers above know of the type, such as its hooks. Each finds its own by type.
    attachments: Vec<Box<dyn Any + Send + Sync>>,
}

impl TypeInfo {
    pub fn component<T: Readable>() -> &'static Self {
        // A function and no closure, since a debug build compiles three for each of those.
        fn describe<T: Readable>() -> TypeInfo {
            T::__stored_description().info
        }
        Self::find_or_leak(TypeId::of::<T>(), Role::Component, &(describe::<T> as fn() -> Self))
    }

    pub fn resource<T: Resource>() -> &'static Self {
        Self::intern(Role::Resource, || T::__describe().transient_if(T::TRANSIENT))
    }

    pub fn event<T: Event>() -> &'static Self {
        Self::intern(Role::Event, || T::__describe().transient_if(T::TRANSIENT))
    }

    /// Enough to keep values of `T` in a pool of the engine's own.
    pub(crate) fn internal<T: Send + Sync + 'static>() -> &'static Self {
        Self::intern(Role::Internal, Description::<T>::new)
    }

    pub(crate) fn intern<T: 'static>(role: Role, describe: fn() -> Description<T>) -> &'static Self {
        Self::find_or_leak(TypeId::of::<T>(), role, &|| describe().info)
    }

    fn find_or_leak(id: TypeId, role: Role, describe: &dyn Fn() -> Self) -> &'static Self {
        type Known = ListMap<(TypeId, Role), &'static TypeInfo>;
        static KNOWN: LazyLock<Mutex<Known>> = LazyLock::new(Mutex::default);

        let lock = || KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = lock().get(&(id, role)) {
            return known;
        }
        // Outside the lock, because one description may ask for another.
        let info = Self { role, ..describe() };
        let mut known = lock();
        match known.get(&(id, role)) {
            Some(of_another_thread) => of_another_thread,
            None => known.get_or_insert((id, role), Box::leak(Box::new(info))),
        }
    }

    #[inline]
    pub(crate) fn id(&self) -> TypeId {
        self.shape.id()
    }

    pub fn name(&self) -> String {
        without_paths(self.full_name)
    }

    #[inline]
    pub fn category(&self) -> Option<&'static str> {
        Some(self.attachment::<Category>()?.0)
    }

    #[inline]
    pub fn properties(&self) -> &'static [Property] {
        self.attachment::<&[Property]>().copied().unwrap_or_default()
    }

    pub(crate) fn attach(&mut self, attachment: impl Any + Send + Sync) {
        self.attachments.push(Box::new(attachment));
    }

    pub(crate) fn attachment<A: 'static>(&self) -> Option<&A> {
        self.attachment_by_id(TypeId::of::<A>())?.downcast_ref()
    }

    #[inline]
    fn attachment_by_id(&self, id: TypeId) -> Option<&dyn Any> {
        for attachment in &self.attachments {
            let attachment: &dyn Any = &**attachment;
            if attachment.type_id() == id {
                return Some(attachment);
            }
        }
        None
    }

    pub(crate) fn cloner(&self) -> Result<&Cloner> {
        self.cloner.as_ref().ok_or_else(|| Error::NotCloneable { type_name: self.name() })
    }

    pub(crate) fn codec(&self) -> Result<&Codec> {
        self.codec.as_ref().ok_or_else(|| Error::NotSerializable { type_name: self.name() })
    }

    pub(crate) fn unencodable(&self, reason: impl ToString) -> Error {
        Error::Unencodable { type_name: self.name(), reason: reason.to_string() }
    }
}

impl PartialEq for TypeInfo {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl std::fmt::Debug for TypeInfo {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.name())
    }
}

/// Attached to a resource that is marked `default`. It puts the default value into an empty cell.
pub struct MakeDefault(pub fn(&mut Values));

#[diagnostic::on_unimplemented(
    message = "`{Self}` is marked `default`, but has none",
    label = "needs `#[derive(Default)]`"
)]
#[doc(hidden)]
pub trait Defaultable {
    fn make() -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Default> Defaultable for T {
    fn make() -> Self {
        Self::default()
    }
}

/// Builds the [`TypeInfo`] of `T`. Being typed, it cannot pair one type with another's functions.
#[doc(hidden)]
pub struct Description<T> {
    pub(crate) info: TypeInfo,
    marker: PhantomData<fn(T) -> T>,
}

impl<T: Send + Sync + 'static> Description<T> {
    #[expect(clippy::new_without_default, reason = "only generated code calls it")]
    pub fn new() -> Self {
        let info = TypeInfo {
            shape: Shape::of::<T>(),
            role: Role::Component,
            full_name: type_name::<T>(),
            transient: false,
            cloner: None,
            equal: None,
            codec: None,
            attachments: Vec::new(),
        };
        Self { info, marker: PhantomData }
    }

    pub fn cloneable(mut self) -> Self
    where
        T: Clone,
    {
        self.info.cloner = Some(Cloner::of::<T>());
        self
    }

    pub fn copyable(mut self) -> Self
    where
        T: Copy,
    {
        self.info.cloner = Some(Cloner::bitwise::<T>());
        self
    }

    pub fn comparable(mut self) -> Self
    where
        T: PartialEq,
    {
        self.info.equal = Some(|a, b| a.of::<T>() == b.of::<T>());
        self
    }

    pub(crate) fn encodable(mut self, name: String, version: u32, migrate: Option<Migrate<T>>) -> Self
    where
        T: Serialize + DeserializeOwned,
    {
        self.info.codec = Some(Codec::of::<T>(name, version, migrate));
        self
    }

    pub(crate) fn plain(mut self, name: &str) -> Self
    where
        T: Plain,
    {
        self.info.codec = Some(Codec::plain::<T>(name));
        self
    }

    pub fn category(mut self, category: &'static str) -> Self {
        self.info.attach(Category(category));
        self
    }

    pub fn properties(mut self, properties: &'static [Property]) -> Self {
        self.info.attach(properties);
        self
    }

    /// Lets the world make a missing resource.
    pub fn made_by_default(self) -> Self
    where
        T: Defaultable,
    {
        self.attach(MakeDefault(|cell| cell.push(T::make())))
    }

    /// Names another type in errors, for a type of the engine's that holds the user's.
    pub(crate) fn named_after<Named>(mut self) -> Self {
        self.info.full_name = type_name::<Named>();
        self
    }

    pub(crate) fn transient_if(mut self, transient: bool) -> Self {
        self.info.transient = transient;
        self
    }

    pub(crate) fn attach(mut self, attachment: impl Any + Send + Sync) -> Self {
        self.info.attach(attachment);
        self
    }
}
