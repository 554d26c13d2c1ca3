use glam::{Vec2, Vec3};
use rift_macros::Component;
use serde::{Deserialize, Serialize};

use super::Layers;

/// The form of a [`Collider`], about its entity's origin. Without an inside it overlaps nothing: that is with a radius
/// or size that is not above 0, a negative length, or any number that is not finite.
///
/// ```
/// use rift::kit::{Collider, Shape, Vec2, Vec3};
///
/// assert_eq!(Collider::rectangle(Vec2::new(4.0, 2.0)).shape, Shape::Box { size: Vec3::new(4.0, 2.0, 1.0) });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Shape {
    /// A ball, or in 2D a disc.
    Sphere {
        /// It grows with the entity's largest scale.
        radius: f32,
    },
    /// A box along the entity's axes.
    Box {
        /// From face to face. Each member grows with the scale along its axis.
        size: Vec3,
    },
    /// All that is within `radius` of a line along the entity's y axis.
    Capsule {
        /// It grows with the larger of the scales along x and z.
        radius: f32,
        /// Of the line, so without the round ends. It grows with the scale along y.
        length: f32,
    },
}

/// Gives an entity a shape for [`ContactSystem`](crate::ContactSystem). Its `Transform` places, turns and scales it.
///
/// ```
/// use rift::kit::{Collider, Layers};
///
/// const SHOTS: Layers = Layers::single(1);
///
/// let bullet = Collider::sphere(0.1).on(SHOTS).meeting(!SHOTS);
/// assert!(!bullet.meets.intersects(bullet.layers));
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[component(crate = rift_loop, serializable, name = "rift.collider", category = "Contacts")]
#[non_exhaustive]
pub struct Collider {
    /// Its form.
    pub shape: Shape,
    /// The layers that it is on. By default that is layer 0.
    #[serde(default = "first_layer")]
    pub layers: Layers,
    /// The layers that it meets, by default all. Two colliders make contact only if each meets a layer of the other.
    #[serde(default = "every_layer")]
    pub meets: Layers,
}

const fn first_layer() -> Layers {
    Layers::single(0)
}

const fn every_layer() -> Layers {
    Layers::ALL
}

impl Collider {
    /// A collider on layer 0 that meets every layer.
    pub const fn new(shape: Shape) -> Self {
        Self { shape, layers: first_layer(), meets: every_layer() }
    }

    /// A [`Shape::Sphere`].
    pub const fn sphere(radius: f32) -> Self {
        Self::new(Shape::Sphere { radius })
    }

    /// A [`Shape::Box`] of this full size.
    pub const fn cuboid(size: Vec3) -> Self {
        Self::new(Shape::Box { size })
    }

    /// A [`Shape::Box`] for 2D. It is 1 deep, because a flat box has no inside.
    pub const fn rectangle(size: Vec2) -> Self {
        Self::cuboid(Vec3::new(size.x, size.y, 1.0))
    }

    /// A [`Shape::Capsule`], which is `length + 2 · radius` from tip to tip.
    pub const fn capsule(radius: f32, length: f32) -> Self {
        Self::new(Shape::Capsule { radius, length })
    }

    /// The same collider, on these layers.
    #[must_use]
    pub const fn on(self, layers: Layers) -> Self {
        Self { layers, ..self }
    }

    /// The same collider, meeting only these layers.
    #[must_use]
    pub const fn meeting(self, meets: Layers) -> Self {
        Self { meets, ..self }
    }
}

/// Makes an entity's [`Collider`] a zone, whose contacts are trigger events and no collisions.
///
/// ```
/// use rift::kit::{Collider, ContactSystem, Contacts, Transform, TransformSystem, Trigger};
/// use rift::prelude::*;
///
/// game_loop! { Game { post(TransformSystem, ContactSystem) } }
///
/// let mut world = World::new();
/// let pool = world.spawn((Collider::sphere(5.0), Transform::IDENTITY, Trigger));
/// let frog = world.spawn((Collider::sphere(1.0), Transform::IDENTITY));
/// Game::tick(&mut world)?;
/// let contacts = world.resource::<Contacts>().unwrap();
/// assert_eq!(contacts.triggers(), [(pool, frog)]);
/// assert!(contacts.collisions().is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[component(crate = rift_loop, serializable, name = "rift.trigger", category = "Contacts")]
pub struct Trigger;
