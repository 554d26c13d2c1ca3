//! The parts of a [`Description`] that need more of a type than the world's own traits ask.

use std::marker::PhantomData;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::change::{ExactForm, SavedForm};
use crate::types::{Description, Migrate};

#[diagnostic::on_unimplemented(
    message = "`{Self}` is marked `serializable`, which needs `Clone` and serde",
    label = "needs `#[derive(Clone, Serialize, Deserialize)]`"
)]
#[doc(hidden)]
pub trait Saveable: Sized {
    fn describe(
        description: Description<Self>,
        name: Option<&str>,
        version: u32,
        migrate: Option<Migrate<Self>>,
    ) -> Description<Self>;
}

#[diagnostic::do_not_recommend]
impl<T: Clone + Serialize + DeserializeOwned + Send + Sync + 'static> Saveable for T {
    fn describe(
        description: Description<Self>,
        name: Option<&str>,
        version: u32,
        migrate: Option<Migrate<Self>>,
    ) -> Description<Self> {
        #[cfg(feature = "reflect")]
        let description = description.attach(crate::reflect::Mirror::of::<T>());
        description.cloneable().encodable(name, version, migrate).attach(SavedForm::of::<T>())
    }
}

impl<T: Send + Sync + 'static> Description<T> {
    pub fn serializable(self, name: Option<&'static str>, version: u32, migrate: Option<Migrate<T>>) -> Self
    where
        T: Saveable,
    {
        T::describe(self, name, version, migrate)
    }

    /// `swap` exchanges the field at a place in `properties`, which lets an editor write that field alone.
    pub fn swapping(self, swap: fn(&mut T, &mut T, usize)) -> Self {
        if cfg!(feature = "reflect") { self.attach(swap) } else { self }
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

impl<T: Clone + PartialEq + Send + Sync + 'static> Detect<T> {
    /// `difference` compares the bits of every field, and gives 0 if they are the same. It gives `None` if it cannot see into one of them.
    pub fn if_plain<StandIn>(
        self,
        _: PhantomData<StandIn>,
        difference: impl Fn(&T, &T) -> Option<u32> + Copy + Send + Sync + 'static,
    ) -> Self {
        // A copy of a value that has a `Drop` could be noticed, so the log makes one only where `changed` asks for it.
        if const { std::mem::needs_drop::<T>() } { self } else { Self(self.0.attach(ExactForm::of(difference))) }
    }
}

#[doc(hidden)]
pub trait Undetected: Sized {
    fn if_plain<StandIn>(self, _: PhantomData<StandIn>, _: impl Fn(&StandIn, &StandIn) -> Option<u32>) -> Self {
        self
    }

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
