use std::ops::{Range, RangeInclusive};

/// A stream of random numbers that is the same on every machine and in every release.
///
/// The algorithm is SplitMix64. It is not for secrets. With the `rand` feature it implements the traits of `rand`.
///
/// ```
/// use rift::prelude::*;
///
/// let (mut here, mut there) = (Rng::new(7), Rng::new(7));
/// let roll: u8 = here.range(1..=6);
/// assert!((1..=6).contains(&roll));
/// assert_eq!(roll, there.range(1..=6));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rng {
    state: u64,
}

const GOLDEN_GAMMA: u64 = 0x9E37_79B9_7F4A_7C15;

#[inline]
const fn scramble(mut x: u64) -> u64 {
    x = (x ^ (x >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    x = (x ^ (x >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    x ^ (x >> 31)
}

/// What picks a stream, folded in one part at a time.
#[derive(Clone, Copy, Debug)]
pub struct StreamKey(u64);

impl StreamKey {
    pub fn of_listing(system: &str, listing: u32) -> Self {
        system.bytes().fold(Self(0), |key, byte| key.with(byte.into())).with(listing.into())
    }

    #[inline]
    pub const fn of_moment(seed: u64, tick: u64) -> Self {
        Self(GOLDEN_GAMMA).with(seed).with(tick)
    }

    /// Both keys are scrambled already, and `with` follows.
    #[inline]
    pub const fn and(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }

    #[inline]
    pub const fn with(self, part: u64) -> Self {
        Self(scramble(self.0.wrapping_add(GOLDEN_GAMMA) ^ part))
    }

    #[inline]
    pub const fn stream(self) -> Rng {
        Rng { state: self.0 }
    }
}

impl Rng {
    /// A stream of your own, for code outside systems.
    pub const fn new(seed: u64) -> Self {
        StreamKey(0).with(seed).stream()
    }

    #[inline]
    fn bits(&mut self) -> u64 {
        self.state = self.state.wrapping_add(GOLDEN_GAMMA);
        scramble(self.state)
    }

    /// Uniform in `0..=most`, without bias: Lemire's multiply and reject.
    #[inline]
    fn up_to(&mut self, most: u64) -> u64 {
        let Some(count) = most.checked_add(1) else { return self.bits() };
        loop {
            let wide = u128::from(self.bits()) * u128::from(count);
            let low = wide as u64;
            if low >= count || low >= count.wrapping_neg() % count {
                return (wide >> 64) as u64;
            }
        }
    }

    /// Uniform in `0.0..1.0`.
    #[inline]
    fn fraction(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// A uniform value in `a..b` or `a..=b`, for floats and for integers of up to 64 bits.
    ///
    /// # Panics
    ///
    /// If the range is empty, or a bound is not finite.
    #[inline]
    #[track_caller]
    pub fn range<T: Uniform>(&mut self, range: impl UniformRange<T>) -> T {
        let (low, high, inclusive) = range.bounds();
        match T::draw(self, low, high, inclusive) {
            Some(value) => value,
            None => panic!("`rng.range` needs a finite range that is not empty, but got {low:?} to {high:?}"),
        }
    }

    /// `true` with probability `p`: never at 0 or below, always at 1 or above.
    #[inline]
    pub fn chance(&mut self, p: impl Into<f64>) -> bool {
        self.fraction() < p.into()
    }

    /// One of the items, or `None` if there are none.
    #[inline]
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        let last = items.len().checked_sub(1)?;
        items.get(self.up_to(last as u64) as usize)
    }

    /// Puts the items in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.up_to(last as u64) as usize);
        }
    }
}

/// A number that [`Rng::range`] can draw.
pub trait Uniform: Copy + std::fmt::Debug {
    fn draw(rng: &mut Rng, low: Self, high: Self, inclusive: bool) -> Option<Self>;
}

/// `a..b` or `a..=b`.
pub trait UniformRange<T> {
    fn bounds(self) -> (T, T, bool);
}

impl<T> UniformRange<T> for Range<T> {
    #[inline]
    fn bounds(self) -> (T, T, bool) {
        (self.start, self.end, false)
    }
}

impl<T> UniformRange<T> for RangeInclusive<T> {
    #[inline]
    fn bounds(self) -> (T, T, bool) {
        let (low, high) = self.into_inner();
        (low, high, true)
    }
}

macro_rules! uniform_integers {
    ($($integer:ty)*) => {$(
        impl Uniform for $integer {
            #[inline]
            fn draw(rng: &mut Rng, low: Self, high: Self, inclusive: bool) -> Option<Self> {
                let last = if inclusive { high } else { high.checked_sub(1)? };
                (low <= last).then(|| low.wrapping_add(rng.up_to(last.abs_diff(low) as u64) as Self))
            }
        }
    )*};
}
uniform_integers!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);

macro_rules! uniform_floats {
    ($($float:ty)*) => {$(
        impl Uniform for $float {
            #[inline]
            fn draw(rng: &mut Rng, low: Self, high: Self, inclusive: bool) -> Option<Self> {
                let last = if inclusive { high } else { high.next_down() };
                (low.is_finite() && high.is_finite() && low <= last).then(|| {
                    // Weighted, because `high - low` can overflow. Rounding can step outside, hence the clamp.
                    let share = rng.fraction();
                    ((f64::from(low) * (1.0 - share) + f64::from(high) * share) as Self).clamp(low, last)
                })
            }
        }
    )*};
}
uniform_floats!(f32 f64);

#[cfg(feature = "rand")]
impl rand_core::TryRng for Rng {
    type Error = std::convert::Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Self::Error> {
        Ok((self.bits() >> 32) as u32)
    }

    fn try_next_u64(&mut self) -> Result<u64, Self::Error> {
        Ok(self.bits())
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Self::Error> {
        for chunk in bytes.chunks_mut(8) {
            chunk.copy_from_slice(&self.bits().to_le_bytes()[..chunk.len()]);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stream_is_split_mix_64() {
        let mut rng = Rng { state: 0 };
        assert_eq!([rng.bits(), rng.bits()], [0xE220_A839_7B1D_CDAF, 0x6E78_9E6A_A1B9_65F4]);
    }

    #[test]
    fn ranges_reach_both_ends_and_stay_inside() {
        let mut rng = Rng::new(1);
        let drawn: std::collections::BTreeSet<i8> = (0..200).map(|_| rng.range(-2..=2)).collect();
        assert!(drawn.into_iter().eq(-2..=2));
        for _ in 0..200 {
            assert_eq!(rng.range(1.0..1.0f32.next_up()), 1.0);
            assert!(rng.range(f64::MIN..f64::MAX).is_finite());
            assert!(rng.range(i64::MIN..i64::MAX) < i64::MAX);
        }
        assert_ne!(rng.range(0..=u64::MAX), rng.range(0..=u64::MAX));
    }

    #[test]
    #[should_panic(expected = "got 3 to 3")]
    fn an_empty_range_names_its_bounds() {
        Rng::new(0).range(3..3);
    }

    #[test]
    fn chances_follow_their_probability() {
        let mut rng = Rng::new(2);
        let mut hits = |p: f64| (0..10_000).filter(|_| rng.chance(p)).count();
        assert_eq!([hits(0.0), hits(f64::NAN), hits(1.0)], [0, 0, 10_000]);
        assert!((2_300..2_700).contains(&hits(0.25)));
    }
}
