use std::f64::consts::TAU;

use glam::Vec2;
use rift_loop::system;
use rift_macros::Component;
use serde::{Deserialize, Serialize};

/// A sway to and fro along a line.
///
/// ```
/// use rift::kit::{Oscillation, Vec2, oscillation_step};
///
/// let bob = Oscillation { amplitude: Vec2::new(0.0, 5.0), frequency: 1.0, phase: 0.0 };
/// assert_eq!(oscillation_step(0.25, &bob), Vec2::new(0.0, 5.0));
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[component(crate = rift_loop, serializable, name = "rift.oscillation", category = "Motion")]
#[serde(default)]
pub struct Oscillation {
    /// The furthest that it gets from the middle.
    pub amplitude: Vec2,
    /// Cycles a second.
    #[property(range = 0.0..=10.0, hint = "slider")]
    pub frequency: f32,
    /// Where in its cycle it is at time 0, in radians.
    #[property(range = 0.0..=TAU, hint = "slider")]
    pub phase: f32,
}

/// How far an [`Oscillation`] has swung. It is kept apart from the position, so that the sway never adds up to a drift.
///
/// ```
/// use rift::kit::{Motion, Offset, PlacementSystem, Transform, Vec2, Vec3};
/// use rift::prelude::*;
///
/// let mut world = World::new();
/// let buoy = world.spawn((Transform::IDENTITY, Motion::at(Vec2::X), Offset(Vec2::Y)));
/// PlacementSystem::run_once(&mut world)?;
/// assert_eq!(world.get::<Transform>(buoy).unwrap().position, Vec3::new(1.0, 1.0, 0.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[component(crate = rift_loop, serializable, name = "rift.offset", category = "Motion")]
pub struct Offset(pub Vec2);

/// The swing at `time` seconds: `amplitude · sin(2π · frequency · time + phase)`, or zero if that is not finite.
#[inline]
#[must_use]
pub fn oscillation_step(time: f64, oscillation: &Oscillation) -> Vec2 {
    let angle = TAU * f64::from(oscillation.frequency) * time + f64::from(oscillation.phase);
    let swing = oscillation.amplitude * libm::sin(angle) as f32;
    if swing.is_finite() { swing } else { Vec2::ZERO }
}

system! {
    /// Sets the [`Offset`] of each entity that has an [`Oscillation`], and adds one where it is missing.
    ///
    /// ```
    /// use rift::kit::{Offset, Oscillation, OscillationSystem, Vec2};
    /// use rift::prelude::*;
    ///
    /// let mut world = World::new();
    /// let buoy = world.spawn(Oscillation { amplitude: Vec2::Y, frequency: 1.0, phase: std::f32::consts::FRAC_PI_2 });
    /// OscillationSystem::run_once(&mut world)?;
    /// assert_eq!(world.get(buoy), Some(&Offset(Vec2::Y)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub OscillationSystem(Oscillation, mut Offset?) {
        parallel = true
        run { (oscillation, offset) ->
            let swing = Offset(oscillation_step(time.elapsed, oscillation));
            match offset {
                Some(offset) => *offset = swing,
                None => entity.add(swing),
            }
        }
    }
}
