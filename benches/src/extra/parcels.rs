//! A player of 50 entities is exported, despawned and imported, in a small world and in a large one.

use rift::prelude::*;

use crate::shared::*;

const ITEMS: u32 = 49;

#[rift::component]
struct Tile(u32, u32);

#[rift::component]
struct Item {
    kind: u32,
    count: u32,
}

#[rift::component]
struct Wields(Entity);

#[rift::relation(one, on_target_despawn = despawn)]
struct InBagOf;

fn spawn_player(world: &mut World, number: u32) -> Entity {
    let player = world.spawn(Tile(number, number));
    world.set_name(player, &format!("player {number}")).unwrap();
    for kind in 0..ITEMS {
        let item = world.spawn(Item { kind, count: hash(kind, 1) % 1000 });
        world.relate(item, InBagOf, player).unwrap();
        world.add(player, Wields(item)).unwrap();
    }
    player
}

/// The whole world is such players, and each step takes another, so that the large world is not in the cache.
fn travelling(variant: &'static str, entities: u32) -> Case {
    let mut world = World::new();
    let spawned: Vec<Entity> = (0..entities / (ITEMS + 1)).map(|number| spawn_player(&mut world, number)).collect();
    let order = shuffled((0..spawned.len() as u32).collect(), 7);
    let players: Vec<Entity> = order.into_iter().map(|place| spawned[place as usize]).collect();
    let travel = |(world, players): &mut (World, Vec<Entity>), step: u32| {
        let place = step as usize % players.len();
        let parcel = world.export(players[place]).unwrap();
        world.despawn(players[place]).unwrap();
        players[place] = world.import(&parcel).unwrap();
    };
    case(variant, (world, players), travel, |(world, players)| {
        world.sources::<InBagOf>(players[0]).map(|item| u64::from(world.get::<Item>(item).unwrap().count)).sum()
    })
}

pub fn cases(column: &str) -> Vec<Case> {
    match column {
        "rift" => vec![travelling("in 10,000", 10_000), travelling("in 1,000,000", 1_000_000)],
        _ => vec![],
    }
}
