//! The contacts of random scenes, against parry's general intersection test on all pairs.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use parry3d::math::Pose;
use parry3d::shape::SharedShape;
use rand::RngExt;
use rayon::ThreadPoolBuilder;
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

fn contacts_of(world: &World) -> [Pairs; 2] {
    let contacts = world.resource::<Contacts>().cloned().unwrap_or_default();
    [contacts.collisions(), contacts.triggers()].map(|pairs| pairs.iter().copied().collect())
}

/// Checks that the last tick's events are in order, and lead from the contacts in `told` to the world's.
fn follow_events(world: &World, told: &mut [Pairs; 2], case: &str) {
    let events = seen(world);
    assert!(events.is_sorted());
    for event in events {
        let is_news = match event {
            Seen::Hit(a, b) => told[0].insert((a, b)),
            Seen::Parted(a, b) => told[0].remove(&(a, b)),
            Seen::Entered(a, b) => told[1].insert((a, b)),
            Seen::Exited(a, b) => told[1].remove(&(a, b)),
        };
        assert!(is_news, "{case}: {event:?}");
    }
    let contacts = world.resource::<Contacts>().unwrap();
    assert!(told[0].iter().eq(contacts.collisions()) && told[1].iter().eq(contacts.triggers()), "{case}");
}

/// The general test is approximate, so it decides only the pairs that do more than graze: those whose answer holds for
/// shapes that are larger or smaller by the share `slack`. Returns how many contacts are clear, and how many graze.
fn compare_with_all_pairs(world: &World, slack: f32, case: &str) -> (usize, usize) {
    let (surely, perhaps) = (all_pairs(world, 1.0 - slack), all_pairs(world, 1.0 + slack));
    let (mut clear, mut grazing) = (0, 0);
    for ((found, surely), perhaps) in contacts_of(world).iter().zip(&surely).zip(&perhaps) {
        assert_eq!(surely.difference(found).next(), None, "missed: {case}");
        assert_eq!(found.difference(perhaps).next(), None, "made up: {case}");
        (clear, grazing) = (clear + surely.len(), grazing + perhaps.len() - surely.len());
    }
    (clear, grazing)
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

            let case = format!("seed {seed}, tick {tick}");
            follow_events(&world, &mut told, &case);
            let counts = compare_with_all_pairs(&world, 0.0005, &case);
            (clear, grazing) = (clear + counts.0, grazing + counts.1);
        }
    }
    assert!(clear > 10_000 && grazing * 200 < clear, "{clear} clear contacts and {grazing} grazing ones");
}

/// Where the bodies of a history stand.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Land {
    Room,
    /// In a plane, on one wide floor, and all inside one zone.
    Floor,
    Spot,
    /// In this many rooms, `SPACING` apart.
    Towns(u8),
}

impl Land {
    const SPACING: f32 = 200.0;

    fn spawn(self, world: &mut World, random: &mut Random) {
        let entity = spawn_body(world, random, self == Self::Floor);
        let position = &mut world.get_mut::<Transform>(entity).unwrap().position;
        match self {
            Self::Spot => *position = Vec3::ZERO,
            Self::Towns(count) => {
                let town = random.random_range(0..count);
                *position += Vec3::from([town % 5, town / 5 % 5, town / 25].map(f32::from)) * Self::SPACING;
            }
            Self::Room | Self::Floor => {}
        }
    }

    fn world(self, bodies: usize, random: &mut Random) -> World {
        let mut world = World::new();
        if self == Self::Floor {
            // Against a much wider floor, parry's general test finds capsules that are well clear of it.
            world.spawn((Collider::cuboid(Vec3::new(32.0, 32.0, 1.0)), Transform::from_xyz(0.0, 0.0, -1.0)));
            world.spawn((Collider::sphere(1e6), Transform::IDENTITY, Trigger));
        }
        (0..bodies).for_each(|_| self.spawn(&mut world, random));
        world
    }

    /// Rounding grows with the coordinates, and shapes are shrunk to match.
    fn slack(self) -> f32 {
        if let Self::Towns(_) = self { 0.011 } else { 0.0005 }
    }
}

/// Changes one thing about an entity that bears on its contacts.
fn disturb(world: &mut World, entity: Entity, land: Land, random: &mut Random) {
    let layer = Layers::single(random.random_range(0..4));
    let (mut collider, mut pose) = (*world.get::<Collider>(entity).unwrap(), *world.get::<Transform>(entity).unwrap());
    match random.random_range(0..12) {
        0 => {
            world.despawn(entity).unwrap();
            return land.spawn(world, random);
        }
        1 => return world.despawn(entity).unwrap(),
        2 => return land.spawn(world, random),
        3 => return world.add(entity, Inactive).unwrap(),
        4 => return assert!(world.remove::<Collider>(entity).is_some()),
        5 if world.remove::<Trigger>(entity).is_none() => world.add(entity, Trigger).unwrap(),
        6 => collider.layers = layer,
        7 => collider.meets = !layer,
        8 => collider.shape = Shape::Sphere { radius: random.random_range(0.1..2.0) },
        9 => pose.scale = random_vector(random, 0.5, 1.5),
        10 => pose = pose.with_degrees(random_vector(random, -180.0, 180.0)),
        11 => pose.position.z = [f32::NAN, f32::INFINITY, -0.0, 0.0][random.random_range(0..4)],
        _ => {}
    }
    world.add(entity, (collider, pose)).unwrap();
}

/// Moves some share of the bodies, which may be none or all, and changes a few in other ways.
fn stir(world: &mut World, land: Land, random: &mut Random) {
    let moving = [0.0, 0.0, 0.01, 0.05, 0.05, 0.3, 1.0][random.random_range(0..7)];
    let disturbed = [0.0, 0.02, 0.1][random.random_range(0..3)];
    let entities: Vec<_> = world.query::<(Entity, &Transform, Option<&Inactive>)>().map(|item| item.0).collect();
    for entity in entities {
        if random.random_bool(moving) {
            let nudge = random_vector(random, -0.6, 0.6) * Vec3::new(1.0, 1.0, f32::from(land != Land::Floor));
            world.get_mut::<Transform>(entity).unwrap().position += nudge;
        }
        let takes_part = world.has::<Collider>(entity) && !world.has::<Inactive>(entity);
        if takes_part && random.random_bool(disturbed) {
            disturb(world, entity, land, random);
        } else if !takes_part && random.random_bool(0.2) && world.remove::<Inactive>(entity).is_none() {
            world.add(entity, Collider::capsule(0.5, 2.0)).unwrap();
        }
    }
}

/// Where a history plays, with how many bodies, and for how many ticks.
type Plan = (Land, usize, u64);

/// Plays a random history on `threads`, with restores and loads into the running world, and gives each tick's checksum.
/// `inspect` sees the world after each tick.
fn play((land, bodies, length): Plan, seed: u64, threads: usize, inspect: impl Fn(&World, &str) + Sync) -> Vec<u64> {
    let mut random = seeded(seed);
    let mut world = land.world(bodies, &mut random);
    let mut snapshots = vec![world.snapshot().unwrap()];
    let play_tick = |tick| {
        let snapshot = &snapshots[random.random_range(0..snapshots.len())];
        match random.random_range(0..16) {
            0 | 1 => world.restore(snapshot).unwrap(),
            2 => {
                let mut earlier = World::new();
                earlier.restore(snapshot).unwrap();
                world = reloaded(&earlier, std::mem::take(&mut world));
            }
            3 => _ = world.remove_resource::<Contacts>(),
            4..8 => snapshots.push(world.snapshot().unwrap()),
            _ => {}
        }
        stir(&mut world, land, &mut random);
        let (case, mut told) = (format!("{land:?}, seed {seed}, {threads} threads, tick {tick}"), contacts_of(&world));
        ticks::<Game>(&mut world, 1);
        follow_events(&world, &mut told, &case);
        inspect(&world, &case);
        world.checksum().unwrap()
    };
    ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| (0..length).map(play_tick).collect())
}

/// Unlike the scan of all pairs, this is exact: a world that has kept nothing must find the very same contacts.
fn compare_with_a_new_world(world: &World, case: &str) {
    let mut new = World::new();
    new.restore(&world.snapshot().unwrap()).unwrap();
    ContactSystem::run_once(&mut new).unwrap();
    assert_eq!(new.resource::<Contacts>(), world.resource::<Contacts>(), "{case}");
}

#[test]
fn resting_and_moving_bodies_have_the_contacts_of_all_pairs_across_restores_and_loads() {
    let lands = [(Land::Room, 90), (Land::Floor, 70), (Land::Spot, 25), (Land::Towns(3), 150)];
    for (seed, &(land, bodies)) in (0..8).zip(lands.iter().cycle()) {
        let clear = AtomicUsize::new(0);
        let checksums = play((land, bodies, 50), seed, 1, |world, case| {
            clear.fetch_add(compare_with_all_pairs(world, land.slack(), case).0, Relaxed);
            compare_with_a_new_world(world, case);
        });
        assert!(clear.into_inner() > 1000, "{land:?} has too few contacts to tell");
        for threads in [2, 7] {
            assert_eq!(play((land, bodies, 50), seed, threads, |_, _| {}), checksums);
        }
    }
}

#[test]
fn a_world_large_enough_to_share_out_is_the_same_on_any_number_of_threads() {
    let (plan, seed) = ((Land::Towns(125), 4500, 12), 1);
    let checksums = play(plan, seed, 7, |world, case| {
        compare_with_a_new_world(world, case);
        if case.ends_with("tick 11") {
            assert!(compare_with_all_pairs(world, plan.0.slack(), case).0 > 1000);
        }
    });
    for threads in [1, 2] {
        assert_eq!(play(plan, seed, threads, |_, _| {}), checksums);
    }
}

#[test]
fn a_world_that_dwindles_to_nothing_and_fills_again_keeps_its_contacts_right() {
    let mut random = seeded(0);
    let (mut world, mut told) = (World::new(), [Pairs::new(), Pairs::new()]);
    for count in [120, 119, 70, 40, 20, 90, 1, 0, 0, 9, 65] {
        let surplus: Vec<_> = world.query::<Entity>().skip(count).collect();
        surplus.into_iter().for_each(|entity| world.despawn(entity).unwrap());
        (world.len()..count).for_each(|_| Land::Room.spawn(&mut world, &mut random));
        ticks::<Game>(&mut world, 1);
        let case = format!("{count} bodies");
        follow_events(&world, &mut told, &case);
        compare_with_all_pairs(&world, Land::Room.slack(), &case);
    }
}
