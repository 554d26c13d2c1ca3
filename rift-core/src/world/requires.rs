//! Adding the components that others require.

use smallvec::SmallVec;

use super::components::Attach;
use super::{Bundle, Component, ComponentSink, TypeVisitor, World};
use crate::base::Entity;

/// What the derive writes for `requires(…)`.
pub type Require = fn(&mut Requirements<'_>);

/// One entity that has just got a bundle.
#[doc(hidden)]
pub struct Requirements<'w> {
    world: &'w mut World,
    entity: Entity,
    /// Those of the bundle, and then of each component added since. Taking them in order lets the nearest one win.
    queue: SmallVec<[Require; 8]>,
    wanted: Wanted,
}

/// Which of the missing components to add.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wanted {
    All,
    #[cfg_attr(not(feature = "reflect"), expect(dead_code, reason = "only scenes ask for it"))]
    Transient,
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` is required, but has no default",
    label = "derive `Default` for it, or give a value: `{Self} = …`"
)]
pub trait RequiredByDefault {
    fn make() -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Default> RequiredByDefault for T {
    fn make() -> Self {
        Self::default()
    }
}

impl Requirements<'_> {
    pub fn add_default<T: Component + RequiredByDefault>(&mut self) {
        self.add(T::make);
    }

    /// Adds a `T` unless the entity has one.
    pub fn add<T: Component>(&mut self, make: fn() -> T) {
        if (T::TRANSIENT || self.wanted == Wanted::All) && !self.world.has::<T>(self.entity) {
            self.world.hold_panic_of(|world| Attach(world, self.entity).put(make()));
            self.queue.extend(T::REQUIRES.filter(|_| self.world.has::<T>(self.entity)));
        }
    }
}

impl World {
    /// An optimised build folds this away for a bundle that requires nothing.
    #[inline(always)]
    pub(super) fn add_requirements_of<B: Bundle>(&mut self, entity: Entity) {
        struct Any(bool);
        impl TypeVisitor for Any {
            #[inline(always)]
            fn visit<T: Component>(&mut self) {
                self.0 |= T::REQUIRES.is_some();
            }
        }
        let mut any = Any(false);
        B::__types(&mut any);
        if any.0 {
            let mut queue = SmallVec::new();
            B::__types(&mut queue);
            self.add_requirements(entity, queue, Wanted::All);
        }
    }

    pub(super) fn add_requirements(&mut self, entity: Entity, queue: SmallVec<[Require; 8]>, wanted: Wanted) {
        let (mut requirements, mut next) = (Requirements { world: self, entity, queue, wanted }, 0);
        while let Some(&require) = requirements.queue.get(next) {
            require(&mut requirements);
            next += 1;
        }
    }
}

impl TypeVisitor for SmallVec<[Require; 8]> {
    fn visit<T: Component>(&mut self) {
        self.extend(T::REQUIRES);
    }
}
