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
    SceneLoading "rift.scene_loading",
    /// A scene's entities are in the world.
    SceneLoaded "rift.scene_loaded",
    /// A scene is about to be unloaded.
    SceneUnloading "rift.scene_unloading",
    /// A scene's entities are gone.
    SceneUnloaded "rift.scene_unloaded",
    /// A scene has become the active one.
    SceneActivated "rift.scene_activated",
    /// A scene is no longer the active one.
    SceneDeactivated "rift.scene_deactivated",
}
