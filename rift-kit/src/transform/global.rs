use glam::{Affine3, Vec3};
use rift_macros::Component;
use serde::{Deserialize, Serialize};

/// Where an entity was in the world when [`TransformSystem`](crate::TransformSystem) last ran, which adds and keeps it.
///
/// To move an entity, write its [`Transform`](crate::Transform).
///
/// ```
/// use rift::kit::{GlobalTransform, Transform, TransformSystem, Vec3};
/// use rift::prelude::*;
///
/// let mut world = World::new();
/// let ship = world.spawn(Transform::from_xyz(10.0, 0.0, 0.0));
/// let mast = world.spawn(Transform::from_xyz(0.0, 3.0, 0.0));
/// world.set_parent(mast, ship)?;
/// TransformSystem::run_once(&mut world)?;
/// assert_eq!(world.get::<GlobalTransform>(mast).unwrap().position(), Vec3::new(10.0, 3.0, 0.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[component(crate = rift_loop, serializable, name = "rift.global_transform", category = "Transform")]
pub struct GlobalTransform(pub(super) Affine3);

impl GlobalTransform {
    /// Where the entity's origin is.
    #[inline]
    pub fn position(&self) -> Vec3 {
        self.0.translation
    }

    /// The map from the entity's own space to the world. It shears if a turned entity has an unevenly scaled ancestor.
    #[inline]
    pub fn affine(&self) -> Affine3 {
        self.0
    }
}
