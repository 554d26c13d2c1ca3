//! A search for the nearest that always opens next whatever may be nearest. No crowd and no empty land slows it much.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::ops::{ControlFlow, Range};

use super::Space;
use super::coordinates::{Ball, Coordinates, Square};
use super::grid::{Cell, Entries, Grid, Grids, Part};

/// An entry's place in the order of a search.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    pub square: Square,
    pub slot: u32,
}

/// Something that has yet to be opened, with a rank that nothing in it comes before.
struct Lead {
    rank: Rank,
    tier: usize,
    holds: Holds,
}

enum Holds {
    /// Entries at one position, ascending by slot. The rank is that of the first.
    Entries(Range<usize>),
    /// A box of the cells of a grid, by its number.
    Cells(usize, [Cell; 2]),
}

/// The lowest rank is the greatest, which is what a heap gives first.
impl Ord for Lead {
    fn cmp(&self, other: &Self) -> Ordering {
        other.rank.cmp(&self.rank)
    }
}

impl PartialOrd for Lead {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Lead {
    fn eq(&self, other: &Self) -> bool {
        self.rank == other.rank
    }
}

impl Eq for Lead {}

pub struct Widening<P> {
    ball: Ball<P>,
    /// Entries up to this rank are left out.
    given: Option<Rank>,
    leads: BinaryHeap<Lead>,
}

impl<P: Coordinates> Widening<P> {
    pub fn new(space: &Space<P>, ball: Ball<P>, given: Option<Rank>) -> Self {
        let mut search = Self { ball, given, leads: BinaryHeap::new() };
        for (number, tier) in space.tiers.iter().enumerate() {
            search.add_grid(&tier.grids, number, tier.grids.outer());
        }
        search
    }

    pub fn next(&mut self, space: &Space<P>) -> Option<u32> {
        loop {
            let Lead { rank, tier, holds } = self.leads.pop()?;
            let grids = &space.tiers[tier].grids;
            match holds {
                Holds::Entries(entries) => {
                    self.add_entries(grids, tier, entries.start + 1..entries.end);
                    if space.tiers[tier].is_current(rank.slot) {
                        return Some(rank.slot);
                    }
                }
                Holds::Cells(grid, cells) => self.open(grids, tier, grids.grid(grid), cells),
            }
        }
    }

    fn open(&mut self, grids: &Grids<P>, tier: usize, grid: &Grid<P>, [low, high]: [Cell; 2]) {
        if low == high || grids.are_few(grid, [low, high]) {
            _ = grids.parts(grid, [low, high], |part| {
                match part {
                    Part::Run(run) => run.for_each(|entry| self.add_entries(grids, tier, entry..entry + 1)),
                    Part::Inner(inner) => self.add_grid(grids, tier, inner),
                }
                ControlFlow::Continue(())
            });
            return;
        }
        let longest = (0..P::AXES).max_by_key(|&axis| high[axis] - low[axis]).unwrap_or_default();
        let (mut lower, mut upper) = ([low, high], [low, high]);
        lower[1][longest] = low[longest].midpoint(high[longest]);
        upper[0][longest] = lower[1][longest] + 1;
        self.add_cells(grids, tier, grid, lower);
        self.add_cells(grids, tier, grid, upper);
    }

    fn add_grid(&mut self, grids: &Grids<P>, tier: usize, grid: &Grid<P>) {
        match grid.is_pile() {
            true => self.add_entries(grids, tier, grid.entries.clone()),
            false => self.add_cells(grids, tier, grid, [[0; 3], grid.last_cell]),
        }
    }

    fn add_cells(&mut self, grids: &Grids<P>, tier: usize, grid: &Grid<P>, cells: [Cell; 2]) {
        let square = grid.least_square_to(self.ball.centre, cells);
        if square <= self.ball.square {
            let holds = Holds::Cells(grids.number_of(grid), cells);
            self.leads.push(Lead { rank: Rank { square, slot: 0 }, tier, holds });
        }
    }

    fn add_entries(&mut self, grids: &Grids<P>, tier: usize, mut entries: Range<usize>) {
        let Entries { positions, slots } = grids.entries();
        let (square, pile) = (positions[entries.start].__square_to(self.ball.centre), &slots[entries.clone()]);
        let is_given = |&slot: &u32| Some(Rank { square, slot }) <= self.given;
        if pile.first().is_some_and(is_given) {
            entries.start += pile.partition_point(is_given);
        }
        if square <= self.ball.square && !entries.is_empty() {
            let rank = Rank { square, slot: slots[entries.start] };
            self.leads.push(Lead { rank, tier, holds: Holds::Entries(entries) });
        }
    }
}
