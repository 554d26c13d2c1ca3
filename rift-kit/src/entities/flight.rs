use rift_loop::{Entity, system};
use rift_macros::{Component, Event};
use serde::{Deserialize, Serialize};

use crate::Tile;

/// A straight flight that takes a set number of ticks, so that no target can outrun it.
///
/// ```
/// use rift::kit::{Flight, FlightSystem, Tile};
/// use rift::prelude::*;
///
/// let mut world = World::new();
/// let stone = world.spawn((Tile::new(0, 0), Flight::new(Tile::new(0, 0), Tile::new(9, 0), 1)));
/// FlightSystem::run_once(&mut world)?;
/// assert!(world.get::<Flight>(stone).unwrap().has_landed());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[component(crate = rift_loop, serializable, name = "rift.flight", category = "Tiles")]
#[non_exhaustive]
pub struct Flight {
    /// Where it began.
    pub from: Tile,
    /// Where it will land. It follows the target's tile.
    pub to: Tile,
    /// The entity that it homes on. Once that is dead, inactive or without a tile, this becomes `None`.
    pub target: Option<Entity>,
    /// How long it takes. 0 acts as 1.
    #[property(range = 1..=100)]
    pub ticks: u32,
    /// How many ticks it has flown.
    pub flown: u32,
}

impl Flight {
    /// A flight that lands on `to` after `ticks` ticks.
    pub const fn new(from: Tile, to: Tile, ticks: u32) -> Self {
        Self { from, to, target: None, ticks, flown: 0 }
    }

    /// Whether it is over.
    pub fn has_landed(&self) -> bool {
        self.flown >= self.duration()
    }

    fn duration(&self) -> u32 {
        self.ticks.max(1)
    }

    /// The tile nearest to its place on the line. Halves round towards `to`, so that all directions look alike.
    fn tile(&self) -> Tile {
        let (flown, duration) = (u64::from(self.flown), u64::from(self.duration()));
        let along = |from: i32, to: i32| {
            let covered = ((u64::from(from.abs_diff(to)) * flown + duration / 2) / duration) as u32;
            if to > from { from.saturating_add_unsigned(covered) } else { from.saturating_sub_unsigned(covered) }
        };
        Tile::new(along(self.from.x, self.to.x), along(self.from.y, self.to.y))
    }
}

/// A [`Flight`] is over.
///
/// ```
/// use rift::kit::{FlightSystem, Landed, Projectile, Tile};
/// use rift::prelude::*;
///
/// game_loop! { Game { main(FlightSystem) } }
///
/// let mut world = World::new();
/// let arrow = world.spawn(Projectile::create(1, Tile::new(0, 0), Tile::new(4, 0), 1));
/// Game::tick(&mut world)?;
/// let landed = world.events::<Landed>()[0];
/// assert_eq!((landed.projectile, landed.tile), (arrow, Tile::new(4, 0)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Event, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[event(crate = rift_loop, serializable, name = "rift.landed")]
#[non_exhaustive]
pub struct Landed {
    /// What flew. It lives until [`FlightSystem`] next runs, so that every reader can look at its components.
    pub projectile: Entity,
    /// Where it came down.
    pub tile: Tile,
    /// The entity that it homed on, if that was still there.
    pub target: Option<Entity>,
}

system! {
    /// Moves each [`Tile`] along its [`Flight`], emits [`Landed`] at the end, and despawns the entity a tick later.
    ///
    /// List it after whatever moves the targets.
    ///
    /// ```
    /// use rift::kit::{FlightSystem, Projectile, Tile};
    /// use rift::prelude::*;
    ///
    /// let mut world = World::new();
    /// let arrow = world.spawn(Projectile::create(1, Tile::new(0, 0), Tile::new(6, 0), 3));
    /// FlightSystem::run_once(&mut world)?;
    /// assert_eq!(world.get(arrow), Some(&Tile::new(2, 0)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub FlightSystem(mut Tile, mut Flight) {
        uses { targets: view(Tile) }
        run { (tile, flight) ->
            if flight.has_landed() {
                return entity.despawn();
            }
            match flight.target.and_then(|target| targets.get(target)) {
                Some(&aim) => flight.to = aim,
                None => flight.target = None,
            }
            flight.flown += 1;
            *tile = flight.tile();
            if flight.has_landed() {
                commands.emit(Landed { projectile: entity.id(), tile: *tile, target: flight.target });
            }
        }
    }
}
