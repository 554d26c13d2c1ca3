//! What it adds to a despawn that the entity is one of very many children. The first case has no parent.

use rift::prelude::*;

use crate::shared::*;

const N: u32 = 100_000;

#[derive(Component)]
struct Number(u32);

fn despawning(variant: &'static str, has_children: bool) -> Case {
    let prepare = move |(world, order): &mut (World, Vec<Entity>)| {
        *world = World::new();
        let parent = world.spawn(Number(N));
        let entities = world.spawn_batch((0..N).map(Number));
        if has_children {
            entities.iter().for_each(|&child| world.set_parent(child, parent).unwrap());
        }
        *order = lookup_order(&entities);
    };
    prepared_case(
        variant,
        (World::new(), vec![]),
        prepare,
        |(world, order), _| order.iter().for_each(|&entity| world.despawn(entity).unwrap()),
        |(world, _)| {
            let mut sum = Sum::default();
            let left: Vec<_> = world.query::<(Entity, &Number)>().map(|(entity, number)| (entity, number.0)).collect();
            left.into_iter().for_each(|(entity, number)| sum.row([number, world.children(entity).len() as u32]));
            sum.0
        },
    )
}

pub fn despawn(column: &str) -> Vec<Case> {
    match column {
        "rift" => vec![despawning("no parent", false), despawning("one parent", true)],
        _ => vec![],
    }
}
