//! Positions sorted into the cells of a grid that fits them. A crowded cell holds a finer grid of its own.
//!
//! Cells follow each other row by row, and so do their entries. A search thus reads one run of entries for each row.

use std::ops::{ControlFlow, Range};

use super::coordinates::{Bounds, Coordinates, Place, ROUNDING, Square};
use super::lanes::{LANES, array_of, keep_steps_apart};
use crate::base::release_spare;
use crate::storage::with_wide_registers;

/// The mean number of entries in a cell. A ball of one cell's radius then nearly always holds a few.
const PER_CELL: f64 = 1.5;
/// A cell with this many entries gets a grid of its own.
const CROWDED: usize = 32;

/// Slots with their positions. The two lists have one length.
#[derive(Default)]
pub struct Entries<P> {
    pub positions: Vec<P>,
    pub slots: Vec<u32>,
}

impl<P: Coordinates> Entries<P> {
    pub fn resize(&mut self, len: usize) {
        self.positions.resize(len, P::default());
        self.slots.resize(len, 0);
    }

    fn copy_from(&mut self, to: usize, other: &Self, from: Range<usize>) {
        self.positions[to..to + from.len()].copy_from_slice(&other.positions[from.clone()]);
        self.slots[to..to + from.len()].copy_from_slice(&other.slots[from]);
    }

    fn release_beyond(&mut self, len: usize) {
        release_spare(&mut self.positions, len);
        release_spare(&mut self.slots, len);
    }
}

/// The number of a cell on each axis.
pub type Cell = [usize; 3];

pub struct Grid<P> {
    /// The least that holds its entries.
    pub bounds: Bounds<P>,
    /// Those of one cell ascend by slot, unless the cell has a grid of its own.
    pub entries: Range<usize>,
    /// The middle of the first cell.
    origin: Place,
    cell_size: f64,
    cells_per_unit: f64,
    pub last_cell: Cell,
    last_offset: Place,
    /// Where its part of `Grids::starts` begins.
    first_start: usize,
    /// Where its part of `Grids::inner` begins, if any of its cells is crowded.
    first_inner: Option<usize>,
}

/// What lies in a stretch of cells.
pub enum Part<'g, P> {
    Run(Range<usize>),
    Inner(&'g Grid<P>),
}

/// The nearest whole number to a value from 0 to `u32::MAX`. Unlike a cast, this vectorises.
#[inline(always)]
fn rounded(value: f64) -> usize {
    const LEAST_WITHOUT_FRACTION: f64 = (1u64 << 52) as f64;
    (value + LEAST_WITHOUT_FRACTION).to_bits() as u32 as usize
}

/// The size of a cell such that about `cells` of them cover a box. An axis that is thinner than a cell counts as flat.
#[cfg_attr(debug_assertions, inline)]
fn cell_size_for(mut extents: Place, cells: f64) -> Option<f64> {
    // Longest first.
    for axis in [0, 1, 0] {
        if extents[axis].total_cmp(&extents[axis + 1]).is_lt() {
            extents.swap(axis, axis + 1);
        }
    }
    let size_on = |axes: usize| (extents[..axes].iter().product::<f64>() / cells.max(1.0)).powf(1.0 / axes as f64);
    (1..=3)
        .rev()
        .map(|axes| (size_on(axes), extents[axes - 1]))
        .find_map(|(size, thinnest)| (size > 0.0 && size <= thinnest).then_some(size))
}

impl<P: Coordinates> Grid<P> {
    /// There is at least one entry.
    #[inline(always)]
    fn around(entries: &[P], first_entry: usize, first_start: usize) -> Self {
        let ((steps, rest), mut min, mut max) =
            (entries.as_chunks::<LANES>(), [entries[0]; LANES], [entries[0]; LANES]);
        for step in steps {
            (min, max) = (array_of(|at| min[at].__least(step[at])), array_of(|at| max[at].__greatest(step[at])));
            keep_steps_apart();
        }
        let min = min.iter().chain(rest).copied().fold(entries[0], P::__least);
        let max = max.iter().chain(rest).copied().fold(entries[0], P::__greatest);
        let (origin, far) = (min.__place(), max.__place());
        let cell_size = cell_size_for(array_of(|axis| far[axis] - origin[axis]), entries.len() as f64 / PER_CELL)
            .map_or(f64::INFINITY, |size| if P::IS_WHOLE { size.max(1.0) } else { size });
        let mut grid = Self {
            bounds: Bounds { min, max },
            entries: first_entry..first_entry + entries.len(),
            origin,
            cell_size,
            cells_per_unit: cell_size.recip(),
            last_cell: [0; 3],
            last_offset: [0.0; 3],
            first_start,
            first_inner: None,
        };
        grid.last_cell = grid.cell_of_entry(max);
        grid.last_offset = grid.last_cell.map(|cell| cell as f64);
        grid
    }

    /// Whether all its entries have one position. They then ascend by slot.
    #[inline(always)]
    pub fn is_pile(&self) -> bool {
        self.bounds.min == self.bounds.max
    }

    /// How many cells from the middle of the first a place lies. It never falls as the place rises, despite rounding.
    #[inline(always)]
    fn offset(&self, place: Place, axis: usize) -> f64 {
        (place[axis] - self.origin[axis]) * self.cells_per_unit
    }

    #[inline(always)]
    fn cell_of_entry(&self, position: P) -> Cell {
        array_of(|axis| if axis < P::AXES { rounded(self.offset(position.__place(), axis)) } else { 0 })
    }

    /// The nearest cell to any place.
    #[inline(always)]
    fn cell_at(&self, place: Place) -> Cell {
        array_of(|axis| {
            let offset = if axis < P::AXES { self.offset(place, axis) } else { return 0 };
            // This form takes a NaN, from an endless place in an endless cell, to the one cell that there is.
            let offset = if offset > 0.0 { offset } else { 0.0 };
            rounded(if offset < self.last_offset[axis] { offset } else { self.last_offset[axis] })
        })
    }

    #[inline(always)]
    fn number_of(&self, [x, y, z]: Cell) -> usize {
        let row = if P::AXES == 2 { y } else { z * (self.last_cell[1] + 1) + y };
        row * (self.last_cell[0] + 1) + x
    }

    /// No entry in the cells from `low` to `high` is nearer than this.
    pub fn least_square_to(&self, centre: P, [low, high]: [Cell; 2]) -> Square {
        let gap_on = |axis: usize| {
            let offset = self.offset(centre.__place(), axis);
            let cells = (low[axis] as f64 - offset).max(offset - high[axis] as f64) - 0.5;
            let cells = cells - ROUNDING * (offset.abs() + high[axis] as f64 + 1.0);
            if cells > 0.0 { cells * self.cell_size } else { 0.0 }
        };
        let square = (0..P::AXES).map(|axis| gap_on(axis).powi(2)).sum();
        Square::from_f64::<P>(square).max(self.bounds.square_to(centre))
    }
}

/// One outer grid, and all those within it.
#[derive(Default)]
pub struct Grids<P> {
    /// The last is repeated, so that `LANES` can be read from any.
    entries: Entries<P>,
    grids: Vec<Grid<P>>,
    /// For each cell of each grid: where its entries begin. The next number is where they end.
    starts: Vec<u32>,
    /// For each `CROWDED` entries of a grid: the grid of the crowded cell that begins among them. No two can.
    inner: Vec<u32>,
}

/// What building needs for a while.
#[derive(Default)]
pub struct Scratch<P> {
    pub entries: Entries<P>,
    cells: Vec<u32>,
}

impl<P: Coordinates> Scratch<P> {
    pub fn release_beyond(&mut self, entries: usize) {
        self.entries.release_beyond(entries);
        release_spare(&mut self.cells, entries);
    }
}

impl<P: Coordinates> Grids<P> {
    /// Sorts the entries of `scratch`, which ascend by slot and are at least one. It reuses its own memory.
    pub fn build(&mut self, scratch: &mut Scratch<P>) {
        let count = scratch.entries.slots.len();
        self.entries.resize(count + LANES);
        self.grids.clear();
        self.starts.clear();
        self.inner.clear();
        let mut crowded = Vec::new();
        self.add_grid(scratch, 0, &mut crowded);
        while let Some((link, entries)) = crowded.pop() {
            self.inner[link] = self.grids.len() as u32;
            scratch.entries.resize(entries.len());
            scratch.entries.copy_from(0, &self.entries, entries.clone());
            self.add_grid(scratch, entries.start, &mut crowded);
        }
        let last = (self.entries.positions[count - 1], self.entries.slots[count - 1]);
        self.entries.positions[count..].fill(last.0);
        self.entries.slots[count..].fill(last.1);
        self.entries.release_beyond(0);
        release_spare(&mut self.grids, 0);
        release_spare(&mut self.starts, 0);
        release_spare(&mut self.inner, 0);
    }

    /// A counting sort, which keeps the order within a cell. Each crowded cell goes to `crowded`, with its place in `inner`.
    fn add_grid(&mut self, scratch: &mut Scratch<P>, first_entry: usize, crowded: &mut Vec<(usize, Range<usize>)>) {
        let Scratch { entries, cells } = scratch;
        let (count, first_start) = (entries.slots.len(), self.starts.len());
        cells.resize(count, 0);
        let mut grid = with_wide_registers(
            #[inline(always)]
            || {
                let grid = Grid::around(&entries.positions, first_entry, first_start);
                for (cell, &position) in cells.iter_mut().zip(&entries.positions) {
                    *cell = grid.number_of(grid.cell_of_entry(position)) as u32;
                }
                grid
            },
        );
        if grid.is_pile() {
            self.entries.copy_from(first_entry, entries, 0..count);
            self.starts.extend([grid.entries.start as u32, grid.entries.end as u32]);
            return self.grids.push(grid);
        }
        self.starts.push(first_entry as u32);
        self.starts.resize(self.starts.len() + grid.number_of(grid.last_cell) + 1, 0);

        // Each of these is first a cell's count, then where its next entry goes, and so at last where the cell ends.
        let ends = &mut self.starts[grid.first_start + 1..];
        cells.iter().for_each(|&cell| ends[cell as usize] += 1);
        let mut start = first_entry;
        for end in ends.iter_mut() {
            let count = std::mem::replace(end, start as u32) as usize;
            if count >= CROWDED {
                let first_inner = *grid.first_inner.get_or_insert(self.inner.len());
                self.inner.resize(first_inner + grid.entries.len() / CROWDED, 0);
                crowded.push((first_inner + (start - first_entry) / CROWDED, start..start + count));
            }
            start += count;
        }
        let (positions, slots) = (&mut self.entries.positions[..], &mut self.entries.slots[..]);
        for ((&position, &slot), &cell) in entries.positions.iter().zip(&entries.slots).zip(cells.iter()) {
            let row = ends[cell as usize] as usize;
            (positions[row], slots[row], ends[cell as usize]) = (position, slot, row as u32 + 1);
        }
        self.grids.push(grid);
    }

    #[inline(always)]
    pub fn outer(&self) -> &Grid<P> {
        &self.grids[0]
    }

    pub fn number_of(&self, grid: &Grid<P>) -> usize {
        self.grids.element_offset(grid).expect("it is one of these grids")
    }

    pub fn grid(&self, number: usize) -> &Grid<P> {
        &self.grids[number]
    }

    #[inline(always)]
    pub fn entries(&self) -> &Entries<P> {
        &self.entries
    }

    /// The entries from the cell with the number `first` through `last`.
    #[inline(always)]
    fn run(&self, grid: &Grid<P>, first: usize, last: usize) -> Range<usize> {
        self.starts[grid.first_start + first] as usize..self.starts[grid.first_start + last + 1] as usize
    }

    /// The finer grid of the cell that has these entries.
    #[inline(always)]
    fn inner_of(&self, grid: &Grid<P>, cell: &Range<usize>) -> Option<&Grid<P>> {
        let first_inner = grid.first_inner.filter(|_| cell.len() >= CROWDED)?;
        Some(&self.grids[self.inner[first_inner + (cell.start - grid.entries.start) / CROWDED] as usize])
    }

    /// The finest grid around `centre`, and a radius that is likely to hold a few entries there.
    #[inline(always)]
    pub fn finest_at(&self, centre: P) -> (&Grid<P>, f64) {
        let mut grid = self.outer();
        while grid.first_inner.is_some() {
            let number = grid.number_of(grid.cell_at(centre.__place()));
            let cell = self.run(grid, number, number);
            match self.inner_of(grid, &cell).filter(|inner| !inner.is_pile()) {
                Some(inner) => grid = inner,
                None => return (grid, grid.cell_size / (cell.len() as f64 / PER_CELL).max(1.0).sqrt()),
            }
        }
        (grid, grid.cell_size)
    }

    /// Whether no entry outside a grid lies in a box.
    #[inline(always)]
    pub fn covers(&self, grid: &Grid<P>, [low, high]: [Place; 2]) -> bool {
        let (min, max) = (grid.bounds.min.__place(), grid.bounds.max.__place());
        std::ptr::eq(grid, self.outer())
            || (0..P::AXES).fold(true, |all, axis| all & (min[axis] <= low[axis]) & (high[axis] <= max[axis]))
    }

    /// Visits each row of the cells from `low` to `high`, with the numbers of its first and last cell.
    #[inline(always)]
    fn rows(
        grid: &Grid<P>,
        [low, high]: [Cell; 2],
        mut visit: impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for z in low[2]..high[2] + 1 {
            for y in low[1]..high[1] + 1 {
                let first = grid.number_of([low[0], y, z]);
                visit(first, first + high[0] - low[0])?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Visits all that lies in the cells from `low` to `high`.
    #[inline(always)]
    pub fn parts<'g>(
        &'g self,
        grid: &Grid<P>,
        cells: [Cell; 2],
        mut visit: impl FnMut(Part<'g, P>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        Self::rows(
            grid,
            cells,
            #[inline(always)]
            |first, last| {
                let mut run = self.run(grid, first, last);
                if run.len() >= CROWDED && grid.first_inner.is_some() {
                    for cell in (first..last + 1).map(|number| self.run(grid, number, number)) {
                        if let Some(inner) = self.inner_of(grid, &cell) {
                            visit(Part::Run(std::mem::replace(&mut run.start, cell.end)..cell.start))?;
                            visit(Part::Inner(inner))?;
                        }
                    }
                }
                visit(Part::Run(run))
            },
        )
    }

    /// Whether the cells from `low` to `high` hold fewer entries than a crowded cell does.
    pub fn are_few(&self, grid: &Grid<P>, cells: [Cell; 2]) -> bool {
        let mut count = 0;
        let add_row = |first, last| {
            count += self.run(grid, first, last).len();
            if count < CROWDED { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        Self::rows(grid, cells, add_row).is_continue()
    }

    /// Gives a search the runs that hold all it may want of one grid.
    #[inline(always)]
    pub fn search(&self, grid: &Grid<P>, search: &mut impl Search<P>) -> ControlFlow<()> {
        let [low, high] = search.corners();
        self.parts(
            grid,
            [grid.cell_at(low), grid.cell_at(high)],
            #[inline(always)]
            |part| match part {
                Part::Run(Range { mut start, end }) => {
                    while start < end {
                        search.read(
                            step_at(&self.entries.positions, start),
                            step_at(&self.entries.slots, start),
                            end - start,
                        )?;
                        start += LANES;
                    }
                    ControlFlow::Continue(())
                }
                Part::Inner(inner) => self.search_inner(inner, search),
            },
        )
    }

    #[inline(never)]
    fn search_inner(&self, grid: &Grid<P>, search: &mut impl Search<P>) -> ControlFlow<()> {
        if !search.meets(&grid.bounds) {
            return ControlFlow::Continue(());
        }
        with_wide_registers(
            #[inline(always)]
            || self.search(grid, search),
        )
    }
}

#[inline(always)]
fn step_at<T>(items: &[T], start: usize) -> &[T; LANES] {
    items[start..start + LANES].try_into().expect("it has that length")
}

/// Something that is looked for in a region.
pub trait Search<P> {
    /// The lowest and the highest corner of a box around the region.
    fn corners(&self) -> [Place; 2];

    fn meets(&self, bounds: &Bounds<P>) -> bool;

    /// The first `count` entries, or all if it is more, are new to the search. It may be given the others again.
    fn read(&mut self, positions: &[P; LANES], slots: &[u32; LANES], count: usize) -> ControlFlow<()>;
}
