//! The components that scenes put on entities.

use std::sync::Arc;

use rift_core::__private::Reflected;
use rift_core::{Commands, Entity};
use rift_macros::Component;
use serde::{Deserialize, Serialize};

use crate::{SceneId, Scenes, Table, Value};

/// Keeps an entity alive when its scene is unloaded. A file writes it as `"rift.persistent" = {}`.
///
/// ```
/// use rift::prelude::*;
/// use rift::scene::{Persistent, Scene, SceneWorld};
///
/// let mut world = World::new();
/// let keep = world.load_scene(&Scene::parse("keep.scene.toml", "scene.name = 'Keep'\n[entities.hero]")?)?.scene;
/// let hero = world.by_name("hero").unwrap();
/// world.add(hero, Persistent)?;
/// world.unload_scene(keep)?;
/// assert!(world.contains(hero));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Component, Serialize, Deserialize)]
#[component(serializable, name = "rift.persistent")]
pub struct Persistent;

/// The archetype that a scene gave an entity.
///
/// ```
/// use rift::prelude::*;
/// use rift::scene::{Archetype, Scene, SceneWorld, Schemas};
///
/// let mut world = World::new();
/// world.insert_resource(Schemas::parse("door.toml", "[archetype.door]")?);
/// world.load_scene(&Scene::parse("keep.scene.toml", "scene.name = 'Keep'\nentities.gate.archetype = 'door'")?)?;
/// let gate = world.by_name("gate").unwrap();
/// assert_eq!(world.get::<Archetype>(gate).unwrap().as_str(), "door");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Component, Serialize, Deserialize)]
#[component(serializable, name = "rift.archetype")]
pub struct Archetype(pub(crate) Arc<str>);

impl Archetype {
    /// Its name.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// Ties an entity to a loaded scene, which despawns it on unloading. A copy ties another entity to the same scene.
///
/// ```
/// use rift::prelude::*;
/// use rift::scene::{InScene, Scene, SceneWorld};
///
/// let mut world = World::new();
/// let keep = world.load_scene(&Scene::parse("keep.scene.toml", "scene.name = 'Keep'\n[entities.gate]")?)?.scene;
/// let gate = world.by_name("gate").unwrap();
/// assert_eq!(world.get::<InScene>(gate).unwrap().scene(), keep);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Component, Serialize, Deserialize)]
#[component(serializable, name = "rift.in_scene")]
pub struct InScene(pub(crate) SceneId);

impl InScene {
    /// That scene.
    pub fn scene(self) -> SceneId {
        self.0
    }
}

/// Puts its entity in the active scene, so that it goes when that is unloaded: `commands.spawn((Goblin, InActiveScene))`.
///
/// It turns into an [`InScene`] at once. If no scene is loaded, it only goes away.
///
/// ```
/// use rift::prelude::*;
/// use rift::scene::{InActiveScene, Scene, SceneWorld};
///
/// let mut world = World::new();
/// let keep = world.load_scene(&Scene::parse("keep.scene.toml", "scene.name = 'Keep'")?)?.scene;
/// let goblin = world.spawn(InActiveScene);
/// world.unload_scene(keep)?;
/// assert!(!world.contains(goblin));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Component, Serialize, Deserialize)]
#[component(serializable, name = "rift.in_active_scene", on_attach = join_active_scene)]
pub struct InActiveScene;

fn join_active_scene(entity: Entity, _: &InActiveScene, commands: &Commands<'_>) {
    commands.defer(move |world| {
        let active = world.resource::<Scenes>().and_then(|scenes| scenes.active);
        world.remove::<InActiveScene>(entity).and(active).map_or(Ok(()), |scene| world.add(entity, InScene(scene)))
    });
}

/// A component that has no Rust type. Its name is the label of its pool.
#[derive(Clone, PartialEq, Component, Serialize, Deserialize)]
#[component(serializable, name = "rift.run_time")]
pub struct RunTime(pub Value);

/// By component, the fields that a file gave and the Rust type has no room for.
#[derive(Clone, Default, PartialEq, Component, Serialize, Deserialize)]
#[component(serializable, name = "rift.extra_fields")]
pub struct ExtraFields(pub Table);

/// Whether a file can name the type, which it cannot if it only holds what the file says in other ways.
pub fn is_nameable(ty: Reflected) -> bool {
    ty.is_writable_component()
        && !(ty.is::<Archetype>()
            || ty.is::<InScene>()
            || ty.is::<InActiveScene>()
            || ty.is::<RunTime>()
            || ty.is::<ExtraFields>())
}
