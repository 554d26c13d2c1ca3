use glam::Vec2;
use rift_loop::system;
use rift_macros::Component;
use serde::{Deserialize, Serialize};

use crate::Motion;

/// Closes in on a target, ever more slowly, and as fast at any tick rate.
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
    pub FollowSystem(mut Motion, Follow) {
        parallel = true
        run { (motion, follow) -> motion.position = follow_step(motion.position, follow, time.delta); }
    }
}
