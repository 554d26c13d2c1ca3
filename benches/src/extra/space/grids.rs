//! The two grids that games write by hand, each at several cell sizes. A cell is `1 << SHIFT` tiles wide.

use hashbrown::HashMap;

use super::{Crowd, Finder, RADIUS, finder_case, square};
use crate::shared::{Case, Point};

type Member = (Point, u32);

trait Grid {
    const SHIFT: u32;

    fn update(&mut self, before: &[Point], now: &[Point], movers: &[u32]);

    /// Visits all who are in the cells that a box touches.
    fn scan(&self, low: Point, high: Point, visit: impl FnMut(&Member));
}

impl<G: Grid> Finder for G {
    fn update(&mut self, before: &[Point], now: &[Point], movers: &[u32]) {
        Grid::update(self, before, now, movers);
    }

    #[inline]
    fn within(&self, centre: Point, mut visit: impl FnMut(u32)) {
        self.scan(centre.map(|unit| unit - RADIUS), centre.map(|unit| unit + RADIUS), |&(place, number)| {
            if square(place, centre) <= RADIUS * RADIUS {
                visit(number);
            }
        });
    }

    /// It looks a few tiles far, and then twice as far until the best that it has seen is sure.
    #[inline]
    fn nearest_other(&self, centre: Point, own: u32) -> Option<u32> {
        let mut reach = (1 << G::SHIFT).min(4);
        loop {
            let mut best = u64::MAX;
            self.scan(centre.map(|unit| unit - reach), centre.map(|unit| unit + reach), |&(place, number)| {
                let rank = (square(place, centre) as u64) << 32 | u64::from(number);
                best = best.min(if number == own { u64::MAX } else { rank });
            });
            if best >> 32 <= (reach * reach) as u64 {
                return Some(best as u32);
            } else if reach == RADIUS {
                return None;
            }
            reach = (2 * reach).min(RADIUS);
        }
    }
}

/// One array over a map of known size, filled anew on each tick by a counting sort.
struct Flat<const SHIFT: u32> {
    side: usize,
    starts: Vec<u32>,
    members: Vec<Member>,
}

impl<const SHIFT: u32> Flat<SHIFT> {
    fn new(crowd: Crowd, places: &[Point]) -> Self {
        let side = (crowd.side() as usize).div_ceil(1 << SHIFT);
        Self { side, starts: vec![0; side * side + 2], members: vec![([0; 2], 0); places.len()] }
    }
}

impl<const SHIFT: u32> Grid for Flat<SHIFT> {
    const SHIFT: u32 = SHIFT;

    fn update(&mut self, _: &[Point], now: &[Point], _: &[u32]) {
        let Self { side, starts, members } = self;
        let cell_of = |place: &Point| (place[1] >> SHIFT) as usize * *side + (place[0] >> SHIFT) as usize;
        starts.fill(0);
        now.iter().for_each(|place| starts[cell_of(place) + 2] += 1);
        let mut sum = 0;
        for start in starts.iter_mut() {
            sum += *start;
            *start = sum;
        }
        for (place, number) in now.iter().zip(0..) {
            let next = &mut starts[cell_of(place) + 1];
            members[*next as usize] = (*place, number);
            *next += 1;
        }
    }

    #[inline]
    fn scan(&self, low: Point, high: Point, mut visit: impl FnMut(&Member)) {
        let [low, high] = [low, high].map(|at| at.map(|unit| ((unit.max(0) >> SHIFT) as usize).min(self.side - 1)));
        for row in (low[1]..high[1] + 1).map(|y| y * self.side) {
            let run = self.starts[row + low[0]] as usize..self.starts[row + high[0] + 1] as usize;
            self.members[run].iter().for_each(&mut visit);
        }
    }
}

/// A map from each cell that anyone has been in to its members. Only the movers are touched.
struct Hashed<const SHIFT: u32> {
    cells: HashMap<Point, Vec<Member>>,
    /// Where each member is in its cell.
    rows: Vec<u32>,
}

impl<const SHIFT: u32> Hashed<SHIFT> {
    fn new(_: Crowd, places: &[Point]) -> Self {
        let mut grid = Self { cells: HashMap::new(), rows: vec![0; places.len()] };
        places.iter().zip(0..).for_each(|(&place, number)| grid.add(place, number));
        grid
    }

    #[inline]
    fn add(&mut self, place: Point, number: u32) {
        let cell = self.cells.entry(place.map(|unit| unit >> SHIFT)).or_default();
        self.rows[number as usize] = cell.len() as u32;
        cell.push((place, number));
    }
}

impl<const SHIFT: u32> Grid for Hashed<SHIFT> {
    const SHIFT: u32 = SHIFT;

    fn update(&mut self, before: &[Point], now: &[Point], movers: &[u32]) {
        for &number in movers {
            let (key, place) = (before[number as usize].map(|unit| unit >> SHIFT), now[number as usize]);
            let (cell, row) = (self.cells.get_mut(&key).unwrap(), self.rows[number as usize]);
            if key == place.map(|unit| unit >> SHIFT) {
                cell[row as usize].0 = place;
                continue;
            }
            cell.swap_remove(row as usize);
            cell.get(row as usize).inspect(|&&(_, moved)| self.rows[moved as usize] = row);
            self.add(place, number);
        }
    }

    #[inline]
    fn scan(&self, low: Point, high: Point, mut visit: impl FnMut(&Member)) {
        for y in low[1] >> SHIFT..(high[1] >> SHIFT) + 1 {
            for x in low[0] >> SHIFT..(high[0] >> SHIFT) + 1 {
                self.cells.get(&[x, y]).into_iter().flatten().for_each(&mut visit);
            }
        }
    }
}

pub fn cases(crowd: Crowd) -> Vec<Case> {
    macro_rules! grids {
        ($($name:literal $grid:ty),*) => { vec![$(finder_case($name, crowd, |places| <$grid>::new(crowd, places))),*] };
    }
    match crowd {
        Crowd::Even => grids!(
            "flat grid, 2" Flat<1>, "flat grid, 4" Flat<2>, "flat grid, 8" Flat<3>, "flat grid, 16" Flat<4>,
            "hashed grid, 8" Hashed<3>, "hashed grid, 16" Hashed<4>
        ),
        Crowd::Towns => grids!(
            "flat grid, 4" Flat<2>, "flat grid, 8" Flat<3>, "flat grid, 16" Flat<4>, "flat grid, 32" Flat<5>,
            "hashed grid, 4" Hashed<2>, "hashed grid, 8" Hashed<3>, "hashed grid, 16" Hashed<4>
        ),
        Crowd::OneTile => grids!("flat grid, 1" Flat<0>, "flat grid, 8" Flat<3>, "hashed grid, 1" Hashed<0>),
    }
}
