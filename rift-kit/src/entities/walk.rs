use std::collections::VecDeque;

use rift_loop::system;
use rift_macros::Component;
use serde::{Deserialize, Serialize};

use crate::Tile;

/// The waypoints that an entity has still to reach. It is empty while the entity stands still.
///
/// The kit knows no map, so nothing blocks the way: collect a pathfinder's tiles into a route to go round things.
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[component(crate = rift_loop, serializable, name = "rift.route", category = "Tiles")]
pub struct Route {
    waypoints: VecDeque<Tile>,
}

impl Route {
    /// Heads for `goal`, in place of any earlier waypoints.
    pub fn go_to(&mut self, goal: Tile) {
        self.stop();
        self.push(goal);
    }

    /// Adds a waypoint after the others.
    pub fn push(&mut self, waypoint: Tile) {
        self.waypoints.push_back(waypoint);
    }

    /// Drops every waypoint.
    pub fn stop(&mut self) {
        self.waypoints.clear();
    }

    /// The last waypoint, or `None` if the entity has arrived.
    pub fn destination(&self) -> Option<Tile> {
        self.waypoints.back().copied()
    }

    /// Whether the entity has arrived.
    pub fn is_empty(&self) -> bool {
        self.waypoints.is_empty()
    }

    /// Drops the waypoints that `here` has reached, and gives the next.
    #[inline]
    fn next_from(&mut self, here: Tile) -> Option<Tile> {
        while self.waypoints.front() == Some(&here) {
            self.waypoints.pop_front();
        }
        self.waypoints.front().copied()
    }
}

impl FromIterator<Tile> for Route {
    fn from_iter<I: IntoIterator<Item = Tile>>(waypoints: I) -> Self {
        Self { waypoints: waypoints.into_iter().collect() }
    }
}

/// Makes an entity take two steps a tick.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[component(crate = rift_loop, serializable, name = "rift.running", category = "Tiles")]
pub struct Running;

system! {
    /// Moves each [`Tile`] along its [`Route`]: one step a tick, or two if it is [`Running`].
    pub WalkSystem(mut Tile, mut Route, Running?) {
        parallel = true
        run { (tile, route, running) ->
            let steps = if running.is_some() { 2 } else { 1 };
            let mut next = route.next_from(*tile);
            for _ in 0..steps {
                let Some(waypoint) = next else { return };
                *tile = tile.step_towards(waypoint);
                next = route.next_from(*tile);
            }
        }
    }
}
