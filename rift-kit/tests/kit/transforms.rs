use rand::RngExt;
use rift::kit::glam::Mat4;
use rift::kit::{GlobalTransform, Transform, TransformSystem, Vec3};
use rift::prelude::*;

use crate::support::{random_pose, random_vector, reloaded, seeded, ticks, ticks_across_saves};

#[derive(Resource)]
#[resource(transient)]
struct Paused;

system! {
    UnlessPaused {
        uses { paused: Paused? }
        when { paused.is_none() }
        run(TransformSystem)
    }
}

game_loop! {
    Game { post(UnlessPaused) }
}

fn position(world: &World, entity: Entity) -> Vec3 {
    world.get::<GlobalTransform>(entity).unwrap().position()
}

fn chain<B: Bundle + Clone>(world: &mut World, root: Entity, link: B, length: usize) -> Vec<Entity> {
    let links = world.spawn_batch(vec![link; length]);
    std::iter::once(&root).chain(&links).zip(&links).for_each(|(&up, &down)| world.set_parent(down, up).unwrap());
    links
}

#[test]
fn a_child_is_scaled_then_turned_then_moved_by_its_parent() {
    let mut world = World::new();
    let pose = Transform::from_xyz(10.0, 0.0, 0.0).with_degrees(Vec3::Z * 90.0).with_scale(Vec3::new(2.0, 1.0, 1.0));
    let parent = world.spawn(pose);
    let child = chain(&mut world, parent, Transform::at(Vec3::X), 1)[0];
    ticks_across_saves::<Game>(&mut world, 2);
    assert!(position(&world, child).abs_diff_eq(Vec3::new(10.0, 2.0, 0.0), 1e-6));
}

#[test]
fn what_happens_while_it_is_skipped_is_not_missed() {
    let mut world = World::new();
    let root = world.spawn(Transform::at(Vec3::Y));
    let child = chain(&mut world, root, Transform::at(Vec3::X), 1)[0];
    ticks::<Game>(&mut world, 1);
    world.insert_resource(Paused);
    world.unparent(child).unwrap();
    ticks::<Game>(&mut world, 3);
    assert_eq!(position(&world, child), Vec3::X + Vec3::Y);
    world.remove_resource::<Paused>();
    ticks::<Game>(&mut world, 1);
    assert_eq!(position(&world, child), Vec3::X);
}

#[test]
fn a_move_that_only_another_listing_saw_is_undone() {
    let mut world = World::new();
    let [camera, rig] = [Vec3::X, Vec3::Z].map(|at| world.spawn(Transform::at(at)));
    ticks::<Game>(&mut world, 1);
    world.add(camera, Transform::at(Vec3::Y)).unwrap();
    world.set_parent(camera, rig).unwrap();
    TransformSystem::run_once(&mut world).unwrap();
    assert_eq!(position(&world, camera), Vec3::Y + Vec3::Z);
    world.add(camera, Transform::at(Vec3::X)).unwrap();
    world.unparent(camera).unwrap();
    ticks::<Game>(&mut world, 1);
    assert_eq!(position(&world, camera), Vec3::X);
}

#[test]
fn what_did_not_move_is_not_worked_out_again() {
    let mut world = World::new();
    let root = world.spawn(Transform::IDENTITY);
    let [still, moved] = [Vec3::X, Vec3::Y].map(|at| chain(&mut world, root, Transform::at(at), 1)[0]);
    ticks::<Game>(&mut world, 2);
    // A wrong value shows whether the system writes it.
    *world.get_mut(still).unwrap() = *world.get::<GlobalTransform>(root).unwrap();
    world.get_mut::<Transform>(still).unwrap().position = Vec3::X;
    world.get_mut::<Transform>(moved).unwrap().position = Vec3::Z;
    ticks::<Game>(&mut world, 1);
    assert_eq!([still, moved].map(|entity| position(&world, entity)), [Vec3::ZERO, Vec3::Z]);
}

#[test]
fn a_chain_100_000_deep_is_placed_when_every_link_moves() {
    let mut world = World::new();
    let root = world.spawn(Transform::IDENTITY);
    let links = chain(&mut world, root, Transform::at(Vec3::X), 100_000);
    ticks::<Game>(&mut world, 1);
    assert_eq!(position(&world, links[99_999]), Vec3::X * 100_000.0);
    world.get_mut::<Transform>(root).unwrap().position = Vec3::Y;
    ticks::<Game>(&mut world, 1);
    assert_eq!(position(&world, links[99_999]), Vec3::new(100_000.0, 1.0, 0.0));
}

#[test]
fn many_leaves_move_below_a_long_chain_without_transforms() {
    let mut world = World::new();
    let root = world.spawn(Transform::at(Vec3::Y));
    let fork = *chain(&mut world, root, Inactive, 20_000).last().unwrap();
    let leaves = world.spawn_batch(vec![Transform::IDENTITY; 20_000]);
    leaves.iter().for_each(|&leaf| world.set_parent(leaf, fork).unwrap());
    ticks::<Game>(&mut world, 1);
    leaves.iter().for_each(|&leaf| world.get_mut::<Transform>(leaf).unwrap().position = Vec3::X);
    ticks::<Game>(&mut world, 1);
    assert!(leaves.iter().all(|&leaf| position(&world, leaf) == Vec3::X + Vec3::Y));
}

fn product_of_ancestors(world: &World, entity: Entity) -> Mat4 {
    let line = std::iter::successors(Some(entity), |&entity| world.parent(entity));
    line.filter_map(|entity| world.get::<Transform>(entity)).fold(Mat4::IDENTITY, |below, local| {
        Mat4::from_scale_rotation_translation(local.scale, local.rotation, local.position) * below
    })
}

#[test]
fn random_edits_give_the_product_of_each_line_of_ancestors() {
    for seed in 0..8 {
        let (mut world, mut random, mut entities) = (World::new(), seeded(seed), Vec::new());
        for _ in 0..150 {
            for _ in 0..random.random_range(0..6) {
                entities.resize_with(30, || world.spawn(()));
                let [entity, other] = [(); 2].map(|()| entities[random.random_range(0..30)]);
                let pose = random_pose(&mut random, 2.0).with_scale(random_vector(&mut random, 0.7, 1.3));
                match random.random_range(0..20) {
                    0..7 => world.add(entity, pose).unwrap(),
                    // A cycle is refused, and changes nothing.
                    7..13 => _ = world.set_parent(entity, other),
                    13..15 => world.unparent(entity).unwrap(),
                    15..17 => _ = world.remove::<Transform>(entity),
                    17 => _ = world.remove::<GlobalTransform>(entity),
                    18 if world.remove::<Inactive>(entity).is_none() => world.add(entity, Inactive).unwrap(),
                    _ => world.despawn(entity).unwrap(),
                }
                entities.retain(|&entity| world.contains(entity));
            }
            if random.random_bool(0.1) {
                world = reloaded(&world, World::new());
            }
            ticks::<Game>(&mut world, 1);
            for &entity in &entities {
                let global = world.get::<GlobalTransform>(entity).map(|global| Mat4::from(global.affine()));
                assert_eq!(global.is_some(), world.has::<Transform>(entity), "seed {seed}");
                let expected = product_of_ancestors(&world, entity);
                assert!(global.is_none_or(|global| global.abs_diff_eq(expected, 1e-3)), "seed {seed}");
            }
        }
    }
}
