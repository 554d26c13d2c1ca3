//! Positions by slot, kept searchable at a cost that follows how many change.
//!
//! A grid is quick to search because it is packed tight, and so it cannot be edited. Slots that have moved go to a new and
//! smaller grid, a *tier*, and their old entries count as stale. Tiers of a like size are merged.

use std::ops::ControlFlow;

use super::coordinates::{Ball, Bounds, Coordinates, Place, Rough, is_finite};
use super::found::Found;
use super::grid::{Entries, Grids, Scratch, Search};
use super::lanes::{LANES, array_of};
use crate::base::{BitSet, slots_in};
use crate::storage::{Pool, with_wide_registers};
use crate::types::TypeInfo;

/// Each tier is at least this many times the next, which keeps the tiers few.
const TIER_RATIO: usize = 16;
/// A tier of this size is quicker to build again than to search by itself.
const SMALL_TIER: usize = 256;
/// A tier is built again once more than one entry in this many is stale.
const STALE_SHARE: usize = 8;

#[derive(Default)]
pub(super) struct Tier<P> {
    pub grids: Grids<P>,
    /// The slots whose entries are not stale.
    current: BitSet,
    stale: usize,
}

impl<P> Tier<P> {
    #[inline(always)]
    pub fn has_stale(&self) -> bool {
        self.stale > 0
    }

    #[inline(always)]
    pub fn is_current(&self, slot: u32) -> bool {
        !self.has_stale() || self.current.contains(slot)
    }
}

pub struct Space<P> {
    /// Only the finite ones.
    positions: Pool,
    /// The slots whose position has changed, come or gone since `settle`.
    moved: BitSet,
    /// The largest first.
    pub(super) tiers: Vec<Tier<P>>,
    scratch: Scratch<P>,
}

impl<P: Coordinates> Space<P> {
    pub fn new() -> Self {
        let positions = Pool::new(TypeInfo::internal::<P>(), None);
        Self { positions, moved: BitSet::new(), tiers: Vec::new(), scratch: Scratch::default() }
    }

    #[inline(always)]
    pub fn positions(&self) -> &Pool {
        &self.positions
    }

    #[inline(always)]
    pub fn set(&mut self, slot: u32, position: P) {
        if !is_finite(position) {
            return self.remove(slot);
        }
        match self.positions.get_mut::<P>(slot) {
            Some(filed) if *filed == position => return,
            Some(filed) => *filed = position,
            None => _ = self.positions.insert(slot, position),
        }
        self.moved.mark(slot);
    }

    pub fn remove(&mut self, slot: u32) {
        if self.positions.take::<P>(slot).is_some() {
            self.moved.mark(slot);
        }
    }

    /// Lets searches see what has been set and removed.
    pub fn settle(&mut self) {
        let Self { positions, moved, tiers, scratch } = self;
        for Tier { current, stale, .. } in tiers.iter_mut() {
            *stale += current.len();
            moved.nonzero_words().for_each(|(index, word)| current.remove_word(index, word));
            *stale -= current.len();
        }
        moved.retain_words(|index, _| positions.members().word(index));

        let sound = tiers.iter().take_while(|tier| tier.stale * STALE_SHARE <= tier.current.len()).count();
        let mut reused = None;
        while let Some(last) = tiers.last()
            && (tiers.len() > sound || !moved.is_empty() && last.current.len() <= moved.len() * TIER_RATIO + SMALL_TIER)
        {
            moved.insert_all(&last.current);
            reused = tiers.pop();
        }
        if !moved.is_empty() {
            list_entries(moved, positions, &mut scratch.entries);
            let mut tier = reused.unwrap_or_default();
            tier.grids.build(scratch);
            tier.current.clear();
            tier.stale = 0;
            moved.drain_into(&mut tier.current);
            tiers.push(tier);
        }
        positions.release_if_drained();
        scratch.release_beyond(positions.members().len());
    }

    /// Ascending.
    #[inline]
    pub fn within(&self, centre: P, radius: P::Unit) -> Found {
        let mut found = Found::new();
        Ball::new(centre, radius).inspect(|ball| self.list(ball, &mut found));
        found
    }

    /// Ascending.
    #[inline]
    pub fn in_box(&self, min: P, max: P) -> Found {
        let mut found = Found::new();
        if min.__is_at_most(max) {
            self.list(&Bounds { min, max }, &mut found);
        }
        found
    }

    #[inline(never)]
    fn list(&self, region: &impl Region<P>, found: &mut Found) {
        for tier in self.tiers.iter().filter(|tier| region.meets(&tier.grids.outer().bounds)) {
            let before = found.len();
            _ = with_wide_registers(
                #[inline(always)]
                || tier.grids.search(tier.grids.outer(), &mut Listing { region, found }),
            );
            if tier.has_stale() {
                found.retain_from(before, |slot| tier.is_current(slot));
            }
        }
        found.sort();
    }
}

fn list_entries<P: Coordinates>(slots: &BitSet, positions: &Pool, entries: &mut Entries<P>) {
    entries.resize(0);
    for (index, word) in slots.nonzero_words() {
        if let Some(block) = positions.block::<P>(index).filter(|_| word == u64::MAX) {
            entries.positions.extend_from_slice(block);
            entries.slots.extend((0..64).map(|offset| index as u32 * 64 + offset));
        } else {
            entries.positions.extend(slots_in(index, word).map(|slot| *positions.get::<P>(slot).expect("it has one")));
            entries.slots.extend(slots_in(index, word));
        }
    }
}

trait Region<P> {
    fn corners(&self) -> [Place; 2];
    fn meets(&self, bounds: &Bounds<P>) -> bool;
    /// 1 for each that lies in it, and 0 for the others.
    fn holds(&self, positions: &[P; LANES]) -> [u32; LANES];
}

impl<P: Coordinates> Region<P> for Ball<P> {
    #[inline(always)]
    fn corners(&self) -> [Place; 2] {
        Self::corners_of(self.centre, self.radius)
    }

    #[inline(always)]
    fn meets(&self, bounds: &Bounds<P>) -> bool {
        bounds.square_to(self.centre) <= self.square
    }

    #[inline(always)]
    fn holds(&self, positions: &[P; LANES]) -> [u32; LANES] {
        match Rough::of_distance(self.radius) {
            edge if edge.is_exact::<P>() => array_of(|at| u32::from(positions[at].__rough_to(self.centre) <= edge)),
            _ => array_of(|at| u32::from(positions[at].__square_to(self.centre) <= self.square)),
        }
    }
}

impl<P: Coordinates> Region<P> for Bounds<P> {
    #[inline(always)]
    fn corners(&self) -> [Place; 2] {
        [self.min.__place(), self.max.__place()]
    }

    #[inline(always)]
    fn meets(&self, bounds: &Self) -> bool {
        self.meets(bounds)
    }

    #[inline(always)]
    fn holds(&self, positions: &[P; LANES]) -> [u32; LANES] {
        array_of(|at| u32::from(self.holds(positions[at])))
    }
}

/// The search for all the slots in a region.
struct Listing<'s, R> {
    region: &'s R,
    found: &'s mut Found,
}

impl<P: Coordinates, R: Region<P>> Search<P> for Listing<'_, R> {
    #[inline(always)]
    fn corners(&self) -> [Place; 2] {
        self.region.corners()
    }

    #[inline(always)]
    fn meets(&self, bounds: &Bounds<P>) -> bool {
        self.region.meets(bounds)
    }

    #[inline(always)]
    fn read(&mut self, positions: &[P; LANES], slots: &[u32; LANES], count: usize) -> ControlFlow<()> {
        self.found.add(slots, self.region.holds(positions), count);
        ControlFlow::Continue(())
    }
}
