use std::collections::{BTreeSet, HashMap, HashSet};

use rift::prelude::*;
use serde::{Deserialize, Serialize};

use crate::rollback::{loaded, saved};
use crate::support::*;

#[derive(Component, Resource, Event, Clone, Default, PartialEq, Serialize, Deserialize)]
#[component(serializable)]
#[resource(serializable)]
#[event(serializable)]
struct Stock {
    counts: HashMap<u32, HashSet<u32>>,
    queue: Vec<u32>,
}

fn stock(extra: u32) -> Stock {
    Stock { counts: (0..40).map(|key| (key, (0..key + extra).collect())).collect(), queue: vec![1, 2] }
}

#[test]
fn the_order_of_a_map_or_a_hash_set_counts_nowhere() {
    system! { Watch(changed Stock) { run {} } }
    let build = |extra| {
        let mut world = World::new();
        let entity = world.spawn(stock(1));
        Watch::run_once(&mut world).unwrap();
        world.add(entity, stock(extra)).unwrap();
        world.insert_resource(stock(0));
        world.emit(stock(0));
        world
    };
    let (world, twin, other) = (build(2), build(2), build(3));
    assert_eq!((world.checksum().unwrap(), world.diff(&twin).unwrap()), (twin.checksum().unwrap(), None));
    assert_ne!(world.checksum().unwrap(), other.checksum().unwrap());
    assert!(world.diff(&other).unwrap().unwrap().subject.contains("`stock`"));
}

#[test]
fn every_kind_of_change_shows_in_the_next_checksum() {
    #[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
    #[component(serializable)]
    struct Drift(Vec<f32>, serde_json::Value);
    system! {
        Restock { uses { stock: mut Stock } run { stock.queue.swap(0, 1); } }
        Swap { uses { all: view(mut A) } run { all.iter_mut().for_each(|a| a.0 = 3 - a.0); } }
    }
    let mut world = World::new();
    let [first, second] = [1, 2].map(|value| world.spawn((A(value), Drift(vec![0.0], false.into()))));
    world.insert_resource(stock(0));
    let changes: [&dyn Fn(&mut World); 11] = [
        &|_| (),
        &|world| world.get_mut::<Drift>(first).unwrap().0[0] = -0.0,
        &|world| world.get_mut::<Drift>(first).unwrap().1 = 0.into(),
        &|world| world.get_mut::<Drift>(first).unwrap().1 = serde_json::Value::Null,
        &|world| Swap::run_once(world).unwrap(),
        &|world| Restock::run_once(world).unwrap(),
        &|world| world.resource_mut::<Stock>().unwrap().queue.push(0),
        &|world| world.add(second, Mark).unwrap(),
        &|world| _ = world.remove::<A>(first),
        &|world| _ = world.spawn_batch([(); 20]),
        &|world| world.despawn(second).unwrap(),
    ];
    let mut checksums = BTreeSet::new();
    for (number, change) in changes.iter().enumerate() {
        change(&mut world);
        assert!(checksums.insert(world.checksum().unwrap()), "change {number} does not show");
        assert_eq!(world.checksum().unwrap(), loaded(&saved(&world)).checksum().unwrap(), "after change {number}");
    }
}
