use std::collections::VecDeque;
use std::sync::Arc;

use rift_core::World;
use rift_macros::Resource;
use serde::{Deserialize, Serialize};

use crate::Table;
use crate::scene::name_in;

/// One load of a scene. It is never reused within a world, and survives saving.
///
/// ```
/// use rift::prelude::*;
/// use rift::scene::{Scene, SceneId, SceneWorld};
///
/// let (mut world, keep) = (World::new(), Scene::parse("keep.scene.toml", "scene.name = 'Keep'")?);
/// let first: SceneId = world.load_scene(&keep)?.scene;
/// assert_ne!(world.load_scene(&keep)?.scene, first);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SceneId(u64);

/// A scene that is in a world.
///
/// ```
/// use rift::prelude::*;
/// use rift::scene::{Scene, SceneWorld, Scenes};
///
/// let mut world = World::new();
/// let keep = world.load_scene(&Scene::parse("keep.scene.toml", "scene.name = 'Keep'\n[weather]")?)?.scene;
/// let loaded = world.resource::<Scenes>().unwrap().get(keep).unwrap();
/// assert_eq!(loaded.name(), "Keep");
/// assert!(loaded.settings().get("weather").is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LoadedScene {
    pub(super) id: SceneId,
    pub(super) prefix: Option<Arc<str>>,
    pub(super) settings: Table,
    /// What was added to the ids of its file.
    pub(super) id_shift: u64,
}

impl LoadedScene {
    /// Its id.
    pub fn id(&self) -> SceneId {
        self.id
    }

    /// As [`Scene::name`](crate::Scene::name).
    pub fn name(&self) -> &str {
        name_in(&self.settings)
    }

    /// The prefix that it was loaded under.
    pub fn prefix(&self) -> Option<&str> {
        self.prefix.as_deref()
    }

    /// As [`Scene::settings`](crate::Scene::settings).
    pub fn settings(&self) -> &Table {
        &self.settings
    }
}

/// The scenes in a world. The first load adds this resource, and snapshots and saves hold it.
///
/// ```
/// use rift::prelude::*;
/// use rift::scene::{Scene, SceneWorld, Scenes};
///
/// let mut world = World::new();
/// let keep = world.load_scene(&Scene::parse("keep.scene.toml", "scene.name = 'Keep'")?)?.scene;
/// let scenes = world.resource::<Scenes>().unwrap();
/// assert_eq!((scenes.loaded().len(), scenes.active().unwrap().id()), (1, keep));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Resource, Serialize, Deserialize)]
#[resource(serializable, name = "rift.scenes")]
pub struct Scenes {
    /// Always in one piece. A list would move all the others when the oldest goes.
    loaded: VecDeque<LoadedScene>,
    pub(super) active: Option<SceneId>,
    loads: u64,
    events: u64,
}

impl Scenes {
    /// The loaded scenes, oldest first.
    pub fn loaded(&self) -> &[LoadedScene] {
        self.loaded.as_slices().0
    }

    /// The active scene. There is one whenever any is loaded.
    pub fn active(&self) -> Option<&LoadedScene> {
        self.get(self.active?)
    }

    /// A scene, if it is still loaded.
    pub fn get(&self, id: SceneId) -> Option<&LoadedScene> {
        self.place_of(id).map(|place| &self.loaded[place])
    }

    fn place_of(&self, id: SceneId) -> Option<usize> {
        self.loaded.binary_search_by_key(&id, LoadedScene::id).ok()
    }

    pub(super) fn add(&mut self, scene: LoadedScene) {
        self.loaded.push_back(scene);
        if !self.loaded.as_slices().1.is_empty() {
            // With room to spare, so that the next few do not wrap around again.
            self.loaded.reserve(self.loaded.len());
            self.loaded.make_contiguous();
        }
    }

    pub(super) fn forget(&mut self, id: SceneId) {
        if let Some(place) = self.place_of(id) {
            self.loaded.remove(place);
        }
    }

    pub(super) fn of(world: &mut World) -> &mut Self {
        if world.resource::<Self>().is_none() {
            world.insert_resource(Self::default());
        }
        world.resource_mut().expect("it was just added")
    }

    pub(super) fn next_id(&mut self) -> SceneId {
        self.loads += 1;
        SceneId(self.loads)
    }

    pub(super) fn next_event(&mut self) -> u64 {
        self.events += 1;
        self.events
    }
}
