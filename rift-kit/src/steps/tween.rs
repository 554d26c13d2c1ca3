use std::ops::{Add, Mul, Sub};

use rift_loop::system;
use rift_macros::Component;
use serde::{Deserialize, Serialize};

use crate::Easing;

/// How a progress runs from 0 to 1. Its [`TweenState`] says how far it is.
///
/// ```
/// use rift::kit::{Curve, Easing, Tween, TweenState, tween_lerp, tween_step};
///
/// let fade = Tween::new(2.0).eased(Easing::In(Curve::Quad));
/// let halfway = tween_step(TweenState::default(), &fade, 1.0);
/// assert_eq!(tween_lerp(0.0, 100.0, fade.value(&halfway)), 25.0);
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[component(crate = rift_loop, serializable, name = "rift.tween", category = "Animation")]
#[serde(default)]
#[non_exhaustive]
pub struct Tween {
    /// Seconds from 0 to 1.
    #[property(range = 0.0..=10.0, hint = "slider")]
    pub duration: f32,
    /// Whether it turns round at 1 and completes at 0.
    pub yoyo: bool,
    /// How [`value`](Self::value) bends the progress.
    pub easing: Easing,
}

impl Tween {
    /// A linear tween that takes `duration` seconds.
    pub const fn new(duration: f32) -> Self {
        Self { duration, yoyo: false, easing: Easing::Linear }
    }

    /// The same tween, there and back.
    #[must_use]
    pub const fn yoyo(self) -> Self {
        Self { yoyo: true, ..self }
    }

    /// The same tween with this easing.
    #[must_use]
    pub const fn eased(self, easing: Easing) -> Self {
        Self { easing, ..self }
    }

    /// The eased progress, to hand to [`tween_lerp`].
    pub fn value(&self, state: &TweenState) -> f32 {
        self.easing.apply(state.progress)
    }
}

/// Which way a tween's progress runs.
///
/// ```
/// use rift::kit::{Tween, TweenDirection, TweenState, tween_step};
///
/// let state = tween_step(TweenState::default(), &Tween::new(1.0).yoyo(), 1.25);
/// assert_eq!((state.direction, state.progress), (TweenDirection::Backward, 0.75));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TweenDirection {
    /// Towards 1.
    #[default]
    Forward,
    /// Towards 0.
    Backward,
}

/// How far a [`Tween`] is. The default is active and at the start, so assigning it plays the tween again.
///
/// ```
/// use rift::kit::{Tween, TweenState, tween_step};
///
/// let state = tween_step(TweenState::default(), &Tween::new(1.0), 1.0);
/// assert!(state.completed && !state.active);
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[component(crate = rift_loop, serializable, name = "rift.tween_state", category = "Animation")]
#[serde(default)]
pub struct TweenState {
    /// From 0 to 1, before easing.
    #[property(range = 0.0..=1.0, hint = "slider")]
    pub progress: f32,
    /// Which way it runs.
    pub direction: TweenDirection,
    /// Whether it runs. Completing clears this, and clearing it pauses the tween.
    pub active: bool,
    /// Whether the last step completed it.
    pub completed: bool,
}

impl Default for TweenState {
    fn default() -> Self {
        Self { progress: 0.0, direction: TweenDirection::Forward, active: true, completed: false }
    }
}

impl TweenState {
    const fn completed_at(progress: f32) -> Self {
        Self { progress, direction: TweenDirection::Forward, active: false, completed: true }
    }
}

/// Moves a tween on by `dt` seconds. An active tween's progress always comes out finite.
///
/// A step reaches one end at most: one that is longer than a yoyo's whole trip leaves the progress below 0, and the
/// next completes it. Otherwise the progress stays between 0 and 1. A duration that is not above 0 reaches the next
/// end in any step. A negative `dt` winds the tween back, and a NaN `dt` or progress counts as 0.
#[inline]
#[must_use]
pub fn tween_step(state: TweenState, tween: &Tween, dt: f32) -> TweenState {
    if !state.active {
        return TweenState { completed: false, ..state };
    }
    let or_zero = |number: f32| if number.is_nan() { 0.0 } else { number };
    let from = or_zero(state.progress).clamp(0.0, 1.0);
    let advance = if tween.duration > 0.0 { or_zero(dt / tween.duration).min(f32::MAX) } else { 1.0 };
    let (ahead, back) = (from + advance, from - advance);
    let running = |progress, direction| TweenState { progress, direction, ..TweenState::default() };
    match state.direction {
        TweenDirection::Forward if ahead < 1.0 => running(ahead.max(0.0), TweenDirection::Forward),
        TweenDirection::Forward if tween.yoyo => running(2.0 - ahead, TweenDirection::Backward),
        TweenDirection::Forward => TweenState::completed_at(1.0),
        TweenDirection::Backward if back > 0.0 => running(back.min(1.0), TweenDirection::Backward),
        TweenDirection::Backward => TweenState::completed_at(0.0),
    }
}

/// `from + (to − from) · progress`, for numbers and vectors. It is not clamped, and a NaN goes through it.
#[inline]
#[must_use]
pub fn tween_lerp<T>(from: T, to: T, progress: f32) -> T
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>,
{
    from + (to - from) * progress
}

system! {
    /// Applies [`tween_step`] to each [`Tween`], and starts those that have no [`TweenState`] yet.
    ///
    /// ```
    /// use rift::kit::{Tween, TweenState, TweenSystem};
    /// use rift::prelude::*;
    ///
    /// let mut world = World::new();
    /// let banner = world.spawn(Tween::new(1.0));
    /// TweenSystem::run_once(&mut world)?;
    /// assert_eq!(world.get::<TweenState>(banner).unwrap().progress, world.time().delta);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub TweenSystem(Tween, mut TweenState?) {
        parallel = true
        run { (tween, state) ->
            match state {
                Some(state) => *state = tween_step(*state, tween, time.delta),
                None => entity.add(tween_step(TweenState::default(), tween, time.delta)),
            }
        }
    }
}
