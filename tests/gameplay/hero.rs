//! A player with every kind of thing that a parcel holds. The fuzzer starts from it too.

use std::collections::BTreeMap;
use std::time::Duration;

use rift::prelude::*;

use crate::support::*;
use crate::types::*;

#[rift::component]
#[derive(Debug, PartialEq)]
pub struct Points {
    pub at: Entity,
    pub id: EntityId,
    pub grudges: BTreeMap<Entity, i32>,
}

game_loop! { pub Idle { tick = 1s, main(Nothing) } }

system! { Nothing(A) { run {} } }

/// The hero, two outsiders, two children that were attached out of order, and two items of which one holds the other.
pub fn hero() -> (World, [Entity; 7]) {
    let (mut world, all @ [stranger, second, hero, first, pouch, coin, foe]) = world_of();
    world.set_name(hero, "ann").unwrap();
    world.set_parent(hero, stranger).unwrap();
    [first, second].into_iter().for_each(|child| world.set_parent(child, hero).unwrap());
    world.relate(pouch, InBagOf, hero).unwrap();
    world.relate(coin, InBagOf, pouch).unwrap();
    for (source, liking, target) in
        [(coin, 1, first), (hero, 2, foe), (hero, 3, coin), (hero, 4, first), (foe, 5, hero)]
    {
        world.relate(source, Likes(liking), target).unwrap();
    }
    world.relate(coin, AlliedWith(6), hero).unwrap();
    world.relate(foe, AlliedWith(7), hero).unwrap();
    world.relate(hero, WedTo, foe).unwrap();
    let grudges = BTreeMap::from([(foe, 8), (stranger, 9), (first, 10)]);
    world.add(hero, (Points { at: coin, id: world.id_of(pouch).unwrap(), grudges }, Stunned)).unwrap();
    world.add(coin, (Points { at: foe, id: world.id_of(foe).unwrap(), grudges: BTreeMap::new() }, Inactive)).unwrap();
    command(&mut world, move |commands| {
        commands.entity(hero).after(3).remove::<Stunned>();
        commands.entity(first).after(2).add((B(11), Points { at: hero, id: 0.into(), grudges: BTreeMap::new() }));
    });
    Idle::tick(&mut world).unwrap();
    command(&mut world, move |commands| commands.entity(pouch).after(Duration::from_millis(2500)).despawn());
    (world, all)
}
