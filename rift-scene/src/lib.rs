//! Worlds as data: schemas, archetypes, scenes, prefabs, constraints and a query language, all in TOML.
//!
//! ```
//! use rift::prelude::*;
//! use rift::scene::{Scene, SceneWorld, Schemas};
//!
//! let mut world = World::new();
//! world.insert_resource(Schemas::parse("door.toml", "[component.door]\nlocked = { type = 'bool', default = true }")?);
//! world.load_scene(&Scene::parse("hall.scene.toml", "scene.name = 'Hall'\n[entities.gate.door]")?)?;
//!
//! let gate = world.by_name("gate").unwrap();
//! assert_eq!(world.select("entities where door.locked == true")?.entities(), [gate]);
//! world.set_field(gate, "door.locked", false)?;
//! # Ok::<(), rift::scene::SceneError>(())
//! ```

// The derives name the facade, which has the core's items at the same paths.
extern crate rift_core as rift;

mod diagnostic;
mod edit;
mod error;
mod limits;
mod live;
mod query;
mod scene;
mod schema;
mod text;

pub use diagnostic::{Diagnostic, Diagnostics, Location, Problem, Severity};
pub use edit::{NewEntity, SceneFile};
pub use error::SceneError;
pub use live::{
    Archetype, InActiveScene, InScene, LoadOptions, Loaded, LoadedScene, Persistent, Prefab, SceneActivated,
    SceneCandidate, SceneDeactivated, SceneFilter, SceneId, SceneLoaded, SceneLoading, SceneUnloaded, SceneUnloading,
    SceneWorld, Scenes, Written,
};
pub use query::{Answer, SceneQuery};
pub use rift_core::__private::{Table, Value};
pub use scene::Scene;
pub use schema::{ArchetypeSchema, ComponentSchema, Schemas};

/// What Rift's other crates need. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::edit::Replacement;
    pub use crate::live::{edit_component, edit_resource, read_component};
    pub use crate::query::FieldPath;
    pub use crate::text::{inline, parse_value, printable, timer_in_words};

    /// "did you mean …?", if one of `known` is near `word`.
    pub fn suggest<S: AsRef<str>>(word: &str, known: impl IntoIterator<Item = S>) -> Option<String> {
        crate::Diagnostics::default().suggest(word, known)
    }
}

type Result<T, E = SceneError> = std::result::Result<T, E>;
