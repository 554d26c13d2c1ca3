use glam::Vec2;
use rift_loop::system;
use rift_macros::Component;
use serde::{Deserialize, Serialize};

use crate::Motion;

/// How a [`Motion`] speeds up, slows down and bounces. By default it coasts for ever.
///
/// ```
/// use rift::kit::{Kinematics, Motion, Vec2, velocity_step};
///
/// let floor = Kinematics { bounds_y: Some((0.0, 100.0)), bounce: 0.5, ..Kinematics::default() };
/// let falling = Motion { position: Vec2::Y, velocity: Vec2::new(0.0, -10.0) };
/// assert_eq!(velocity_step(falling, &floor, 1.0).velocity.y, 5.0);
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[component(crate = rift_loop, serializable, name = "rift.kinematics", category = "Motion")]
#[serde(default)]
pub struct Kinematics {
    /// Units a second, gained each second.
    pub acceleration: Vec2,
    /// The share of its speed that it loses in a second, were the loss to stay as it is.
    #[property(range = 0.0..=10.0, hint = "slider")]
    pub drag: f32,
    /// The share of its speed that it keeps at a bound.
    #[property(range = 0.0..=1.0, hint = "slider")]
    pub bounce: f32,
    /// The lowest and highest x.
    pub bounds_x: Option<(f32, f32)>,
    /// The lowest and highest y.
    pub bounds_y: Option<(f32, f32)>,
}

/// Moves `motion` on by `dt` seconds: acceleration, then drag, then the move, then the bounds.
///
/// Drag can stop a motion but never turns it round. Bounds may come in either order, and an end that is NaN is open.
/// If the result would not be finite, `motion` comes back unchanged.
#[inline]
#[must_use]
pub fn velocity_step(motion: Motion, kinematics: &Kinematics, dt: f32) -> Motion {
    let kept = (1.0 - kinematics.drag * dt).clamp(0.0, f32::INFINITY);
    let mut velocity = (motion.velocity + kinematics.acceleration * dt) * kept;
    let mut position = motion.position + velocity * dt;
    confine(&mut position.x, &mut velocity.x, kinematics.bounds_x, kinematics.bounce);
    confine(&mut position.y, &mut velocity.y, kinematics.bounds_y, kinematics.bounce);
    Motion { position, velocity }.finite_or(motion)
}

#[inline]
fn confine(position: &mut f32, velocity: &mut f32, bounds: Option<(f32, f32)>, bounce: f32) {
    let Some((first, second)) = bounds else { return };
    let (low, high) = if first > second { (second, first) } else { (first, second) };
    if *position < low {
        (*position, *velocity) = (low, velocity.abs() * bounce);
    } else if *position > high {
        (*position, *velocity) = (high, -velocity.abs() * bounce);
    }
}

system! {
    /// Applies [`velocity_step`] to each [`Motion`] that has [`Kinematics`].
    ///
    /// ```
    /// use rift::kit::{Kinematics, Motion, Vec2, VelocitySystem};
    /// use rift::prelude::*;
    ///
    /// let mut world = World::new();
    /// let stone = world.spawn((Motion::default(), Kinematics { acceleration: Vec2::NEG_Y, ..Kinematics::default() }));
    /// VelocitySystem::run_once(&mut world)?;
    /// assert!(world.get::<Motion>(stone).unwrap().position.y < 0.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub VelocitySystem(mut Motion, Kinematics) {
        parallel = true
        run { (motion, kinematics) -> *motion = velocity_step(*motion, kinematics, time.delta); }
    }
}
