use std::any::{TypeId, type_name};

use super::Component;
use crate::base::{Error, Result, short_name, without_paths};

/// A component, a tuple of bundles, or a struct with `#[derive(Bundle)]`.
///
/// ```
/// use rift::prelude::*;
///
/// #[derive(Component)] struct Health(i32);
/// #[derive(Component)] struct Hostile;
/// #[derive(Component)] struct Boss;
/// #[derive(Bundle)] struct Monster { health: Health, hostile: Hostile }
///
/// let mut world = World::new();
/// let dragon = world.spawn((Monster { health: Health(90), hostile: Hostile }, Boss));
/// assert!(world.has::<Hostile>(dragon) && world.has::<Boss>(dragon));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a bundle",
    label = "expected a component, a tuple of components or a `#[derive(Bundle)]` struct",
    note = "each part needs `#[derive(Component)]` or `#[derive(Bundle)]`"
)]
pub trait Bundle: Sized + Send + 'static {
    #[doc(hidden)]
    fn __types(visitor: &mut impl TypeVisitor);

    /// Hands over the components in the order of `__types`.
    #[doc(hidden)]
    fn __unpack(self, sink: &mut impl ComponentSink);
}

#[doc(hidden)]
pub trait TypeVisitor {
    fn visit<T: Component>(&mut self);
}

#[doc(hidden)]
pub trait ComponentSink {
    fn put<T: Component>(&mut self, component: T);
}

#[diagnostic::do_not_recommend]
impl<T: Component> Bundle for T {
    #[inline(always)]
    fn __types(visitor: &mut impl TypeVisitor) {
        visitor.visit::<T>();
    }

    #[inline(always)]
    fn __unpack(self, sink: &mut impl ComponentSink) {
        sink.put(self);
    }
}

macro_rules! tuple_bundle {
    ($($part:ident $index:tt)*) => {
        impl<$($part: Bundle),*> Bundle for ($($part,)*) {
            #[inline(always)]
            fn __types(_visitor: &mut impl TypeVisitor) {
                $($part::__types(_visitor);)*
            }

            #[inline(always)]
            fn __unpack(self, _sink: &mut impl ComponentSink) {
                $(self.$index.__unpack(_sink);)*
            }
        }
    };
}
for_each_tuple!(tuple_bundle);

/// Refuses a bundle that holds a type twice. An optimised build folds the whole check away.
#[inline(always)]
pub fn check_distinct<B: Bundle>() -> Result<()> {
    struct Count(TypeId, u32);
    impl TypeVisitor for Count {
        #[inline(always)]
        fn visit<T: Component>(&mut self) {
            self.1 += u32::from(self.0 == TypeId::of::<T>());
        }
    }

    struct Repeated<B>(Option<&'static str>, std::marker::PhantomData<B>);
    impl<B: Bundle> TypeVisitor for Repeated<B> {
        #[inline(always)]
        fn visit<T: Component>(&mut self) {
            let mut count = Count(TypeId::of::<T>(), 0);
            B::__types(&mut count);
            if count.1 > 1 {
                self.0 = Some(type_name::<T>());
            }
        }
    }

    let mut repeated = Repeated::<B>(None, std::marker::PhantomData);
    B::__types(&mut repeated);
    match repeated.0 {
        None => Ok(()),
        Some(name) => Err(Error::RepeatedComponent { bundle: short_name::<B>(), component: without_paths(name) }),
    }
}
