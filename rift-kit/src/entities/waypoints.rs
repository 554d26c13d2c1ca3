//! The tiles of a route, first to last.

use std::collections::VecDeque;
use std::fmt;
use std::hint::select_unpredictable;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Tile;

/// A queue that holds its first tile in place. Most routes have no other, and a crowd then walks without a cache miss each.
#[derive(Clone, Default)]
pub(super) struct Waypoints {
    /// Not an `Option`, which can be rewritten only with a branch. It means nothing unless `has_first`.
    first: Tile,
    has_first: bool,
    /// Never empty, and only there behind a first.
    #[expect(clippy::box_collection, reason = "it is rarely there, and would double the size of every route")]
    rest: Option<Box<VecDeque<Tile>>>,
}

impl Waypoints {
    #[inline]
    pub fn first(&self) -> Option<Tile> {
        self.has_first.then_some(self.first)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Tile> {
        self.first().into_iter().chain(self.rest.as_deref().map(VecDeque::iter).unwrap_or_default().copied())
    }

    #[inline]
    pub fn push(&mut self, tile: Tile) {
        match self.has_first {
            false => (self.first, self.has_first) = (tile, true),
            true => self.rest.get_or_insert_default().push_back(tile),
        }
    }

    /// Where one step from `here` leads. The waypoints that are reached before it and by it are dropped.
    #[inline]
    pub fn step_from(&mut self, here: Tile) -> Tile {
        if self.rest.is_some() {
            return self.step_among_several(here);
        }
        // Whether a walker has a goal and reaches it are coin tosses in a crowd, so neither is a branch.
        let goal = select_unpredictable(self.has_first, self.first, here);
        let next = here.step_towards(goal);
        self.has_first = (next.x != goal.x) | (next.y != goal.y);
        next
    }

    fn step_among_several(&mut self, here: Tile) -> Tile {
        self.drop_reached(here);
        let next = self.first().map_or(here, |goal| here.step_towards(goal));
        self.drop_reached(next);
        next
    }

    fn drop_reached(&mut self, here: Tile) {
        while self.first() == Some(here) {
            let next = self.rest.as_mut().and_then(|rest| rest.pop_front());
            (self.first, self.has_first) = (next.unwrap_or(here), next.is_some());
        }
        self.rest.take_if(|rest| rest.is_empty());
    }
}

impl PartialEq for Waypoints {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Eq for Waypoints {}

impl FromIterator<Tile> for Waypoints {
    fn from_iter<I: IntoIterator<Item = Tile>>(tiles: I) -> Self {
        let mut waypoints = Self::default();
        tiles.into_iter().for_each(|tile| waypoints.push(tile));
        waypoints
    }
}

impl fmt::Debug for Waypoints {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.iter()).finish()
    }
}

impl Serialize for Waypoints {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for Waypoints {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer).map(Self::from_iter)
    }
}
