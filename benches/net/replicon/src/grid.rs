//! Who is near whom, as a user of bevy_replicon would write it.

use net_bench::scenario::{Place, RADIUS, is_near};

/// Cells as wide as the radius, so that a search reads nine.
pub struct Grid {
    columns: i32,
    cells: Vec<Vec<(usize, Place)>>,
}

impl Grid {
    pub fn new(side: i32) -> Self {
        let columns = side / RADIUS + 1;
        Self { columns, cells: vec![Vec::new(); (columns * columns) as usize] }
    }

    pub fn refill(&mut self, places: impl Iterator<Item = (usize, Place)>) {
        self.cells.iter_mut().for_each(Vec::clear);
        for (index, [x, y]) in places {
            self.cells[(y / RADIUS * self.columns + x / RADIUS) as usize].push((index, [x, y]));
        }
    }

    /// Ascending.
    pub fn near(&self, centre: Place) -> Vec<usize> {
        let [columns, rows] = centre.map(|at| (at / RADIUS - 1).max(0)..=(at / RADIUS + 1).min(self.columns - 1));
        let cells = rows.flat_map(|row| columns.clone().map(move |column| (row * self.columns + column) as usize));
        let near = cells.flat_map(|cell| &self.cells[cell]).filter(|&&(_, place)| is_near(place, centre));
        let mut found: Vec<_> = near.map(|&(index, _)| index).collect();
        found.sort_unstable();
        found
    }
}
