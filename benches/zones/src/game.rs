//! A game in which everyone crosses the border in each tick.

use rift::kit::{Actor, GroundItem, Npc, Tile};
use rift::prelude::*;
use rift::zones::*;

use crate::Result;

#[derive(Clone, Copy, Debug)]
pub enum Traveller {
    /// One entity.
    Npc,
    /// Nine entities and a timer: a poisoned character with a full bag.
    Player,
}

#[rift::component]
struct Health {
    current: i32,
    max: i32,
}

#[rift::component]
struct Poisoned;

/// The tick in which it has last left a zone.
#[rift::component]
struct LeftAt(u64);

#[rift::resource]
pub struct Neighbour(pub String);

#[rift::resource(default)]
#[derive(Default)]
pub struct Tally {
    pub arrivals: u64,
    pub ticks_on_the_way: u64,
    pub longest: u64,
}

/// From outside: so many players enter.
#[rift::event]
pub struct Enter(pub u32);

system! {
    Admit {
        uses { entries: events(Enter) }
        run {
            for &Enter(count) in entries {
                commands.defer(move |world| (0..count).try_for_each(|_| Traveller::Player.spawn(world).map(drop)));
            }
        }
    }

    Count {
        uses { arrivals: events(Arrived), departures: view(LeftAt), tally: mut Tally }
        run {
            for left in arrivals.iter().filter_map(|arrival| departures.get(arrival.entity)) {
                let delay = time.tick.saturating_sub(left.0);
                tally.arrivals += 1;
                tally.ticks_on_the_way += delay;
                tally.longest = tally.longest.max(delay);
            }
        }
    }

    Cross(mut LeftAt) {
        uses { neighbour: Neighbour }
        run { (left) ->
            left.0 = time.tick;
            entity.send_to(&neighbour.0);
        }
    }

    Poison(Poisoned) {
        run { entity.after(1_000_000).remove::<Poisoned>(); }
    }
}

game_loop! { pub Game { tick = 600ms main(Admit, Count, Cross) } }

impl Traveller {
    pub fn spawn(self, world: &mut World) -> rift::Result<Entity> {
        let (tile, rest) = (Tile::new(511, 300), (Health { current: 60, max: 80 }, LeftAt(0)));
        if matches!(self, Self::Npc) {
            return Ok(world.spawn((Npc::create(101).at(tile), rest)));
        }
        let player = world.spawn((Actor::create("a-player", tile), rest, Poisoned));
        for quantity in 1..=8 {
            let item = world.spawn(GroundItem::create(995, quantity, tile));
            world.remove::<Tile>(item);
            world.set_parent(item, player)?;
        }
        Ok(player)
    }

    /// A world of them, whose timers are set.
    pub fn crowd(self, count: u32) -> Result<World> {
        let mut world = World::new();
        (0..count).try_for_each(|_| self.spawn(&mut world).map(drop))?;
        Poison::run_once(&mut world)?;
        Ok(world)
    }

    pub fn parcel(self) -> Result<Vec<u8>> {
        let world = self.crowd(1)?;
        let root = world.query::<Entity>().with::<LeftAt>().next().ok_or("the crowd is empty")?;
        Ok(world.export(root)?.as_bytes().to_vec())
    }
}
