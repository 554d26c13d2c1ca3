//! What groups and `changed` add to a pass that borrows every value mutably. The first case of each is the bare pass.

use rift::prelude::*;

use crate::shared::*;

const N: u32 = 100_000;

#[derive(Component, Clone, Copy, PartialEq)]
struct Spot {
    x: i32,
    y: i32,
}

#[derive(Resource)]
struct Wind(i32);

#[derive(Resource, Default)]
struct Seen(usize);

group! {
    ByZone(Spot) { key: (i32, i32) { (spot) -> (spot.x >> 3, spot.y >> 3) } }
}

system! {
    /// A wind of 0 changes nothing, and one of 1 changes every value but no zone.
    Blow(mut Spot) { uses { wind: Wind } run { (spot) -> spot.x ^= wind.0; } }

    Ask {
        uses { zones: view(Entity) in ByZone, seen: mut Seen }
        run { seen.0 += zones.at(&(0, 0)).count(); }
    }

    Watch(changed Spot) { uses { seen: mut Seen } run { seen.0 += 1; } }
}

game_loop! {
    Bare { main(Blow) }
    Keyed { main(Blow, Ask) }
    Watched { main(Blow, Watch, Watch, Watch) }
}

fn blown<L: GameLoop>(variant: &'static str, wind: i32) -> Case {
    let mut world = World::new();
    world.insert_resource(Wind(wind));
    world.insert_resource(Seen::default());
    world.spawn_batch((0..N).map(|n| Spot { x: (hash(n, 1) % 1024) as i32, y: (hash(n, 2) % 1024) as i32 }));
    let zones = |world: &mut World| world.query::<&Spot>().map(|spot| (spot.x >> 3) as u64 + spot.y as u64).sum();
    case(variant, world, |world, _| L::tick(world).unwrap(), zones)
}

pub fn keyed_pass(column: &str) -> Vec<Case> {
    match column {
        "rift" => vec![
            blown::<Bare>("bare", 0),
            blown::<Keyed>("no value changes", 0),
            blown::<Keyed>("every value changes", 1),
        ],
        _ => vec![],
    }
}

pub fn watched_pass(column: &str) -> Vec<Case> {
    match column {
        "rift" => vec![blown::<Bare>("bare", 0), blown::<Watched>("three readers", 0)],
        _ => vec![],
    }
}
