//! What a derive would say of the built-in components.

use crate::types::{Children, Description, Inactive, Name, Parent, Readable};
use crate::world::Component;

#[diagnostic::do_not_recommend]
impl Component for Inactive {
    fn __describe() -> Description<Self> {
        Description::new().serializable(Some("rift.inactive"), 1, None).copyable().comparable()
    }
}

macro_rules! read_only {
    ($($builtin:ident $saved_name:literal)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Readable for $builtin {
            fn __stored_description() -> Description<Self> {
                Description::new().serializable(Some($saved_name), 1, None).comparable()
            }
        }
    )*};
}
read_only!(Name "rift.name" Parent "rift.parent" Children "rift.children");
