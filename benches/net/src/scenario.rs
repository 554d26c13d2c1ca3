//! Entities that wander on a square map, of which some belong to clients.

use std::ops::RangeInclusive;

pub const RADIUS: i32 = 15;

/// So a client in the open sees about 70 entities.
const TILES_PER_ENTITY: usize = 10;
const TOWN_SIDE: i32 = 20;
const STEPS: [[i32; 2]; 4] = [[1, 0], [-1, 0], [0, 1], [0, -1]];

pub type Place = [i32; 2];

/// The place and the health of each entity that one client has, sorted.
pub type Mirrored = Vec<(Place, i32)>;

#[derive(Clone, Copy)]
pub struct Scenario {
    pub entities: usize,
    pub clients: usize,
    /// The share of the entities that take a step in each tick.
    pub moving: f32,
    /// Whether the clients' entities keep to one small square.
    pub is_town: bool,
}

impl Scenario {
    pub const STANDARD: Self = Self { entities: 100_000, clients: 2_000, moving: 0.5, is_town: false };

    pub fn side(self) -> i32 {
        (self.entities * TILES_PER_ENTITY).isqrt() as i32
    }

    /// The index of each client's entity.
    pub fn heroes(self) -> impl Iterator<Item = usize> {
        (0..self.entities).step_by(self.entities / self.clients)
    }

    fn bounds(self, index: usize) -> RangeInclusive<i32> {
        let is_in_town = self.is_town && index.is_multiple_of(self.entities / self.clients);
        if is_in_town { self.side() / 2..=self.side() / 2 + TOWN_SIDE - 1 } else { 0..=self.side() - 1 }
    }
}

pub fn health_of(index: usize) -> i32 {
    (index % 100) as i32
}

pub fn is_near([x, y]: Place, [other_x, other_y]: Place) -> bool {
    (x - other_x).pow(2) + (y - other_y).pow(2) <= RADIUS * RADIUS
}

/// Where everyone is. It is seeded, so each engine gets the same steps.
pub struct Crowd {
    pub scenario: Scenario,
    pub places: Vec<Place>,
    rng: fastrand::Rng,
}

impl Crowd {
    pub fn new(scenario: Scenario) -> Self {
        let mut rng = fastrand::Rng::with_seed(1);
        let places = (0..scenario.entities).map(|index| [(); 2].map(|()| rng.i32(scenario.bounds(index)))).collect();
        Self { scenario, places, rng }
    }

    /// Moves a new random share of the entities by a tile. One that meets its bounds turns back.
    pub fn step(&mut self) -> Vec<(usize, Place)> {
        let mut moves = Vec::new();
        for (index, place) in self.places.iter_mut().enumerate() {
            if self.rng.f32() < self.scenario.moving {
                let bounds = self.scenario.bounds(index);
                for (coordinate, step) in place.iter_mut().zip(STEPS[self.rng.usize(..STEPS.len())]) {
                    *coordinate += if bounds.contains(&(*coordinate + step)) { step } else { -step };
                }
                moves.push((index, *place));
            }
        }
        moves
    }

    /// What the owner of this entity should have, found without an index.
    pub fn seen_by(&self, hero: usize) -> Mirrored {
        let near = self.places.iter().enumerate().filter(|&(_, &place)| is_near(place, self.places[hero]));
        let mut seen: Mirrored = near.map(|(index, &place)| (place, health_of(index))).collect();
        seen.sort_unstable();
        seen
    }
}
