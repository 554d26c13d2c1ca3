//! The contacts of random scenes, against parry's general intersection test on all pairs.

use std::collections::BTreeSet;

use parry3d::math::Pose;
use parry3d::shape::SharedShape;
use rand::RngExt;
use rift::kit::*;
use rift::prelude::*;

use crate::contacts::{Game, Seen, seen};
use crate::support::{Random, random_pose, random_vector, reloaded, seeded, ticks};

type Pairs = BTreeSet<(Entity, Entity)>;

fn spawn_body(world: &mut World, random: &mut Random, is_flat: bool) -> Entity {
    let largest = if random.random_bool(0.05) { 12.0 } else { 2.0 };
    let size = random_vector(random, 0.1, largest);
    let shapes =
        [Collider::sphere(size.x), Collider::cuboid(size * 2.0), Collider::capsule(size.x / 2.0, size.y * 2.0)];
    let mut layer = || Layers::single(random.random_range(0..4));
    let (layers, meets) = (layer(), !layer());
    let collider = shapes[random.random_range(0..3)].on(layers).meeting(meets);
    let mut pose = random_pose(random, 7.0).with_scale(random_vector(random, 0.5, 1.5));
    if is_flat {
        pose = pose.with_degrees(Vec3::Z * random.random_range(0.0..360.0));
        pose.position *= Vec3::new(2.0, 2.0, 0.0);
    }
    if random.random_bool(0.2) { world.spawn((collider, pose, Trigger)) } else { world.spawn((collider, pose)) }
}

fn parry_shape(collider: &Collider, scale: Vec3) -> SharedShape {
    match collider.shape {
        Shape::Sphere { radius } => SharedShape::ball(radius * scale.max_element()),
        Shape::Capsule { radius, length } => {
            SharedShape::capsule_y(length * scale.y / 2.0, radius * scale.x.max(scale.z))
        }
        Shape::Box { size } => {
            let half = size * scale / 2.0;
            SharedShape::cuboid(half.x, half.y, half.z)
        }
        _ => unreachable!(),
    }
}

/// The collisions and the triggers, with every shape `growth` times its size.
fn all_pairs(world: &World, growth: f32) -> [Pairs; 2] {
    let bodies = world.query::<(Entity, &Collider, &Transform)>().map(|(entity, collider, pose)| {
        let shape = parry_shape(collider, pose.scale * growth);
        let reach = shape.compute_local_bounding_sphere().radius;
        (entity, collider, Pose::from_parts(pose.position, pose.rotation), shape, reach)
    });
    let (bodies, mut found): (Vec<_>, _) = (bodies.collect(), [Pairs::new(), Pairs::new()]);
    for (place, (a, a_collider, a_pose, a_shape, a_reach)) in bodies.iter().enumerate() {
        for (b, b_collider, b_pose, b_shape, b_reach) in &bodies[place + 1..] {
            if a_collider.meets.intersects(b_collider.layers)
                && b_collider.meets.intersects(a_collider.layers)
                && a_pose.translation.distance(b_pose.translation) <= a_reach + b_reach
                && parry3d::query::intersection_test(a_pose, &**a_shape, b_pose, &**b_shape).unwrap().intersecting
            {
                let [a_is_zone, b_is_zone] = [a, b].map(|&entity| world.has::<Trigger>(entity));
                let pair = if b_is_zone && !a_is_zone { (*b, *a) } else { (*a, *b) };
                found[usize::from(a_is_zone || b_is_zone)].insert(pair);
            }
        }
    }
    found
}

#[test]
fn random_scenes_have_the_contacts_of_all_pairs() {
    let (mut clear, mut grazing) = (0, 0);
    for seed in 0..6 {
        let (mut world, mut random, is_flat) = (World::new(), seeded(seed), seed % 3 == 0);
        let mut entities: Vec<_> = (0..80).map(|_| spawn_body(&mut world, &mut random, is_flat)).collect();
        let mut told = [Pairs::new(), Pairs::new()];
        for tick in 0..25 {
            for entity in &mut entities {
                let nudge = random_vector(&mut random, -0.6, 0.6) * Vec3::new(1.0, 1.0, f32::from(!is_flat));
                world.get_mut::<Transform>(*entity).unwrap().position += nudge;
                if random.random_bool(0.05) {
                    world.despawn(*entity).unwrap();
                    *entity = spawn_body(&mut world, &mut random, is_flat);
                }
            }
            if tick % 7 == 3 {
                world = reloaded(&world, World::new());
            }
            ticks::<Game>(&mut world, 1);

            let events = seen(&world);
            assert!(events.is_sorted());
            for event in events {
                let is_news = match event {
                    Seen::Hit(a, b) => told[0].insert((a, b)),
                    Seen::Parted(a, b) => told[0].remove(&(a, b)),
                    Seen::Entered(a, b) => told[1].insert((a, b)),
                    Seen::Exited(a, b) => told[1].remove(&(a, b)),
                };
                assert!(is_news, "seed {seed}, tick {tick}: {event:?}");
            }
            let contacts = world.resource::<Contacts>().unwrap();
            assert!(told[0].iter().eq(contacts.collisions()) && told[1].iter().eq(contacts.triggers()));

            // The general test is approximate, so it decides only the pairs that do more than graze.
            let (surely, perhaps) = (all_pairs(&world, 0.9995), all_pairs(&world, 1.0005));
            for ((told, surely), perhaps) in told.iter().zip(&surely).zip(&perhaps) {
                assert_eq!(surely.difference(told).next(), None, "missed: seed {seed}, tick {tick}");
                assert_eq!(told.difference(perhaps).next(), None, "made up: seed {seed}, tick {tick}");
                (clear, grazing) = (clear + surely.len(), grazing + perhaps.len() - surely.len());
            }
        }
    }
    assert!(clear > 10_000 && grazing * 200 < clear, "{clear} clear contacts and {grazing} grazing ones");
}
