//! The parts of a [`Description`] that need more of a type than the world's own traits ask.

use std::marker::PhantomData;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::change::{ExactForm, SavedForm};
use crate::storage::{Many, One};
use crate::types::{Description, Migrate, saved_name};
use crate::world::Relation;

#[diagnostic::on_unimplemented(
    message = "`{Self}` is marked `serializable`, which needs `Clone` and serde",
    label = "needs `#[derive(Clone, Serialize, Deserialize)]`"
)]
#[doc(hidden)]
pub trait Saveable: Sized {
    fn describe(
        description: Description<Self>,
        name: String,
        version: u32,
        migrate: Option<Migrate<Self>>,
    ) -> Description<Self>;

    /// The lists that hold the pairs of a relation with this data.
    fn describe_one() -> Description<One<Self>>
    where
        Self: Relation;
    fn describe_many() -> Description<Many<Self>>
    where
        Self: Relation;
}

#[diagnostic::do_not_recommend]
impl<T: Clone + Serialize + DeserializeOwned + Send + Sync + 'static> Saveable for T {
    fn describe(
        description: Description<Self>,
        name: String,
        version: u32,
        migrate: Option<Migrate<Self>>,
    ) -> Description<Self> {
        #[cfg(feature = "reflect")]
        let description = description.attach(crate::reflect::Mirror::of::<T>());
        description.cloneable().encodable(name, version, migrate).attach(SavedForm::of::<T>())
    }

    fn describe_one() -> Description<One<Self>>
    where
        Self: Relation,
    {
        super::relation::saved_targets()
    }

    fn describe_many() -> Description<Many<Self>>
    where
        Self: Relation,
    {
        super::relation::saved_targets()
    }
}

impl<T: Send + Sync + 'static> Description<T> {
    pub fn serializable(self, name: Option<&'static str>, version: u32, migrate: Option<Migrate<T>>) -> Self
    where
        T: Saveable,
    {
        T::describe(self, saved_name::<T>(name), version, migrate)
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

impl<R: Saveable + Relation> Detect<R> {
    pub fn saved_in_one(self) -> Detect<One<R>> {
        Detect(R::describe_one())
    }

    pub fn saved_in_many(self) -> Detect<Many<R>> {
        Detect(R::describe_many())
    }
}

#[doc(hidden)]
pub trait Undetected: Sized {
    type Described: Send + Sync + 'static;

    fn saved_in_one(self) -> Detect<One<Self::Described>> {
        Detect(Description::new())
    }

    fn saved_in_many(self) -> Detect<Many<Self::Described>> {
        Detect(Description::new())
    }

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

impl<T: Send + Sync + 'static> Undetected for Detect<T> {
    type Described = T;
}
