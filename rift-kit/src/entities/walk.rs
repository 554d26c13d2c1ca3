use rift_loop::system;
use rift_macros::Component;
use serde::{Deserialize, Serialize};

use super::waypoints::Waypoints;
use crate::Tile;

/// The waypoints that an entity has still to reach. It is empty while the entity stands still.
///
/// The kit knows no map, so nothing blocks the way: collect a pathfinder's tiles into a route to go round things.
///
/// ```
/// use rift::kit::{Route, Tile};
///
/// let mut route: Route = [Tile::new(3, 0), Tile::new(3, 4)].into_iter().collect();
/// assert_eq!(route.destination(), Some(Tile::new(3, 4)));
/// route.stop();
/// assert!(route.is_empty());
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[component(crate = rift_loop, serializable, name = "rift.route", category = "Tiles")]
pub struct Route {
    waypoints: Waypoints,
}

impl Route {
    /// Heads for `goal`, in place of any earlier waypoints.
    #[inline]
    pub fn go_to(&mut self, goal: Tile) {
        self.stop();
        self.push(goal);
    }

    /// Adds a waypoint after the others.
    #[inline]
    pub fn push(&mut self, waypoint: Tile) {
        self.waypoints.push(waypoint);
    }

    /// Drops every waypoint.
    #[inline]
    pub fn stop(&mut self) {
        self.waypoints = Waypoints::default();
    }

    /// The last waypoint, or `None` if the entity has arrived.
    pub fn destination(&self) -> Option<Tile> {
        self.waypoints.iter().next_back()
    }

    /// Whether the entity has arrived.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.waypoints.first().is_none()
    }
}

impl FromIterator<Tile> for Route {
    fn from_iter<I: IntoIterator<Item = Tile>>(waypoints: I) -> Self {
        Self { waypoints: waypoints.into_iter().collect() }
    }
}

/// Makes an entity take two steps a tick.
///
/// ```
/// use rift::kit::{Route, Running, Tile, WalkSystem};
/// use rift::prelude::*;
///
/// let mut world = World::new();
/// let ann = world.spawn((Tile::new(0, 0), Route::from_iter([Tile::new(5, 0)]), Running));
/// WalkSystem::run_once(&mut world)?;
/// assert_eq!(world.get(ann), Some(&Tile::new(2, 0)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[component(crate = rift_loop, serializable, name = "rift.running", category = "Tiles")]
pub struct Running;

system! {
    /// Moves each [`Tile`] along its [`Route`]: one step a tick, or two if it is [`Running`].
    ///
    /// ```
    /// use rift::kit::{Route, Tile, WalkSystem};
    /// use rift::prelude::*;
    ///
    /// let mut world = World::new();
    /// let ann = world.spawn((Tile::new(0, 0), Route::from_iter([Tile::new(5, 5)])));
    /// WalkSystem::run_once(&mut world)?;
    /// assert_eq!(world.get(ann), Some(&Tile::new(1, 1)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub WalkSystem(mut Tile, mut Route, Running?) {
        parallel = true
        run { (tile, route, running) ->
            *tile = route.waypoints.step_from(*tile);
            if running.is_some() {
                *tile = route.waypoints.step_from(*tile);
            }
        }
    }
}
