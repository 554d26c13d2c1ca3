use rift::kit::*;
use rift::prelude::*;

use crate::support::{ticks, ticks_across_saves};

game_loop! {
    pub Game { post(TransformSystem, ContactSystem) }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Seen {
    Hit(Entity, Entity),
    Parted(Entity, Entity),
    Entered(Entity, Entity),
    Exited(Entity, Entity),
}
use Seen::*;

pub fn seen(world: &World) -> Vec<Seen> {
    let hits = world.events::<CollisionEnter>().iter().map(|event| Hit(event.a, event.b));
    let partings = world.events::<CollisionExit>().iter().map(|event| Parted(event.a, event.b));
    let entries = world.events::<TriggerEnter>().iter().map(|event| Entered(event.trigger, event.other));
    let exits = world.events::<TriggerExit>().iter().map(|event| Exited(event.trigger, event.other));
    hits.chain(partings).chain(entries).chain(exits).collect()
}

fn tick(world: &mut World) -> Vec<Seen> {
    ticks_across_saves::<Game>(world, 1);
    seen(world)
}

fn ball_at(x: f32) -> (Collider, Transform) {
    (Collider::sphere(1.0), Transform::from_xyz(x, 0.0, 0.0))
}

fn overlap(first: (Collider, Transform), second: (Collider, Transform)) -> bool {
    let [forwards, backwards] = [[first, second], [second, first]].map(|pair| {
        let mut world = World::new();
        let [a, b] = pair.map(|body| world.spawn(body));
        ticks::<Game>(&mut world, 1);
        world.resource::<Contacts>().unwrap().between(b, a)
    });
    assert_eq!(forwards, backwards);
    forwards
}

#[test]
fn each_event_fires_once_for_a_pair_in_entity_order() {
    let mut world = World::new();
    let [a, b, c] = [1.0, 0.5, 0.0].map(|x| world.spawn(ball_at(x)));
    let zone = world.spawn((ball_at(2.25), Trigger));
    assert_eq!(tick(&mut world), [Hit(a, b), Hit(a, c), Hit(b, c), Entered(zone, a), Entered(zone, b)]);
    assert_eq!(tick(&mut world), []);
    world.add(a, ball_at(9.0)).unwrap();
    assert_eq!(tick(&mut world), [Parted(a, b), Parted(a, c), Exited(zone, a)]);
    assert_eq!(tick(&mut world), []);
}

#[test]
fn every_way_of_leaving_gives_its_exit() {
    let ways: [fn(&mut World, Entity); 5] = [
        |world, entity| world.despawn(entity).unwrap(),
        |world, entity| _ = world.remove::<Collider>(entity),
        |world, entity| _ = world.remove::<Transform>(entity),
        |world, entity| world.add(entity, Inactive).unwrap(),
        |world, entity| world.get_mut::<Collider>(entity).unwrap().meets = Layers::NONE,
    ];
    for leave in ways {
        let mut world = World::new();
        let [leaver, other] = [0.0, -1.5].map(|x| world.spawn(ball_at(x)));
        let zone = world.spawn((ball_at(1.5), Trigger));
        assert_eq!(tick(&mut world), [Hit(leaver, other), Entered(zone, leaver)]);
        leave(&mut world, leaver);
        assert_eq!(tick(&mut world), [Parted(leaver, other), Exited(zone, leaver)]);
    }
}

#[test]
fn a_new_entity_in_an_old_slot_or_a_new_role_is_a_new_contact() {
    let mut world = World::new();
    let [old, other] = [0.0, 1.0].map(|x| world.spawn(ball_at(x)));
    tick(&mut world);
    world.despawn(old).unwrap();
    let new = world.spawn(ball_at(0.0));
    assert_eq!(tick(&mut world), [Hit(new, other), Parted(old, other)]);
    world.add(other, Trigger).unwrap();
    assert_eq!(tick(&mut world), [Parted(new, other), Entered(other, new)]);
}

#[test]
fn both_sides_must_meet_the_layers_of_the_other() {
    const FISH: Layers = Layers::single(1);
    const FOOD: Layers = Layers::single(31);
    let fish = (Collider::sphere(1.0).on(FISH).meeting(!FISH), Transform::IDENTITY);
    let food = |meets| (Collider::sphere(1.0).on(FOOD).meeting(meets), Transform::IDENTITY);
    assert_eq!(
        [overlap(fish, fish), overlap(fish, food(FOOD)), overlap(fish, food(FISH | FOOD))],
        [false, false, true]
    );
}

#[test]
fn touching_is_not_overlapping_at_any_size_turn_or_place() {
    // Each reaches 1 along x and z, and 2 along y unless it is the sphere.
    let shapes = [Collider::sphere(1.0), Collider::cuboid(Vec3::new(2.0, 4.0, 2.0)), Collider::capsule(1.0, 2.0)];
    let turns = [Vec3::ZERO, Vec3::Z * 90.0, Vec3::new(20.0, 30.0, 40.0)];
    for (size, origin) in [(1.0, 0.0), (0.1, 0.7), (1e-4, 0.0), (3e4, 0.0), (1.0, 100.3)] {
        for (first, second, turn) in (0..27).map(|mix| (mix % 3, mix / 3 % 3, turns[mix / 9])) {
            let frame = Transform::at(Vec3::splat(origin)).with_degrees(turn).with_scale(Vec3::splat(size));
            let height = |shape| if shape == 0 { 1.0 } else { 2.0 };
            for touching in [Vec3::X * 2.0, Vec3::NEG_Y * (height(first) + height(second))] {
                let overlap_at = |share: f32| {
                    let position = frame.to_affine().transform_point3(touching * share);
                    overlap((shapes[first], frame), (shapes[second], Transform { position, ..frame }))
                };
                let case = format!("{first} and {second} at {touching}, turned {turn}, size {size}, origin {origin}");
                assert_eq!([0.0, 0.999, 1.0, 1.001].map(overlap_at), [true, true, false, false], "{case}");
            }
        }
    }
}

#[test]
fn a_thin_capsule_through_a_box_or_past_its_edge_is_found() {
    let cube = (Collider::cuboid(Vec3::splat(2.0)), Transform::IDENTITY);
    let rod =
        |corner| (Collider::capsule(0.1, 20.0), Transform::from_xyz(corner, corner, 0.0).with_degrees(Vec3::Z * 45.0));
    assert_eq!([0.3, 1.07, 1.08].map(|corner| overlap(cube, rod(corner))), [true, true, false]);
}

#[test]
fn flat_shapes_meet_in_the_plane() {
    let square = (Collider::rectangle(Vec2::splat(2.0)), Transform::IDENTITY);
    let disc = |corner| (Collider::sphere(1.0), Transform::from_xyz(corner, corner, 0.0));
    assert_eq!([1.7, 1.71].map(|corner| overlap(square, disc(corner))), [true, false]);
    let diamond = |x| (square.0, Transform::from_xyz(x, 0.0, 0.0).with_degrees(Vec3::Z * 45.0));
    assert_eq!([2.41, 2.42].map(|x| overlap(square, diamond(x))), [true, false]);
}

#[test]
fn a_shape_without_an_inside_or_a_place_overlaps_nothing() {
    let room = (Collider::cuboid(Vec3::splat(10.0)), Transform::IDENTITY);
    for bad in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        for shape in [Collider::sphere(bad), Collider::cuboid(Vec3::new(1.0, bad, 1.0)), Collider::capsule(bad, 1.0)] {
            assert!(!overlap(room, (shape, Transform::IDENTITY)), "{shape:?}");
        }
        assert_eq!(overlap(room, (Collider::capsule(1.0, bad), Transform::IDENTITY)), bad == 0.0);
        assert_eq!(overlap(room, ball_at(bad)), bad.is_finite());
        for shape in [room.0, Collider::sphere(1.0), Collider::capsule(1.0, 1.0)] {
            assert_eq!(overlap(room, (shape, Transform::IDENTITY.with_scale(Vec3::splat(bad)))), bad == -1.0);
        }
    }
}

#[test]
fn a_child_is_carried_into_contact_by_its_parent() {
    let mut world = World::new();
    let arm = world.spawn(Transform::IDENTITY);
    let [hand, wall] = [3.0, -7.5].map(|x| world.spawn(ball_at(x)));
    world.set_parent(hand, arm).unwrap();
    assert_eq!(tick(&mut world), []);
    world.add(arm, Transform::IDENTITY.with_degrees(Vec3::Y * 180.0).with_scale(Vec3::splat(2.0))).unwrap();
    assert_eq!(tick(&mut world), [Hit(hand, wall)]);
}

#[test]
fn huge_and_distant_colliders_mix_with_many_small_ones() {
    let mut world = World::new();
    let zone = world.spawn((Collider::cuboid(Vec3::splat(1e15)), Transform::IDENTITY, Trigger));
    let row = world.spawn_batch((0..5000_u16).map(|place| ball_at(f32::from(place) * 2.0)));
    world.spawn_batch([f32::MAX, f32::MIN, 1e30].map(ball_at));
    ticks::<Game>(&mut world, 1);
    assert_eq!(seen(&world), row.iter().map(|&ball| Entered(zone, ball)).collect::<Vec<_>>());
}

/// glam's `scalar-math`, which any crate can turn on for all, takes this alignment away with the SIMD.
#[test]
fn contacts_leave_glam_as_it_is() {
    assert_eq!((align_of::<Quat>(), align_of::<glam::Vec4>()), (16, 16));
}
