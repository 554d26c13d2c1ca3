use rift_macros::Component;
use serde::{Deserialize, Serialize};

/// A square of the map. As a component it is where the entity stands, and it can be the key of a group.
///
/// ```
/// use rift::kit::Tile;
///
/// let (here, goal) = (Tile::new(0, 0), Tile::new(5, 2));
/// assert_eq!(here.distance(goal), 5);
/// assert_eq!(here.step_towards(goal), Tile::new(1, 1));
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[component(crate = rift_loop, serializable, name = "rift.tile", category = "Tiles")]
pub struct Tile {
    /// The column.
    pub x: i32,
    /// The row.
    pub y: i32,
}

impl Tile {
    /// The tile in column `x` and row `y`.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// How many steps away `other` is. A diagonal step counts as one.
    #[inline]
    pub fn distance(self, other: Self) -> u32 {
        self.x.abs_diff(other.x).max(self.y.abs_diff(other.y))
    }

    /// The next tile on the way to `goal`: diagonally until it is in line, then straight. At `goal` it is `goal`.
    #[inline]
    #[must_use]
    pub fn step_towards(self, goal: Self) -> Self {
        let step = |from: i32, to: i32| from + i32::from(to > from) - i32::from(to < from);
        Self::new(step(self.x, goal.x), step(self.y, goal.y))
    }
}
