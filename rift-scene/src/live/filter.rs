//! Filtering by the names of components.

use rift_core::__private::TypeInfo;
use rift_core::{Candidate, Filter};

use super::components::RunTime;
use super::kind::rust_type;
use crate::Value;

/// Lets a [`Filter`] name a component as a scene does, whether it has a Rust type or not.
///
/// Each method panics if two Rust components are saved under that name.
///
/// ```
/// use rift::prelude::*;
/// use rift::scene::{Scene, SceneFilter, SceneWorld};
///
/// let mut world = World::new();
/// world.load_scene(&Scene::parse("keep.scene.toml", r#"
///     scene.name = "Keep"
///     entities = { hall = {}, gate.door.locked = true, hatch.door.locked = false }
/// "#)?)?;
/// assert_eq!(world.matching(&Filter::new().with_named("door")).count(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait SceneFilter: Sized + sealed::Sealed {
    /// Keeps the entities that have the component.
    #[must_use]
    fn with_named(self, component: &str) -> Self;

    /// Keeps the entities that lack the component.
    #[must_use]
    fn without_named(self, component: &str) -> Self;

    /// Lets a predicate read the component without requiring it.
    #[must_use]
    fn maybe_named(self, component: &str) -> Self;
}

#[track_caller]
fn term(filter: Filter, component: &str, wanted: Option<bool>) -> Filter {
    match rust_type(component) {
        Ok(Some(ty)) => filter.__term(ty.0, None, wanted),
        Ok(None) => filter.__term(TypeInfo::component::<RunTime>(), Some(component), wanted),
        Err(error) => panic!("{error}"),
    }
}

impl SceneFilter for Filter {
    fn with_named(self, component: &str) -> Self {
        term(self, component, Some(true))
    }

    fn without_named(self, component: &str) -> Self {
        term(self, component, Some(false))
    }

    fn maybe_named(self, component: &str) -> Self {
        term(self, component, None)
    }
}

/// Lets a filter's predicate read run-time components.
///
/// ```
/// use rift::prelude::*;
/// use rift::scene::{Scene, SceneCandidate, SceneFilter, SceneWorld};
///
/// let mut world = World::new();
/// world.load_scene(&Scene::parse("keep.scene.toml", r#"
///     scene.name = "Keep"
///     entities = { hall = {}, gate.door.locked = true, hatch.door.locked = false }
/// "#)?)?;
/// let locked = Filter::new()
///     .with_named("door")
///     .such_that(|it| it.named("door").and_then(|door| door.get("locked")) == Some(&true.into()));
/// assert!(world.matching(&locked).eq(world.by_name("gate")));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait SceneCandidate<'a>: sealed::Sealed {
    /// The run-time component with this name, if the entity has it.
    ///
    /// # Panics
    ///
    /// If the filter does not name the component, or it has a Rust type, which `get` reads.
    fn named(&self, component: &str) -> Option<&'a Value>;
}

impl<'a> SceneCandidate<'a> for Candidate<'a> {
    #[track_caller]
    fn named(&self, component: &str) -> Option<&'a Value> {
        let Some(found) = self.__labelled::<RunTime>(component) else {
            panic!(
                "a filter's predicate reads `{component}`; name it with `with_named` or `maybe_named`, \
                 or use `get` if it has a Rust type"
            )
        };
        found.map(|RunTime(value)| value)
    }
}

pub(super) mod sealed {
    pub trait Sealed {}

    impl Sealed for rift_core::Filter {}
    impl Sealed for rift_core::Candidate<'_> {}
    impl Sealed for rift_core::World {}
}
