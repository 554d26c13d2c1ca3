//! Scenes in a world.

mod access;
mod components;
mod draft;
mod events;
mod filter;
mod in_place;
mod kind;
mod lifecycle;
mod load;
mod marks;
mod orders;
mod pairs;
mod plan;
mod prefab;
mod relation;
mod scenes;
mod stating;
mod timers;
mod world;
mod write_back;

pub use access::{component_names, has_component, read_component};
pub use components::{Archetype, InActiveScene, InScene, Persistent};
pub use events::{SceneActivated, SceneDeactivated, SceneLoaded, SceneLoading, SceneUnloaded, SceneUnloading};
pub use filter::{SceneCandidate, SceneFilter};
pub use in_place::{edit_component, edit_resource};
pub use kind::{known_components, layered, rust_type};
pub use load::{LoadOptions, Loaded};
pub use prefab::Prefab;
pub use relation::{RelationKind, known_relations};
pub use scenes::{LoadedScene, SceneId, Scenes};
pub use world::SceneWorld;
pub use write_back::Written;
