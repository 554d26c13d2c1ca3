//! The slots around a centre, nearest first.
//!
//! It reads a small ball, gives what is in it, and then reads one twice as wide. It compares rough distances, many at a time,
//! and looks at exact ones only where those leave a doubt. Where a ball would take in too many, a [`Widening`] takes over.

use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::Space;
use super::coordinates::{Ball, Bounds, Coordinates, Place, Rough};
use super::grid::Search;
use super::lanes::{LANES, array_of, keep_steps_apart};
use super::widening::{Rank, Widening};
use crate::storage::with_wide_registers;

/// The most steps of `LANES` entries that one ball may take.
const MOST_IN_A_BALL: usize = 64;
/// After this many balls, the centre is in empty land, which a `Widening` crosses in fewer steps.
const MOST_BALLS: u8 = 5;

/// A rough distance and a slot, as the bits of one positive `f64`. Every processor finds the least of several in one step.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
struct Key(f64);

impl Key {
    const BEFORE_ALL: Self = Self(0.0);
    const AFTER_ALL: Self = Self(f64::INFINITY);
    /// Keeps a key from being subnormal, which a processor may be set to read as 0.
    const BIAS: i32 = 1 << 21;

    #[inline(always)]
    fn new(rough: Rough, slot: u32) -> Self {
        Self(f64::from_bits(u64::from((rough.0 + Self::BIAS).cast_unsigned()) << 32 | u64::from(slot)))
    }

    #[inline(always)]
    fn rough(self) -> Rough {
        Rough((self.0.to_bits() >> 32) as i32 - Self::BIAS)
    }

    #[inline(always)]
    fn slot(self) -> u32 {
        self.0.to_bits() as u32
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        if self.0 < other.0 { self } else { other }
    }
}

/// The entries that a ball has read. One may be there twice, be stale, or lie outside the ball.
type Candidates = SmallVec<[[Key; LANES]; 10]>;

/// What a search needs only where it is out of the ordinary.
enum Detour<P> {
    /// Slots whose rough distances were too alike to tell their order, with the nearest last.
    Ties(Vec<Rank>),
    Widening(Widening<P>),
}

/// A search that is under way. It borrows nothing, but each step must be given the same unchanged space.
pub struct Nearest<P> {
    /// `None` if it can hold nothing.
    whole: Option<Ball<P>>,
    /// The radius of the last ball, and how many there have been.
    radius: f64,
    balls: u8,
    /// Nothing outside the last ball comes before a candidate that is nearer than this.
    sure_below: Rough,
    candidates: Candidates,
    /// The candidates up to this one have been dealt with.
    passed: Key,
    last_given: Option<u32>,
    /// Whether each step must look for stale entries or at the detour.
    needs_care: bool,
    detour: Option<Box<Detour<P>>>,
}

impl<P: Coordinates> Nearest<P> {
    #[inline(always)]
    pub fn new(centre: P, radius: P::Unit) -> Self {
        Self {
            whole: Ball::new(centre, radius),
            radius: 0.0,
            balls: 0,
            sure_below: Rough::ZERO,
            candidates: Candidates::new(),
            passed: Key::BEFORE_ALL,
            last_given: None,
            needs_care: false,
            detour: None,
        }
    }

    #[inline(always)]
    pub fn next(&mut self, space: &Space<P>) -> Option<u32> {
        let key = with_wide_registers(
            #[inline(always)]
            || {
                if self.balls == 0 {
                    self.read_first_ball(space)?;
                }
                Some(self.least_after(self.passed))
            },
        )?;
        if key.rough() >= self.sure_below || self.needs_care || self.has_near_tie(key) {
            return self.next_with_care(space, key);
        }
        (self.passed, self.last_given) = (key, Some(key.slot()));
        self.last_given
    }

    #[inline(always)]
    fn least_after(&self, passed: Key) -> Key {
        const HALF: usize = LANES / 2;
        let mut least = [Key::AFTER_ALL; HALF];
        for keys in &self.candidates {
            let eligible: [Key; LANES] = array_of(|at| if passed < keys[at] { keys[at] } else { Key::AFTER_ALL });
            least = array_of(|at| least[at].min(eligible[at].min(eligible[at + HALF])));
            keep_steps_apart();
        }
        least[0].min(least[2]).min(least[1].min(least[3]))
    }

    /// Whether the next candidate's distance is so like this one's that their rough ones may be in the wrong order.
    #[inline(always)]
    fn has_near_tie(&self, key: Key) -> bool {
        !key.rough().is_exact::<P>() && self.least_after(key).rough() <= key.rough().plus_error()
    }

    #[inline(always)]
    fn read_first_ball(&mut self, space: &Space<P>) -> Option<()> {
        let (&Ball { centre, .. }, first) = (self.whole.as_ref()?, space.tiers.first()?);
        let (finest, spacing) = first.grids.finest_at(centre);
        let radius = self.begin_ball(spacing)?;
        let mut reading = Reading { centre, radius, candidates: &mut self.candidates };
        if first.has_stale() || space.tiers.len() > 1 || !first.grids.covers(finest, reading.corners()) {
            self.read_ball(space, centre);
        } else if first.grids.search(finest, &mut reading).is_break() {
            self.give_way(space);
        }
        Some(())
    }

    #[inline(always)]
    fn begin_ball(&mut self, radius: f64) -> Option<f64> {
        let most = self.whole.as_ref()?.radius;
        let radius = if radius < most { radius } else { most };
        (self.radius, self.sure_below) = (radius, Rough::of_distance(radius).less_error());
        self.balls += 1;
        Some(radius)
    }

    #[inline(never)]
    fn read_ball(&mut self, space: &Space<P>, centre: P) {
        self.needs_care |= space.tiers.iter().any(|tier| tier.has_stale());
        self.candidates.clear();
        let mut reading = Reading { centre, radius: self.radius, candidates: &mut self.candidates };
        let has_read_all = with_wide_registers(
            #[inline(always)]
            || {
                for tier in &space.tiers {
                    tier.grids.search(tier.grids.outer(), &mut reading)?;
                }
                ControlFlow::Continue(())
            },
        );
        if has_read_all.is_break() || self.balls > MOST_BALLS {
            self.give_way(space);
        }
    }

    #[cold]
    fn give_way(&mut self, space: &Space<P>) {
        let Some(whole) = self.whole else { return };
        let given = self.last_given.and_then(|slot| Some(rank_of(*space.positions().get(slot)?, whole.centre, slot)));
        self.candidates.clear();
        (self.detour, self.needs_care) = (Some(Box::new(Detour::Widening(Widening::new(space, whole, given)))), true);
    }

    /// `first` is the least candidate that has not been passed.
    #[inline(never)]
    fn next_with_care(&mut self, space: &Space<P>, first: Key) -> Option<u32> {
        let (whole, mut first) = (self.whole?, Some(first));
        let rank = loop {
            match self.detour.as_deref_mut() {
                Some(Detour::Widening(widening)) => return widening.next(space),
                Some(Detour::Ties(ties)) if !ties.is_empty() => break ties.pop()?,
                _ => {}
            }
            let first = first.take().unwrap_or_else(|| self.least_after(self.passed));
            if first.rough() > self.sure_below.plus_error().plus_error() && self.radius == whole.radius {
                return None;
            }
            let mut last = first;
            while last < Key::AFTER_ALL && self.has_near_tie(last) {
                last = self.least_after(last);
            }
            if last.rough() >= self.sure_below && self.radius < whole.radius {
                self.begin_ball(2.0 * self.radius);
                self.read_ball(space, whole.centre);
                continue;
            }
            self.passed = last;
            if first < last {
                self.sort_ties(space, whole, first);
            } else if let Some(rank) = due_rank(space, whole, first) {
                break rank;
            }
        };
        self.last_given = Some(rank.slot);
        self.last_given
    }

    /// Those from `first` through the one that was passed last.
    #[cold]
    fn sort_ties(&mut self, space: &Space<P>, whole: Ball<P>, first: Key) {
        let tied = self.candidates.as_flattened().iter().filter(|key| (first..=self.passed).contains(key));
        let mut ties: Vec<Rank> = tied.filter_map(|&key| due_rank(space, whole, key)).collect();
        ties.sort_unstable_by(|a, b| b.cmp(a));
        ties.dedup();
        (self.detour, self.needs_care) = (Some(Box::new(Detour::Ties(ties))), true);
    }
}

#[inline(always)]
fn rank_of<P: Coordinates>(position: P, centre: P, slot: u32) -> Rank {
    Rank { square: position.__square_to(centre), slot }
}

/// A candidate's rank, unless it is stale or outside the ball. A stale one as far as its slot is now stands for that slot.
#[inline(always)]
fn due_rank<P: Coordinates>(space: &Space<P>, ball: Ball<P>, key: Key) -> Option<Rank> {
    let position = space.positions().get::<P>(key.slot()).filter(|now| now.__rough_to(ball.centre) == key.rough())?;
    Some(rank_of(*position, ball.centre, key.slot())).filter(|rank| rank.square <= ball.square)
}

/// The search for the candidates of one ball.
struct Reading<'s, P> {
    centre: P,
    radius: f64,
    candidates: &'s mut Candidates,
}

impl<P: Coordinates> Search<P> for Reading<'_, P> {
    #[inline(always)]
    fn corners(&self) -> [Place; 2] {
        Ball::corners_of(self.centre, self.radius)
    }

    #[inline(always)]
    fn meets(&self, bounds: &Bounds<P>) -> bool {
        let ([low, high], min, max) = (self.corners(), bounds.min.__place(), bounds.max.__place());
        (0..P::AXES).fold(true, |all, axis| all & (low[axis] <= max[axis]) & (min[axis] <= high[axis]))
    }

    #[inline(always)]
    fn read(&mut self, positions: &[P; LANES], slots: &[u32; LANES], _: usize) -> ControlFlow<()> {
        if self.candidates.len() == MOST_IN_A_BALL {
            return ControlFlow::Break(());
        }
        let roughs: [Rough; LANES] = array_of(|at| positions[at].__rough_to(self.centre));
        self.candidates.push(array_of(|at| Key::new(roughs[at], slots[at])));
        ControlFlow::Continue(())
    }
}
