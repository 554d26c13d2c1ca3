use std::f32::consts::{FRAC_PI_2, TAU};

use libm::{cosf, exp2f, sqrtf};
use serde::{Deserialize, Serialize};

/// How a tween's progress is bent: at which end, and along which [`Curve`].
///
/// ```
/// use rift::kit::{Curve, Easing};
///
/// assert_eq!(Easing::Linear.apply(0.5), 0.5);
/// assert_eq!(Easing::Out(Curve::Quad).apply(0.5), 0.75);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Easing {
    /// Not at all.
    #[default]
    Linear,
    /// At the start.
    In(Curve),
    /// At the end.
    Out(Curve),
    /// At both: `In` for the first half and `Out` for the second.
    InOut(Curve),
}

/// A family of easings.
///
/// ```
/// use rift::kit::{Curve, Easing};
///
/// assert_eq!(Easing::In(Curve::Quad).apply(0.5), 0.25);
/// assert_eq!(Easing::In(Curve::Cubic).apply(0.5), 0.125);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Curve {
    /// t².
    Quad,
    /// t³.
    Cubic,
    /// t⁴.
    Quart,
    /// t⁵.
    Quint,
    /// A quarter of a sine wave.
    Sine,
    /// Doubles ten times.
    Expo,
    /// A quarter of a circle.
    Circ,
    /// Goes a tenth past the end.
    Back,
    /// Swings about the end like a spring.
    Elastic,
    /// Rebounds from the end three times.
    Bounce,
}

impl Easing {
    /// The eased value of `progress`. It is exactly 0 at 0, below and for NaN, and exactly 1 at 1 and above.
    #[must_use]
    pub fn apply(self, progress: f32) -> f32 {
        match self {
            _ if progress >= 1.0 => 1.0,
            _ if progress <= 0.0 || progress.is_nan() => 0.0,
            Self::Linear => progress,
            Self::In(curve) => curve.ease_in(progress),
            Self::Out(curve) => 1.0 - curve.ease_in(1.0 - progress),
            Self::InOut(curve) if progress < 0.5 => curve.ease_in(2.0 * progress) / 2.0,
            Self::InOut(curve) => 1.0 - curve.ease_in(2.0 - 2.0 * progress) / 2.0,
        }
    }
}

impl Curve {
    fn ease_in(self, t: f32) -> f32 {
        /// Makes the deepest point of `Back` a tenth.
        const OVERSHOOT: f32 = 1.70158;
        const ELASTIC_PERIOD: f32 = 0.3;
        let doubling = || exp2f(10.0 * (t - 1.0));
        match self {
            Self::Quad => t * t,
            Self::Cubic => t * t * t,
            Self::Quart => (t * t) * (t * t),
            Self::Quint => (t * t) * (t * t) * t,
            Self::Sine => 1.0 - cosf(t * FRAC_PI_2),
            Self::Expo => doubling(),
            Self::Circ => 1.0 - sqrtf(1.0 - t * t),
            Self::Back => t * t * (t + OVERSHOOT * (t - 1.0)),
            Self::Elastic => doubling() * cosf((t - 1.0) * TAU / ELASTIC_PERIOD),
            Self::Bounce => height_of_dropped_ball(1.0 - t),
        }
    }
}

/// Each rebound lasts half as long as the one before, and so gets a quarter as high.
fn height_of_dropped_ball(t: f32) -> f32 {
    /// The time of each arc's peak, and half its length. The first fall takes 1.
    const ARCS: [(f32, f32); 4] = [(0.0, 1.0), (1.5, 0.5), (2.25, 0.25), (2.625, 0.125)];
    let time = t * 2.75;
    ARCS.iter().map(|(peak, half)| half * half - (time - peak) * (time - peak)).fold(0.0, f32::max)
}
