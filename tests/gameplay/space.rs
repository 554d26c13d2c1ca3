//! Groups with a position.

use std::fmt::Debug;

use rift::Coordinates;
use rift::prelude::*;

use crate::support::{Log, logged_world, notes, on_threads, panic_of};
use crate::types::saved;

#[rift::component]
#[derive(Copy)]
struct Flat([i32; 2]);

#[rift::component]
#[derive(Copy)]
struct Tall([i32; 3]);

#[rift::component]
#[derive(Copy)]
struct RealFlat([f32; 2]);

#[rift::component]
#[derive(Copy)]
struct RealTall([f32; 3]);

#[rift::component]
struct Hidden;

#[rift::component]
struct Sheep(u32);

group! {
    Around(Flat, !Hidden) { position: [i32; 2] { (at) -> at.0 } }
    AroundTall(Tall, !Hidden) { position: [i32; 3] { (at) -> at.0 } }
    AroundRealFlat(RealFlat, !Hidden) { position: [f32; 2] { (at) -> at.0 } }
    AroundRealTall(RealTall, !Hidden) { position: [f32; 3] { (at) -> at.0 } }
}

/// A kind of position, with distances worked out in the plainest way.
trait Kind: Component + Copy + Debug {
    type Group: Group + rift::PositionedBy<Self::Position>;
    type Position: Coordinates + Debug;
    type Square: PartialOrd + Copy;

    /// Each number is rounded, or cut to what the type holds.
    fn new(place: [f64; 3]) -> Self;
    fn position(self) -> Self::Position;
    fn place(self) -> [f64; 3];
    fn radius(radius: f64) -> <Self::Position as Coordinates>::Unit;
    fn square_of(gaps: [f64; 3]) -> Self::Square;
}

macro_rules! kind {
    ($kind:ident in $group:ident: [$unit:ty; $axes:literal], $square:ty) => {
        impl Kind for $kind {
            type Group = $group;
            type Position = [$unit; $axes];
            type Square = $square;

            fn new(place: [f64; 3]) -> Self {
                Self(std::array::from_fn(|axis| place[axis] as $unit))
            }
            fn position(self) -> Self::Position {
                self.0
            }
            fn place(self) -> [f64; 3] {
                std::array::from_fn(|axis| self.0.get(axis).map_or(0.0, |&unit| unit.into()))
            }
            fn radius(radius: f64) -> $unit {
                radius as $unit
            }
            fn square_of(gaps: [f64; 3]) -> $square {
                gaps.map(|gap| gap as $square * gap as $square).into_iter().sum()
            }
        }
    };
}
kind!(Flat in Around: [i32; 2], i128);
kind!(Tall in AroundTall: [i32; 3], i128);
kind!(RealFlat in AroundRealFlat: [f32; 2], f64);
kind!(RealTall in AroundRealTall: [f32; 3], f64);

const CROWDS: u32 = 10;

fn any_place(crowd: u32, rng: &mut Rng) -> [f64; 3] {
    let (town, scale) = (f64::from(rng.range(0..4)) * 50_000.0, 2f64.powi(rng.range(-140..125)));
    let odd = [0.0, -0.0, 1.0, f64::NAN, f64::INFINITY, f64::from(i32::MIN), f64::from(f32::MAX), -f64::from(f32::MAX)];
    let mut place = [0; 3].map(|_| match crowd {
        0 => rng.range(-60.0..60.0),
        1 => town + rng.range(0.0..20.0) + rng.range(0.0..20.0),
        2 => 7.0,
        3 => f64::from(rng.range(0..3)),
        // Ties between distances that an `f32` rounds.
        4 => f64::from(rng.range(-9..9)) * 100_003.0 + f64::from(rng.range(0..2)),
        5 => f64::from(rng.range(-12..12)) * 0.1,
        6 => rng.range(-2.2e9..2.2e9),
        7 => rng.range(-1.0..1.0) * scale,
        8 => odd[rng.range(0..odd.len())],
        _ => 0.0,
    });
    if crowd == 9 {
        place[rng.range(0..2)] = rng.range(0.0..3000.0);
    }
    place
}

fn compare_with_a_scan<K: Kind>(world: &World, crowd: u32, rng: &mut Rng) {
    let members = world.query::<(Entity, &K)>().without::<Hidden>().map(|(entity, at)| (entity, at.place()));
    let members: Vec<_> = members.filter(|(_, place)| place.iter().all(|unit| unit.is_finite())).collect();
    let group = world.group::<K::Group>();
    let (centre, other) =
        (K::new(any_place(if rng.chance(0.8) { crowd } else { 6 }, rng)), K::new(any_place(crowd, rng)));
    let gaps_to = |place: [f64; 3]| [0, 1, 2].map(|axis| place[axis] - centre.place()[axis]);
    let radius = K::radius(match rng.range(0..5) {
        0 => f64::INFINITY,
        1 => gaps_to(other.place())[0],
        2 => gaps_to(other.place()).map(|gap| gap * gap).iter().sum::<f64>().sqrt(),
        _ => f64::from(rng.range(0..16)),
    });
    let can_find = radius.into() >= 0.0 && centre.place().iter().all(|unit| unit.is_finite());
    let mut near: Vec<_> = members.iter().map(|&(entity, place)| (K::square_of(gaps_to(place)), entity)).collect();
    near.retain(|&(square, _)| can_find && square <= K::square_of([radius.into(), 0.0, 0.0]));
    let case = format!("crowd {crowd}, {} from {centre:?}", radius.into());

    assert!(group.within(centre.position(), radius).eq(near.iter().map(|&(_, entity)| entity)), "{case}");
    near.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap());
    let count = [3, 30, usize::MAX][rng.range(0..3)];
    let expected: Vec<_> = near.iter().take(count).map(|&(_, entity)| entity).collect();
    assert_eq!(group.nearest(centre.position(), radius).take(count).collect::<Vec<_>>(), expected, "{case}");

    let (a, b, is_upright) = (centre.place(), other.place(), rng.chance(0.8));
    let [min, max] = [f64::min, f64::max].map(|pick| [0, 1, 2].map(|axis| pick(a[axis], b[axis])));
    let (min, max) = if is_upright { (min, max) } else { (a, b) };
    let inside = members.iter().filter(|(_, place)| (0..3).all(|axis| (min[axis]..=max[axis]).contains(&place[axis])));
    assert!(
        group.in_box(K::new(min).position(), K::new(max).position()).eq(inside.map(|&(entity, _)| entity)),
        "{case}"
    );
}

fn agrees_with_a_scan<K: Kind>() {
    for (crowd, size) in (0..CROWDS).flat_map(|crowd| [(crowd, 5), (crowd, 1200)]) {
        let (mut rng, mut world) = (Rng::new(crowd.into()), World::new());
        let mut entities = world.spawn_batch((0..size).map(|_| K::new(any_place(crowd, &mut rng))).collect::<Vec<_>>());
        let (snapshot, save) = (world.snapshot().unwrap(), saved(&world));
        for round in 0..24 {
            for _ in 0..[1, 1, 4, 20, 40, size][rng.range(0..6)] {
                let (entity, at) = (entities[rng.range(0..entities.len())], K::new(any_place(crowd, &mut rng)));
                match rng.range(0..12) {
                    0 => entities.push(world.spawn(at)),
                    1 => _ = world.despawn(entity),
                    2 => _ = world.add(entity, Hidden),
                    3 => _ = world.add(entity, Inactive),
                    4 => _ = (world.remove::<Hidden>(entity), world.remove::<Inactive>(entity)),
                    5 => _ = world.add(entity, K::new(any_place(rng.range(0..CROWDS), &mut rng))),
                    _ => _ = world.get_mut::<K>(entity).map(|old| *old = at),
                }
            }
            match round {
                9 => world.restore(&snapshot).unwrap(),
                18 => world.load(&save[..]).unwrap(),
                _ => {}
            }
            (0..4).for_each(|_| compare_with_a_scan::<K>(&world, crowd, &mut rng));
        }
    }
}

#[test]
fn searches_in_two_whole_coordinates_agree_with_a_scan() {
    agrees_with_a_scan::<Flat>();
}

#[test]
fn searches_in_three_whole_coordinates_agree_with_a_scan() {
    agrees_with_a_scan::<Tall>();
}

#[test]
fn searches_in_two_real_coordinates_agree_with_a_scan() {
    agrees_with_a_scan::<RealFlat>();
}

#[test]
fn searches_in_three_real_coordinates_agree_with_a_scan() {
    agrees_with_a_scan::<RealTall>();
}

#[test]
fn whole_distances_are_exact_at_the_ends_of_the_map() {
    let mut world = World::new();
    let places = [[i32::MAX, 1], [i32::MAX, 0], [i32::MIN, i32::MIN], [i32::MAX - 1, 65_535], [i32::MAX - 1, 65_536]];
    let [_, edge, corner, just_inside, _] = places.map(|place| world.spawn(Flat(place)));
    let group = world.group::<Around>();
    assert!(group.nearest([0, 0], i32::MAX).eq([just_inside, edge]));
    assert!(group.within([i32::MIN, i32::MIN], i32::MAX).eq([corner]));
    assert_eq!(group.in_box([i32::MIN; 2], [i32::MAX; 2]).len(), 5);
    assert_eq!(group.within([i32::MAX, 0], -1).len(), 0);
}

#[test]
fn a_position_that_is_not_finite_is_a_member_that_no_search_finds() {
    let mut world = World::new();
    let [lost, _, found] = [f32::NAN, f32::INFINITY, 1.0].map(|x| world.spawn(RealFlat([x, 0.0])));
    let everyone = |world: &World| world.group::<AroundRealFlat>().nearest([0.0; 2], f32::INFINITY).collect::<Vec<_>>();
    assert_eq!((everyone(&world), world.group::<AroundRealFlat>().len()), (vec![found], 3));
    assert!(world.group::<AroundRealFlat>().in_box([f32::NEG_INFINITY; 2], [f32::INFINITY; 2]).eq([found]));
    world.add(lost, RealFlat([0.5, 0.0])).unwrap();
    world.add(found, RealFlat([f32::NAN; 2])).unwrap();
    assert_eq!(everyone(&world), [lost]);
}

#[test]
fn a_view_finds_only_what_it_shows_and_can_write_it() {
    system! {
        Shear(mut Flat, !Sheep) {
            uses { sheep: view(mut Sheep) in Around, others: view(EntityId, Flat, !Sheep) in Around, log: mut Log }
            run { (at) ->
                sheep.within_mut(at.0, 5).for_each(|sheep| sheep.0 += 1);
                sheep.in_box_mut(at.0, [9, 9]).for_each(|sheep| sheep.0 += 10);
                others.nearest(at.0, 100).for_each(|(id, _)| log.note(id));
            }
        }
        NoteShorn(changed Sheep) { uses { log: mut Log } run { (sheep) -> log.note(sheep.0); } }
    }
    let mut world = logged_world();
    world.spawn_batch([[3, 4], [4, 4], [-1, 0], [50, 50]].map(|at| (Flat(at), Sheep(0))));
    world.spawn_batch([[0, 0], [20, 20], [20, 19]].map(Flat));
    NoteShorn::run_once(&mut world).unwrap();
    assert_eq!(notes(&mut world), "0 0 0 0");
    Shear::run_once(&mut world).unwrap();
    assert_eq!(notes(&mut world), "7 6 7 5 6 5", "each sees the two others, but not itself");
    NoteShorn::run_once(&mut world).unwrap();
    assert_eq!(notes(&mut world), "11 10 1");
}

#[test]
fn a_search_goes_by_the_positions_from_before_its_system() {
    system! {
        Scatter {
            uses { all: view(mut Flat) in Around, log: mut Log }
            run {
                log.note(all.within([0, 0], 1).count());
                all.iter_mut().for_each(|at| at.0[0] += 100);
                log.note(all.within([0, 0], 1).count());
            }
        }
    }
    game_loop! { Twice { main(Scatter, Scatter) } }
    let mut world = logged_world();
    world.spawn(Flat([0, 0]));
    Twice::tick(&mut world).unwrap();
    assert_eq!(notes(&mut world), "1 1 0 0");
}

#[test]
fn a_group_may_have_a_predicate_a_key_and_a_position() {
    group! {
        Flock(Flat, Sheep) {
            where { (_, sheep) -> sheep.0 > 0 }
            key: [i32; 2] { (_, sheep) -> [sheep.0 as i32; 2] }
            position: [i32; 2] { (at) ->
                assert!(at.0[0] >= 0, "off the map");
                at.0
            }
        }
    }
    let mut world = World::new();
    let [_, one, two] = [0, 1, 2].map(|number| world.spawn((Flat([5 - number, 0]), Sheep(number as u32))));
    assert!(world.group::<Flock>().nearest([0, 0], 9).eq([two, one]) && world.group::<Flock>().at(&[1, 1]).eq([one]));

    world.add(one, Flat([0, 0])).unwrap();
    world.add(two, Flat([-1, 0])).unwrap();
    assert_eq!(panic_of(|| world.group::<Flock>().len()), "off the map");
    world.add(two, Flat([1, 0])).unwrap();
    let neighbours = world.group::<Flock>().nearest([0, 0], 9).map(|sheep| (sheep, world.group::<Flock>().len()));
    assert!(neighbours.eq([(one, 2), (two, 2)]), "the group recovers, and can be read during a search");
}

#[test]
fn a_hunt_ends_the_same_on_any_number_of_threads_and_across_a_save() {
    system! {
        Hunt(mut Flat, !Sheep) {
            parallel = true
            uses { prey: view(Entity, old Flat, Sheep) in Around }
            run { (at) ->
                let Some((sheep, goal, _)) = prey.nearest(at.0, 30).next() else { return };
                at.0 = [0, 1].map(|axis| at.0[axis] + (goal.0[axis] - at.0[axis]).signum());
                if at.0 == goal.0 {
                    commands.entity(sheep).despawn();
                }
            }
        }
    }
    game_loop! { Game { main(Hunt) } }
    let play = |threads, reloads| {
        let (mut world, mut rng) = (World::new(), Rng::new(1));
        let mut anywhere = || Flat([rng.range(0..200), rng.range(0..200)]);
        (0..1000).for_each(|_| _ = world.spawn((anywhere(), Sheep(0))));
        (0..80).for_each(|_| _ = world.spawn(anywhere()));
        for tick in 0..20 {
            on_threads(threads, || Game::tick(&mut world)).unwrap();
            if reloads && tick == 10 {
                let save = saved(&std::mem::take(&mut world));
                world.load(&save[..]).unwrap();
            }
        }
        (world.len(), world.checksum().unwrap())
    };
    let expected = play(1, false);
    assert!(expected.0 < 900, "{expected:?}");
    assert_eq!([play(2, true), play(7, false)], [expected; 2]);
}
