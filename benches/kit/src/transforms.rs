//! Hierarchies in which only some entities move.

use rift::kit::{GlobalTransform, Transform, TransformSystem, Vec3};
use rift::prelude::*;

use crate::Tick;

game_loop! {
    Game { post(TransformSystem) }
}

/// Trees of ten, of which `moving` have their roots moved. Those are spread evenly.
pub fn forest(count: u32, moving: u32) -> Tick {
    let mut world = World::new();
    let entities = world.spawn_batch((0..count).map(|_| Transform::at(Vec3::X)));
    for tree in entities.chunks(10) {
        (1..tree.len()).for_each(|place| world.set_parent(tree[place], tree[(place - 1) / 3]).unwrap());
    }
    moving_these(world, entities.into_iter().step_by((count / moving) as usize).collect())
}

/// One line of descent, whose last 100 entities move.
pub fn chain(count: u32) -> Tick {
    let mut world = World::new();
    let mut links = world.spawn_batch((0..count).map(|_| Transform::at(Vec3::X)));
    links.windows(2).for_each(|pair| world.set_parent(pair[1], pair[0]).unwrap());
    moving_these(world, links.split_off(links.len() - 100))
}

fn moving_these(mut world: World, movers: Vec<Entity>) -> Tick {
    Box::new(move || {
        movers.iter().for_each(|&mover| world.get_mut::<Transform>(mover).unwrap().position.y += 1.0);
        Game::tick(&mut world).unwrap();
        assert_eq!(world.get::<GlobalTransform>(movers[0]).unwrap().position().y, world.time().tick as f32);
    })
}
