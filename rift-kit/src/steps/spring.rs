use glam::Vec2;
use rift_loop::system;
use rift_macros::Component;
use serde::{Deserialize, Serialize};

use crate::Motion;

/// A damped spring that pulls a [`Motion`] to a target. By default its mass is 1 and all else is 0.
///
/// ```
/// use rift::kit::{Motion, Spring, Vec2, spring_step};
///
/// let spring = Spring { target: Vec2::X, stiffness: 100.0, damping: 20.0, ..Spring::default() };
/// let settled = (0..120).fold(Motion::default(), |motion, _| spring_step(motion, &spring, 1.0 / 60.0));
/// assert!(settled.position.distance(Vec2::X) < 0.001);
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[component(crate = rift_loop, serializable, name = "rift.spring", category = "Motion")]
#[serde(default)]
pub struct Spring {
    /// Where it comes to rest.
    pub target: Vec2,
    /// The force for each unit of distance.
    #[property(range = 0.0..=500.0, hint = "slider")]
    pub stiffness: f32,
    /// The force against each unit of speed. At `2·√(stiffness·mass)` it just fails to overshoot.
    #[property(range = 0.0..=50.0, hint = "slider")]
    pub damping: f32,
    /// What the forces have to move.
    #[property(range = 0.1..=20.0, hint = "slider")]
    pub mass: f32,
}

impl Default for Spring {
    fn default() -> Self {
        Self { target: Vec2::ZERO, stiffness: 0.0, damping: 0.0, mass: 1.0 }
    }
}

/// Moves `motion` on by `dt` seconds under a spring, with semi-implicit Euler.
///
/// Negative numbers go through the formula as they are. If the result would not be finite, as with a mass of 0 or a
/// NaN, `motion` comes back unchanged.
#[inline]
#[must_use]
pub fn spring_step(motion: Motion, spring: &Spring, dt: f32) -> Motion {
    let force = (spring.target - motion.position) * spring.stiffness - motion.velocity * spring.damping;
    let velocity = motion.velocity + force / spring.mass * dt;
    Motion { position: motion.position + velocity * dt, velocity }.finite_or(motion)
}

system! {
    /// Applies [`spring_step`] to each [`Motion`] that has a [`Spring`].
    ///
    /// ```
    /// use rift::kit::{Motion, Spring, SpringSystem, Vec2};
    /// use rift::prelude::*;
    ///
    /// let mut world = World::new();
    /// let fish = world.spawn((Motion::default(), Spring { target: Vec2::X, stiffness: 100.0, ..Spring::default() }));
    /// SpringSystem::run_once(&mut world)?;
    /// assert!(world.get::<Motion>(fish).unwrap().velocity.x > 0.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub SpringSystem(mut Motion, Spring) {
        parallel = true
        run { (motion, spring) -> *motion = spring_step(*motion, spring, time.delta); }
    }
}
