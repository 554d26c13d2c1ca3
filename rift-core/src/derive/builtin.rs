//! What a derive would say of the built-in types.

use serde::de::DeserializeOwned;

use crate::change::SavedForm;
use crate::persist::LinkedType;
use crate::types::{Children, Description, Event, Inactive, Name, Panicked, Parent, Plain, Readable, TypeInfo};
use crate::world::{Component, RelationInfo};

fn built_in<T: Plain + Clone + Eq + DeserializeOwned + Send + Sync>(saved_name: &str) -> Description<T> {
    let description = Description::new().plain(saved_name).comparable();
    #[cfg(feature = "reflect")]
    let description = description.attach(crate::reflect::Mirror::of::<T>());
    description
}

fn built_in_component<T: Plain + Clone + Eq + DeserializeOwned + Send + Sync>(saved_name: &str) -> Description<T> {
    built_in(saved_name).attach(SavedForm::by_equality::<T>())
}

#[diagnostic::do_not_recommend]
impl Component for Inactive {
    fn __describe() -> Description<Self> {
        built_in_component("rift.inactive").copyable()
    }
}

#[diagnostic::do_not_recommend]
impl Event for Panicked {
    fn __describe() -> Description<Self> {
        built_in("rift.panicked").cloneable()
    }
}
inventory::submit!(LinkedType(TypeInfo::event::<Panicked>));

macro_rules! read_only {
    ($($builtin:ident $saved_name:literal $(of $relation:ident)?;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Readable for $builtin {
            fn __stored_description() -> Description<Self> {
                built_in_component($saved_name).cloneable() $(.attach(RelationInfo::of::<$relation>()))?
            }
        }
    )*};
}
read_only! {
    Name "rift.name";
    Parent "rift.parent" of Parent;
    Children "rift.children" of Parent;
}
