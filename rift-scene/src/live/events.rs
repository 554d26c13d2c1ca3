//! The events of a scene's life. Each kind has a queue of its own, so `order` is what tells which came first.

use std::sync::Arc;

use rift_core::{Event, World};
use rift_macros::Event;
use serde::{Deserialize, Serialize};

use crate::{LoadedScene, SceneId, Scenes};

pub trait SceneEvent: Event {
    fn new(scene: &LoadedScene, order: u64) -> Self;
}

pub fn announce<E: SceneEvent>(world: &mut World, scene: &LoadedScene) {
    let order = Scenes::of(world).next_event();
    world.emit(E::new(scene, order));
}

macro_rules! scene_events {
    ($($(#[$doc:meta])* $name:ident $saved_name:literal,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, Event, Serialize, Deserialize)]
        #[event(serializable, name = $saved_name)]
        #[non_exhaustive]
        pub struct $name {
            /// Which scene.
            pub scene: SceneId,
            /// Its name.
            pub name: Arc<str>,
            /// Counts up over all six kinds of scene event in this world.
            pub order: u64,
        }

        impl SceneEvent for $name {
            fn new(scene: &LoadedScene, order: u64) -> Self {
                Self { scene: scene.id(), name: scene.name().into(), order }
            }
        }
    )*};
}

scene_events! {
    /// A scene has passed its checks, and is about to be loaded.
    ///
    /// ```
    /// use rift::prelude::*;
    /// use rift::scene::{Scene, SceneLoading, SceneWorld};
    ///
    /// #[derive(Resource, Clone, Default)]
    /// struct Seen(Vec<String>);
    /// system! {
    ///     Note {
    ///         uses { news: events(SceneLoading), seen: mut Seen }
    ///         run { seen.0.extend(news.iter().map(|event| event.name.to_string())); }
    ///     }
    /// }
    ///
    /// let mut world = World::new();
    /// world.insert_resource(Seen::default());
    /// world.load_scene(&Scene::parse("keep.scene.toml", "scene.name = 'Keep'")?)?;
    /// Note::run_once(&mut world)?;
    /// assert_eq!(world.resource::<Seen>().unwrap().0, ["Keep"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    SceneLoading "rift.scene_loading",
    /// A scene's entities are in the world.
    ///
    /// ```
    /// use rift::prelude::*;
    /// use rift::scene::{Scene, SceneLoaded, SceneWorld};
    ///
    /// #[derive(Resource, Clone, Default)]
    /// struct Seen(Vec<String>);
    /// system! {
    ///     Note {
    ///         uses { news: events(SceneLoaded), seen: mut Seen }
    ///         run { seen.0.extend(news.iter().map(|event| event.name.to_string())); }
    ///     }
    /// }
    ///
    /// let mut world = World::new();
    /// world.insert_resource(Seen::default());
    /// world.load_scene(&Scene::parse("keep.scene.toml", "scene.name = 'Keep'")?)?;
    /// Note::run_once(&mut world)?;
    /// assert_eq!(world.resource::<Seen>().unwrap().0, ["Keep"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    SceneLoaded "rift.scene_loaded",
    /// A scene is about to be unloaded.
    ///
    /// ```
    /// use rift::prelude::*;
    /// use rift::scene::{Scene, SceneUnloading, SceneWorld};
    ///
    /// #[derive(Resource, Clone, Default)]
    /// struct Seen(Vec<String>);
    /// system! {
    ///     Note {
    ///         uses { news: events(SceneUnloading), seen: mut Seen }
    ///         run { seen.0.extend(news.iter().map(|event| event.name.to_string())); }
    ///     }
    /// }
    ///
    /// let mut world = World::new();
    /// world.insert_resource(Seen::default());
    /// let keep = world.load_scene(&Scene::parse("keep.scene.toml", "scene.name = 'Keep'")?)?.scene;
    /// world.unload_scene(keep)?;
    /// Note::run_once(&mut world)?;
    /// assert_eq!(world.resource::<Seen>().unwrap().0, ["Keep"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    SceneUnloading "rift.scene_unloading",
    /// A scene's entities are gone.
    ///
    /// ```
    /// use rift::prelude::*;
    /// use rift::scene::{Scene, SceneUnloaded, SceneWorld};
    ///
    /// #[derive(Resource, Clone, Default)]
    /// struct Seen(Vec<String>);
    /// system! {
    ///     Note {
    ///         uses { news: events(SceneUnloaded), seen: mut Seen }
    ///         run { seen.0.extend(news.iter().map(|event| event.name.to_string())); }
    ///     }
    /// }
    ///
    /// let mut world = World::new();
    /// world.insert_resource(Seen::default());
    /// let keep = world.load_scene(&Scene::parse("keep.scene.toml", "scene.name = 'Keep'")?)?.scene;
    /// world.unload_scene(keep)?;
    /// Note::run_once(&mut world)?;
    /// assert_eq!(world.resource::<Seen>().unwrap().0, ["Keep"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    SceneUnloaded "rift.scene_unloaded",
    /// A scene has become the active one.
    ///
    /// ```
    /// use rift::prelude::*;
    /// use rift::scene::{Scene, SceneActivated, SceneWorld};
    ///
    /// #[derive(Resource, Clone, Default)]
    /// struct Seen(Vec<String>);
    /// system! {
    ///     Note {
    ///         uses { news: events(SceneActivated), seen: mut Seen }
    ///         run { seen.0.extend(news.iter().map(|event| event.name.to_string())); }
    ///     }
    /// }
    ///
    /// let mut world = World::new();
    /// world.insert_resource(Seen::default());
    /// world.load_scene(&Scene::parse("keep.scene.toml", "scene.name = 'Keep'")?)?;
    /// Note::run_once(&mut world)?;
    /// assert_eq!(world.resource::<Seen>().unwrap().0, ["Keep"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    SceneActivated "rift.scene_activated",
    /// A scene is no longer the active one.
    ///
    /// ```
    /// use rift::prelude::*;
    /// use rift::scene::{Scene, SceneDeactivated, SceneWorld};
    ///
    /// #[derive(Resource, Clone, Default)]
    /// struct Seen(Vec<String>);
    /// system! {
    ///     Note {
    ///         uses { news: events(SceneDeactivated), seen: mut Seen }
    ///         run { seen.0.extend(news.iter().map(|event| event.name.to_string())); }
    ///     }
    /// }
    ///
    /// let mut world = World::new();
    /// world.insert_resource(Seen::default());
    /// let keep = world.load_scene(&Scene::parse("keep.scene.toml", "scene.name = 'Keep'")?)?.scene;
    /// world.unload_scene(keep)?;
    /// Note::run_once(&mut world)?;
    /// assert_eq!(world.resource::<Seen>().unwrap().0, ["Keep"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    SceneDeactivated "rift.scene_deactivated",
}
