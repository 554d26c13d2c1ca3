//! The recent snapshots of a world.

use std::collections::VecDeque;
use std::fmt;

use rift::__private::approximate_bytes;
use rift::{Snapshot, World};

/// With fewer there is nowhere to rewind to.
const LEAST_USEFUL: usize = 2;

#[derive(Default)]
struct Moment {
    tick: u64,
    bytes: usize,
    snapshot: Snapshot,
}

/// Why the world cannot be rewound.
pub enum Obstacle {
    TurnedOff,
    TooLarge { bytes: usize, limit: usize },
    Refused(rift::Error),
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TurnedOff => f.write_str("Cannot rewind: `with_snapshots` has turned it off"),
            Self::TooLarge { bytes, limit } => write!(
                f,
                "Cannot rewind: two snapshots of {bytes} bytes do not fit in {limit}; raise `with_snapshot_memory`"
            ),
            Self::Refused(error) => write!(f, "Cannot rewind: {error}"),
        }
    }
}

pub struct History {
    pub max_count: usize,
    pub max_bytes: usize,
    /// Oldest first.
    moments: VecDeque<Moment>,
    /// The moment that the world has been rewound to, until it plays on.
    rewound_to: Option<usize>,
    obstacle: Option<Obstacle>,
}

impl Default for History {
    fn default() -> Self {
        Self { max_count: 600, max_bytes: 256 << 20, moments: VecDeque::new(), rewound_to: None, obstacle: None }
    }
}

impl History {
    pub fn obstacle(&self) -> Option<&Obstacle> {
        self.obstacle.as_ref()
    }

    /// The world's place among the moments, and the last place. The present has one before it is recorded.
    pub fn places(&self, world: &World) -> (usize, usize) {
        let has_all = self.rewound_to.is_some() || self.holds_tick_of(world);
        let last = self.moments.len().saturating_sub(has_all.into());
        (self.rewound_to.unwrap_or(last), last)
    }

    fn holds_tick_of(&self, world: &World) -> bool {
        self.moments.back().is_some_and(|newest| newest.tick == world.time().tick)
    }

    /// Makes the world as it is now the newest moment. After a rewind, that drops the future that it had.
    pub fn record(&mut self, world: &World) {
        if let Some(place) = self.rewound_to.take() {
            self.moments.truncate(place + 1);
        }
        self.obstacle = self.push(world).err();
    }

    fn push(&mut self, world: &World) -> Result<(), Obstacle> {
        let bytes = approximate_bytes(world);
        if self.max_count < LEAST_USEFUL {
            return Err(Obstacle::TurnedOff);
        } else if bytes > self.max_bytes / LEAST_USEFUL {
            return Err(Obstacle::TooLarge { bytes, limit: self.max_bytes });
        }
        let spent = if self.holds_tick_of(world) {
            Some(self.moments.len() - 1)
        } else {
            (self.moments.len() >= self.max_count || self.bytes() + bytes > self.max_bytes).then_some(0)
        };
        // A snapshot that fails leaves the old one whole, so the moment leaves its place only afterwards.
        let mut fresh = Moment::default();
        let target = spent.map_or(&mut fresh, |place| &mut self.moments[place]);
        world.snapshot_into(&mut target.snapshot).map_err(Obstacle::Refused)?;
        let mut moment = spent.and_then(|place| self.moments.remove(place)).unwrap_or(fresh);
        // Memory that is reused does not shrink by itself.
        if moment.bytes > bytes + bytes / 4 {
            moment = Moment { snapshot: moment.snapshot.clone(), ..Moment::default() };
        }
        self.moments.push_back(Moment { tick: world.time().tick, bytes: bytes.max(moment.bytes), ..moment });
        while self.bytes() > self.max_bytes {
            self.moments.pop_front();
        }
        Ok(())
    }

    fn bytes(&self) -> usize {
        self.moments.iter().map(|moment| moment.bytes).sum()
    }

    /// Restores the moment that lies `back` places before the last, or else the oldest.
    ///
    /// The present is recorded first, with its edits. If it cannot be, it is not left.
    pub fn rewind(&mut self, world: &mut World, back: usize) {
        if self.rewound_to.is_none() {
            self.record(world);
        }
        let place = self.moments.len().saturating_sub(back + 1);
        if let (Some(moment), None) = (self.moments.get(place), &self.obstacle) {
            self.obstacle = world.restore(&moment.snapshot).err().map(Obstacle::Refused);
            self.rewound_to = Some(place);
        }
    }
}

#[cfg(test)]
mod tests {
    use rift::prelude::*;

    use super::*;

    #[derive(Component, Clone)]
    struct Ballast(#[expect(dead_code, reason = "only its size counts")] [u8; 1000]);

    system! { Idle { run {} } }
    game_loop! { Game { main(Idle) } }

    fn play(history: &mut History, world: &mut World, ticks: usize) -> Vec<u64> {
        for _ in 0..ticks {
            history.record(world);
            Game::tick(world).unwrap();
        }
        history.moments.iter().map(|moment| moment.tick).collect()
    }

    #[test]
    fn the_oldest_moments_make_room() {
        let mut history = History { max_count: 3, ..History::default() };
        assert_eq!(play(&mut history, &mut World::new(), 10), [7, 8, 9]);
    }

    #[test]
    fn a_larger_world_gets_fewer_moments_until_it_shrinks() {
        let (mut history, mut world) =
            (History { max_bytes: 45_000, max_count: 8, ..History::default() }, World::new());
        let ballast = world.spawn_batch((0..10).map(|_| Ballast([0; 1000])));
        assert_eq!(play(&mut history, &mut world, 10), [6, 7, 8, 9]);

        let more = world.spawn_batch((0..10).map(|_| Ballast([0; 1000])));
        assert_eq!(play(&mut history, &mut world, 2), [10, 11]);

        let too_much = world.spawn_batch((0..10).map(|_| Ballast([0; 1000])));
        assert_eq!(play(&mut history, &mut world, 1), [10, 11]);
        assert!(matches!(history.obstacle(), Some(Obstacle::TooLarge { limit: 45_000, .. })));

        [ballast, more, too_much].concat().into_iter().for_each(|entity| world.despawn(entity).unwrap());
        assert_eq!(play(&mut history, &mut world, 20).len(), 8);
    }
}
