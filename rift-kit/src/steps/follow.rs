use glam::Vec2;
use rift_loop::system;
use rift_macros::Component;
use serde::{Deserialize, Serialize};

use crate::Motion;

/// Closes in on a target, ever more slowly, and as fast at any tick rate.
///
/// ```
/// use rift::kit::{Follow, Vec2, follow_step};
///
/// let follow = Follow { target: Vec2::new(8.0, 0.0), speed: 0.5 };
/// let position = follow_step(Vec2::ZERO, &follow, 1.0 / 60.0);
/// assert!((position.x - 4.0).abs() < 1e-4);
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[component(crate = rift_loop, serializable, name = "rift.follow", category = "Motion")]
#[serde(default)]
pub struct Follow {
    /// Where it is going.
    pub target: Vec2,
    /// The share of the gap that it closes in a sixtieth of a second.
    #[property(range = 0.0..=1.0, hint = "slider")]
    pub speed: f32,
}

/// Where `position` is after following for `dt` seconds.
///
/// A speed of 1 or more arrives at once, and a negative speed or `dt` moves away. If the result would not be finite,
/// `position` comes back unchanged.
#[inline]
#[must_use]
pub fn follow_step(position: Vec2, follow: &Follow, dt: f32) -> Vec2 {
    let gap_kept = libm::powf((1.0 - follow.speed).clamp(0.0, f32::INFINITY), 60.0 * dt);
    let next = position + (follow.target - position) * (1.0 - gap_kept);
    if next.is_finite() { next } else { position }
}

system! {
    /// Applies [`follow_step`] to the position of each [`Motion`] that has a [`Follow`]. The velocity is left alone.
    ///
    /// ```
    /// use rift::kit::{Follow, FollowSystem, Motion, Vec2};
    /// use rift::prelude::*;
    ///
    /// let mut world = World::new();
    /// let camera = world.spawn((Motion::default(), Follow { target: Vec2::X, speed: 1.0 }));
    /// FollowSystem::run_once(&mut world)?;
    /// assert_eq!(world.get::<Motion>(camera).unwrap().position, Vec2::X);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub FollowSystem(mut Motion, Follow) {
        parallel = true
        run { (motion, follow) -> motion.position = follow_step(motion.position, follow, time.delta); }
    }
}
