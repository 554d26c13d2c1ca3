//! What the derives say about a type, and its erased form.

use std::any::{TypeId, type_name};
use std::marker::PhantomData;
use std::sync::{LazyLock, Mutex, PoisonError};

use hashbrown::HashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::persist::{Codec, Migrate};
use crate::storage::{Cloner, Shape, Slice};
use crate::type_name::without_paths;
use crate::{Commands, Component, Entity, Event, Readable, Resource};

/// The part that a type plays. One type may play several, each with its own markings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    Component,
    Resource,
    Event,
}

impl std::fmt::Display for Role {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Component => "component",
            Self::Resource => "resource",
            Self::Event => "event",
        })
    }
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

/// Everything that the engine knows about a type without naming it.
#[doc(hidden)]
pub struct TypeInfo {
    pub(crate) shape: Shape,

    pub(crate) role: Role,
    pub(crate) full_name: &'static str,
    pub(crate) transient: bool,
    pub(crate) cloner: Option<Cloner>,
    pub(crate) equal: Option<fn(Slice<'_>, Slice<'_>) -> bool>,
    pub(crate) codec: Option<Codec>,
    pub(crate) on_detach: Option<fn(Entity, Slice<'_>, &Commands<'_>)>,
    #[cfg(feature = "reflect")]
    pub(crate) placing: Option<crate::reflect::Placing>,
    #[cfg(feature = "reflect")]
    pub(crate) swap_field: Option<crate::reflect::ErasedSwap>,
    pub category: Option<&'static str>,
    pub properties: &'static [Property],
}

impl TypeInfo {
    pub fn component<T: Readable>() -> &'static Self {
        Self::intern(TypeId::of::<T>(), Role::Component, || T::__stored_description().info)
    }

    pub fn resource<T: Resource>() -> &'static Self {
        Self::intern(TypeId::of::<T>(), Role::Resource, || Self { transient: T::TRANSIENT, ..T::__describe().info })
    }

    pub fn event<T: Event>() -> &'static Self {
        Self::intern(TypeId::of::<T>(), Role::Event, || Self { transient: T::TRANSIENT, ..T::__describe().info })
    }

    pub(crate) fn intern(id: TypeId, role: Role, describe: fn() -> Self) -> &'static Self {
        type Known = HashMap<(TypeId, Role), &'static TypeInfo>;
        static KNOWN: LazyLock<Mutex<Known>> = LazyLock::new(Mutex::default);

        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);

        known.entry((id, role)).or_insert_with(|| Box::leak(Box::new(Self { role, ..describe() })))
    }

    #[inline]
    pub(crate) fn id(&self) -> TypeId {
        self.shape.id()
    }

    pub fn name(&self) -> String {
        without_paths(self.full_name)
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

#[diagnostic::on_unimplemented(
    message = "`{Self}` is marked `serializable`, which needs `Clone` and serde",
    label = "needs `#[derive(Clone, Serialize, Deserialize)]`"
)]
#[doc(hidden)]
pub trait Saveable: Sized {
    fn functions(name: Option<&str>, version: u32, migrate: Option<Migrate<Self>>) -> (Option<Cloner>, Option<Codec>);
}

#[diagnostic::do_not_recommend]
impl<T: Clone + Serialize + DeserializeOwned + 'static> Saveable for T {
    fn functions(name: Option<&str>, version: u32, migrate: Option<Migrate<Self>>) -> (Option<Cloner>, Option<Codec>) {
        (Some(Cloner::of::<T>()), Some(Codec::of::<T>(name, version, migrate)))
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
            on_detach: None,
            #[cfg(feature = "reflect")]
            placing: None,
            #[cfg(feature = "reflect")]
            swap_field: None,
            category: None,
            properties: &[],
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

    pub fn serializable(mut self, name: Option<&'static str>, version: u32, migrate: Option<Migrate<T>>) -> Self
    where
        T: Saveable,
    {
        (self.info.cloner, self.info.codec) = T::functions(name, version, migrate);
        self
    }

    pub fn category(mut self, category: &'static str) -> Self {
        self.info.category = Some(category);
        self
    }

    pub fn properties(mut self, properties: &'static [Property]) -> Self {
        self.info.properties = properties;
        self
    }

    /// `swap` exchanges the field at a place in `properties`, which lets an editor write that field alone.
    #[cfg_attr(not(feature = "reflect"), expect(unused_mut, unused_variables, reason = "there are no editors"))]
    pub fn swapping(mut self, swap: fn(&mut T, &mut T, usize)) -> Self {
        #[cfg(feature = "reflect")]
        {
            self.info.swap_field = Some(Box::new(swap));
        }
        self
    }

    pub(crate) fn of_component(mut self) -> Self
    where
        T: Component,
    {
        self.info.transient = T::TRANSIENT;
        #[cfg(feature = "reflect")]
        {
            self.info.placing = Some(crate::reflect::Placing::of::<T>());
        }
        if T::ON_DETACH.is_some() {
            self.info.on_detach = Some(|entity, value, commands| {
                if let Some(hook) = T::ON_DETACH {
                    hook(entity, &value.of::<T>()[0], commands);
                }
            });
        }
        self
    }
}

/// Lets a derive use `Clone`, `Copy` or `PartialEq` where a concrete type has it: the inherent method wins if its
/// bound holds, and [`Undetected`] stands in otherwise.
#[doc(hidden)]
pub struct Detect<T>(pub Description<T>);

impl<T: Clone + Send + Sync + 'static> Detect<T> {
    pub fn if_clone(self) -> Self {
        Self(self.0.cloneable())
    }
}

impl<T: Copy + Send + Sync + 'static> Detect<T> {
    pub fn if_copy(self) -> Self {
        Self(self.0.copyable())
    }
}

impl<T: PartialEq + Send + Sync + 'static> Detect<T> {
    pub fn if_partial_eq(self) -> Self {
        Self(self.0.comparable())
    }
}

#[doc(hidden)]
pub trait Undetected: Sized {
    fn if_clone(self) -> Self {
        self
    }

    fn if_copy(self) -> Self {
        self
    }

    fn if_partial_eq(self) -> Self {
        self
    }
}

impl<T> Undetected for Detect<T> {}
