//! What a derive would say of the built-in types.

use crate::persist::LinkedType;
use crate::types::{Children, Description, Event, Inactive, Name, Panicked, Parent, Readable, TypeInfo};
use crate::world::{Component, RelationInfo};

#[diagnostic::do_not_recommend]
impl Component for Inactive {
    fn __describe() -> Description<Self> {
        Description::new().serializable(Some("rift.inactive"), 1, None).copyable().comparable()
    }
}

#[diagnostic::do_not_recommend]
impl Event for Panicked {
    fn __describe() -> Description<Self> {
        Description::new().serializable(Some("rift.panicked"), 1, None).comparable()
    }
}
inventory::submit!(LinkedType(TypeInfo::event::<Panicked>));

macro_rules! read_only {
    ($($builtin:ident $saved_name:literal $(of $relation:ident)?;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Readable for $builtin {
            fn __stored_description() -> Description<Self> {
                Description::new().serializable(Some($saved_name), 1, None).comparable() $(.attach(RelationInfo::of::<$relation>()))?
            }
        }
    )*};
}
read_only! {
    Name "rift.name";
    Parent "rift.parent" of Parent;
    Children "rift.children" of Parent;
}
