//! The entity types. Each is a plain bundle: once spawned, an entity is only its components.

use rift_loop::Entity;
use rift_macros::Bundle;

use super::{
    Audible, DisplayName, Flight, ItemId, Lifetime, NpcId, ObjectId, ProjectileId, Quantity, Route, SoundId, Tile,
};

/// A named character that can walk, such as a player.
///
/// ```
/// use rift::kit::{Actor, Route, Tile, WalkSystem};
/// use rift::prelude::*;
///
/// let mut world = World::new();
/// let ann = world.spawn(Actor::create("Ann", Tile::new(0, 0)));
/// world.get_mut::<Route>(ann).unwrap().go_to(Tile::new(5, 0));
/// WalkSystem::run_once(&mut world)?;
/// assert_eq!(world.get(ann), Some(&Tile::new(1, 0)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Bundle, Clone, Debug, PartialEq, Eq)]
#[bundle(crate = rift_loop)]
#[non_exhaustive]
pub struct Actor {
    /// What it is called.
    pub name: DisplayName,
    /// Where it stands.
    pub tile: Tile,
    /// Where it is going.
    pub route: Route,
}

impl Actor {
    /// An actor that stands on `tile`.
    pub fn create(name: impl Into<String>, tile: Tile) -> Self {
        Self { name: DisplayName(name.into()), tile, route: Route::default() }
    }
}

/// A character from the game's tables that can walk.
///
/// ```
/// use rift::kit::{Npc, Tile};
/// use rift::prelude::*;
///
/// let mut world = World::new();
/// let guard = world.spawn(Npc::create(7).at(Tile::new(3, 4)));
/// assert_eq!(world.get(guard), Some(&Tile::new(3, 4)));
/// ```
#[derive(Bundle, Clone, Debug, PartialEq, Eq)]
#[bundle(crate = rift_loop)]
#[non_exhaustive]
pub struct Npc {
    /// Which character it is.
    pub id: NpcId,
    /// Where it stands.
    pub tile: Tile,
    /// Where it is going.
    pub route: Route,
}

impl Npc {
    /// A character that stands on tile (0, 0), unless [`at`](Self::at) places it.
    pub fn create(id: u32) -> Self {
        Self { id: NpcId(id), tile: Tile::default(), route: Route::default() }
    }

    /// The same character on `tile`.
    #[must_use]
    pub fn at(self, tile: Tile) -> Self {
        Self { tile, ..self }
    }
}

/// A stack of items that lies on the ground for a while.
///
/// ```
/// use rift::kit::{ExpirySystem, GroundItem, Tile};
/// use rift::prelude::*;
///
/// let mut world = World::new();
/// let coins = world.spawn(GroundItem::create(995, 20, Tile::new(0, 0)).lasting(1));
/// ExpirySystem::run_once(&mut world)?;
/// assert!(!world.contains(coins));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Bundle, Clone, Debug, PartialEq, Eq)]
#[bundle(crate = rift_loop)]
#[non_exhaustive]
pub struct GroundItem {
    /// Which item it is.
    pub id: ItemId,
    /// How many there are.
    pub quantity: Quantity,
    /// Where it lies.
    pub tile: Tile,
    /// How long it stays.
    pub lifetime: Lifetime,
}

impl GroundItem {
    /// A stack that stays for 300 ticks, which is three minutes at 600 ms a tick.
    pub fn create(id: u32, quantity: u32, tile: Tile) -> Self {
        Self { id: ItemId(id), quantity: Quantity(quantity), tile, lifetime: Lifetime { ticks: 300 } }
    }

    /// The same stack, gone after `ticks` ticks.
    #[must_use]
    pub fn lasting(self, ticks: u32) -> Self {
        Self { lifetime: Lifetime { ticks }, ..self }
    }
}

/// Something that flies to a tile or an entity, and is gone once it has landed.
///
/// ```
/// use rift::kit::{FlightSystem, Npc, Projectile, Tile};
/// use rift::prelude::*;
///
/// let mut world = World::new();
/// let wolf = world.spawn(Npc::create(1).at(Tile::new(0, 6)));
/// let arrow = world.spawn(Projectile::create(1, Tile::new(0, 0), Tile::new(4, 0), 2).homing(wolf));
/// FlightSystem::run_once(&mut world)?;
/// assert_eq!(world.get(arrow), Some(&Tile::new(0, 3)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Bundle, Clone, Debug, PartialEq, Eq)]
#[bundle(crate = rift_loop)]
#[non_exhaustive]
pub struct Projectile {
    /// Which projectile it is.
    pub id: ProjectileId,
    /// The tile that it is over.
    pub tile: Tile,
    /// Its way.
    pub flight: Flight,
}

impl Projectile {
    /// A projectile that lands on `to` after `ticks` ticks.
    pub fn create(id: u32, from: Tile, to: Tile, ticks: u32) -> Self {
        Self { id: ProjectileId(id), tile: from, flight: Flight::new(from, to, ticks) }
    }

    /// The same projectile, but it lands wherever `target` is by then, or was last seen.
    #[must_use]
    pub fn homing(mut self, target: Entity) -> Self {
        self.flight.target = Some(target);
        self
    }
}

/// Scenery, such as a tree or a door. It stays where it is, and for good unless it is given a [`Lifetime`].
///
/// ```
/// use rift::kit::{Tile, WorldObject};
/// use rift::prelude::*;
///
/// let mut world = World::new();
/// let oak = world.spawn(WorldObject::create(12, Tile::new(2, 2)));
/// assert_eq!(world.get(oak), Some(&Tile::new(2, 2)));
/// ```
#[derive(Bundle, Clone, Debug, PartialEq, Eq)]
#[bundle(crate = rift_loop)]
#[non_exhaustive]
pub struct WorldObject {
    /// Which object it is.
    pub id: ObjectId,
    /// Where it stands.
    pub tile: Tile,
}

impl WorldObject {
    /// An object on `tile`.
    pub fn create(id: u32, tile: Tile) -> Self {
        Self { id: ObjectId(id), tile }
    }
}

/// A sound that is heard around a tile for a moment.
///
/// ```
/// use rift::kit::{Tile, WorldSound};
///
/// let bell = WorldSound::create(3, Tile::new(0, 0), 10);
/// assert!(bell.audible.reaches(bell.tile, Tile::new(10, 4)));
/// ```
#[derive(Bundle, Clone, Debug, PartialEq, Eq)]
#[bundle(crate = rift_loop)]
#[non_exhaustive]
pub struct WorldSound {
    /// Which sound it is.
    pub id: SoundId,
    /// Where it comes from.
    pub tile: Tile,
    /// How far it carries.
    pub audible: Audible,
    /// How long it lasts.
    pub lifetime: Lifetime,
}

impl WorldSound {
    /// A sound that carries `radius` steps. It lasts two ticks, so every system meets it wherever it is listed.
    pub fn create(id: u32, tile: Tile, radius: u32) -> Self {
        Self { id: SoundId(id), tile, audible: Audible { radius }, lifetime: Lifetime { ticks: 2 } }
    }

    /// The same sound, over after `ticks` ticks.
    #[must_use]
    pub fn lasting(self, ticks: u32) -> Self {
        Self { lifetime: Lifetime { ticks }, ..self }
    }
}
