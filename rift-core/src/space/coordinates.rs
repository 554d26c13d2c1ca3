//! What a position can be, and how far apart two are.

use std::ops::Sub;

use super::lanes::array_of;

/// A place in plain numbers, which hold every `i32` and `f32` exactly. A position of two coordinates leaves the third at 0.
pub type Place = [f64; 3];

/// A squared distance, as bits that compare as the distances do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Square(pub(super) u64);

/// A squared distance as the bits of an `f32`, which compare as the distances do unless they are within an error of each other.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd)]
pub struct Rough(pub(super) i32);

impl Rough {
    pub(super) const ZERO: Self = Self(0);
    /// Each of two is off by at most 5 in its last place, from rounding its gaps, their squares and the sums.
    const ERROR: i32 = 16;

    #[inline(always)]
    fn of_square(square: f32) -> Self {
        Self(square.to_bits().cast_signed())
    }

    #[inline(always)]
    pub(super) fn of_distance(distance: f64) -> Self {
        Self::of_square((distance * distance) as f32)
    }

    /// Whether nothing this near was rounded.
    #[inline(always)]
    pub(super) fn is_exact<P: Coordinates>(self) -> bool {
        P::IS_WHOLE && self < Self::of_square((1 << f32::MANTISSA_DIGITS) as f32)
    }

    #[inline(always)]
    pub(super) fn plus_error(self) -> Self {
        Self(self.0 + Self::ERROR)
    }

    #[inline(always)]
    pub(super) fn less_error(self) -> Self {
        Self(self.0 - Self::ERROR)
    }
}

/// What a group's position must be: an array of two or three `i32` or `f32`.
///
/// ```
/// use rift::prelude::*;
///
/// #[derive(Component)] struct Star([f32; 3]);
/// group! { Sky(Star) { position: [f32; 3] { (star) -> star.0 } } }
///
/// let mut world = World::new();
/// let stars = world.spawn_batch([Star([0.0, 0.0, 9.0]), Star([1.0, 2.0, 2.0])]);
/// assert!(world.group::<Sky>().within([0.0, 0.0, 0.0], 3.0).eq([stars[1]]));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a group's position",
    label = "expected `[i32; 2]`, `[i32; 3]`, `[f32; 2]` or `[f32; 3]`"
)]
pub trait Coordinates: Sealed + Copy + Default + PartialEq + Send + Sync + 'static {
    /// The type of one coordinate, and so of a radius.
    type Unit: Copy + Into<f64>;

    #[doc(hidden)]
    const AXES: usize;
    /// Whether positions lie on whole numbers, where no distance is rounded.
    #[doc(hidden)]
    const IS_WHOLE: bool;

    #[doc(hidden)]
    fn __place(self) -> Place;

    /// The lesser and the greater of each coordinate.
    #[doc(hidden)]
    fn __least(self, other: Self) -> Self;
    #[doc(hidden)]
    fn __greatest(self, other: Self) -> Self;

    #[doc(hidden)]
    fn __is_at_most(self, other: Self) -> bool;

    #[doc(hidden)]
    fn __square_to(self, other: Self) -> Square;

    #[doc(hidden)]
    fn __rough_to(self, other: Self) -> Rough;

    #[doc(hidden)]
    fn __square_of_radius(radius: Self::Unit) -> Square;
}

pub trait Sealed {}

macro_rules! coordinates {
    ($unit:ty, $axes:literal, $is_whole:literal, $square_between:ident, $rough_gap:expr) => {
        impl Sealed for [$unit; $axes] {}

        #[diagnostic::do_not_recommend]
        impl Coordinates for [$unit; $axes] {
            type Unit = $unit;

            const AXES: usize = $axes;
            const IS_WHOLE: bool = $is_whole;

            #[inline(always)]
            fn __place(self) -> Place {
                array_of(|axis| self.get(axis).map_or(0.0, |&unit| unit.into()))
            }

            #[inline(always)]
            fn __least(self, other: Self) -> Self {
                array_of(|axis| if self[axis] < other[axis] { self[axis] } else { other[axis] })
            }

            #[inline(always)]
            fn __greatest(self, other: Self) -> Self {
                array_of(|axis| if self[axis] > other[axis] { self[axis] } else { other[axis] })
            }

            #[inline(always)]
            fn __is_at_most(self, other: Self) -> bool {
                (0..$axes).fold(true, |all, axis| all & (self[axis] <= other[axis]))
            }

            #[inline(always)]
            fn __square_to(self, other: Self) -> Square {
                $square_between(self, other)
            }

            #[inline(always)]
            fn __rough_to(self, other: Self) -> Rough {
                let gap = |axis: usize| $rough_gap(self[axis], other[axis]);
                Rough::of_square((1..$axes).fold(gap(0) * gap(0), |sum, axis| sum + gap(axis) * gap(axis)))
            }

            #[inline(always)]
            fn __square_of_radius(radius: $unit) -> Square {
                $square_between([radius], Default::default())
            }
        }
    };
}
coordinates!(i32, 2, true, square_between_whole, rough_gap_between_whole);
coordinates!(i32, 3, true, square_between_whole, rough_gap_between_whole);
coordinates!(f32, 2, false, square_between_real, <f32 as Sub>::sub);
coordinates!(f32, 3, false, square_between_real, <f32 as Sub>::sub);

/// A gap past `i32::MAX`, and so past any radius, is cut to that. Converting it would be slow.
#[inline(always)]
fn rough_gap_between_whole(a: i32, b: i32) -> f32 {
    a.abs_diff(b).min(i32::MAX.cast_unsigned()).cast_signed() as f32
}

/// Exact up to the square of any radius. Beyond that it may saturate.
#[inline(always)]
fn square_between_whole<const AXES: usize>(a: [i32; AXES], b: [i32; AXES]) -> Square {
    let square = |axis: usize| u64::from(a[axis].abs_diff(b[axis])) * u64::from(a[axis].abs_diff(b[axis]));
    Square((1..AXES).fold(square(0), |sum, axis| sum.saturating_add(square(axis))))
}

/// In `f64`, where no square of an `f32` overflows or vanishes.
#[inline(always)]
fn square_between_real<const AXES: usize>(a: [f32; AXES], b: [f32; AXES]) -> Square {
    let gap = |axis: usize| f64::from(a[axis]) - f64::from(b[axis]);
    Square((1..AXES).fold(gap(0) * gap(0), |sum, axis| sum + gap(axis) * gap(axis)).to_bits())
}

/// Far more than the share that rounding takes from a length in `f64`, and far less than would slow a search.
pub const ROUNDING: f64 = 1e-9;

impl Square {
    /// Rounded down, if positions are whole.
    #[inline(always)]
    pub(super) fn from_f64<P: Coordinates>(square: f64) -> Self {
        Self(if P::IS_WHOLE { (square as i64).cast_unsigned() } else { square.to_bits() })
    }
}

#[inline(always)]
pub fn is_finite<P: Coordinates>(position: P) -> bool {
    P::IS_WHOLE || position.__place().iter().all(|unit| unit.is_finite())
}

/// The positions whose every coordinate lies between those of `min` and `max`, or on them.
#[derive(Clone, Copy)]
pub struct Bounds<P> {
    pub min: P,
    pub max: P,
}

impl<P: Coordinates> Bounds<P> {
    #[inline(always)]
    pub fn holds(&self, position: P) -> bool {
        self.min.__is_at_most(position) & position.__is_at_most(self.max)
    }

    #[inline(always)]
    pub fn meets(&self, other: &Self) -> bool {
        self.min.__is_at_most(other.max) & other.min.__is_at_most(self.max)
    }

    /// To the nearest position that it holds.
    #[inline(always)]
    pub fn square_to(&self, position: P) -> Square {
        position.__greatest(self.min).__least(self.max).__square_to(position)
    }
}

/// The positions within a radius of a centre.
#[derive(Clone, Copy)]
pub struct Ball<P> {
    pub centre: P,
    pub radius: f64,
    pub square: Square,
}

impl<P: Coordinates> Ball<P> {
    /// `None` if it can hold nothing.
    #[inline(always)]
    pub fn new(centre: P, radius: P::Unit) -> Option<Self> {
        let ball = Self { centre, radius: radius.into(), square: P::__square_of_radius(radius) };
        (is_finite(centre) && ball.radius >= 0.0).then_some(ball)
    }

    /// The lowest and the highest corner of a box that holds all within `radius` of `centre`.
    #[inline(always)]
    pub fn corners_of(centre: P, radius: f64) -> [Place; 2] {
        // A square that was rounded may take in a position just past the radius.
        let (centre, reach) = (centre.__place(), if P::IS_WHOLE { radius } else { radius * (1.0 + ROUNDING) });
        [array_of(|axis| centre[axis] - reach), array_of(|axis| centre[axis] + reach)]
    }
}
