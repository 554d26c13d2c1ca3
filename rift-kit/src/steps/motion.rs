use glam::Vec2;
use rift_loop::system;
use rift_macros::Component;
use serde::{Deserialize, Serialize};

use crate::{Offset, Transform};

/// A point that moves in the plane. Springs, kinematics and following all work on it.
///
/// ```
/// use rift::kit::{Kinematics, Motion, Vec2, velocity_step};
///
/// let ball = Motion { position: Vec2::ZERO, velocity: Vec2::new(3.0, 0.0) };
/// assert_eq!(velocity_step(ball, &Kinematics::default(), 2.0).position, Vec2::new(6.0, 0.0));
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[component(crate = rift_loop, serializable, name = "rift.motion", category = "Motion")]
#[serde(default)]
pub struct Motion {
    /// Where it is.
    pub position: Vec2,
    /// Units a second.
    pub velocity: Vec2,
}

impl Motion {
    /// At rest at `position`.
    pub const fn at(position: Vec2) -> Self {
        Self { position, velocity: Vec2::ZERO }
    }

    /// One NaN would spread through every later step, so a step that makes one is not taken.
    #[inline]
    pub(super) fn finite_or(self, before: Self) -> Self {
        if self.position.is_finite() && self.velocity.is_finite() { self } else { before }
    }
}

system! {
    /// Sets the x and y of each [`Transform`] to its entity's [`Motion`], plus its [`Offset`] if it has one.
    ///
    /// ```
    /// use rift::kit::{Motion, PlacementSystem, Transform, Vec2, Vec3};
    /// use rift::prelude::*;
    ///
    /// let mut world = World::new();
    /// let fish = world.spawn((Transform::from_xyz(0.0, 0.0, 9.0), Motion::at(Vec2::new(1.0, 2.0))));
    /// PlacementSystem::run_once(&mut world)?;
    /// assert_eq!(world.get::<Transform>(fish).unwrap().position, Vec3::new(1.0, 2.0, 9.0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub PlacementSystem(mut Transform, Motion, Offset?) {
        parallel = true
        run { (transform, motion, offset) ->
            let position = offset.map_or(motion.position, |offset| motion.position + offset.0);
            transform.position = position.extend(transform.position.z);
        }
    }
}
