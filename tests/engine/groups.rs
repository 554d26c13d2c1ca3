use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rift::prelude::*;

use crate::support::*;

group! {
    Plain(A, !Mark)
    Even(A, B?) { where { (a, b) -> (a.0 + b.map_or(0, |b| b.0)) % 2 == 0 } }
    ByRemainder(Entity, A) { where { (_, a) -> a.0 > 10 } key: i32 { (_, a) -> a.0 % 3 } }
    Unmarked(!Mark)
}

struct Large;

impl Group for Large {
    fn filter() -> Filter {
        Filter::of::<Plain>().such_that(|candidate| candidate.get::<A>().unwrap().0 > 50)
    }
}

/// For each group and entity, its joins less its leaves, as a system has heard of them.
#[derive(Resource, Default)]
struct Balance(BTreeMap<(usize, Entity), i32>);

system! {
    Audit<G: Group, const N: usize> {
        uses { joined: events(Joined<G>), left: events(Left<G>), members: view(Entity) in G, balance: mut Balance }
        run {
            joined.iter().for_each(|event| *balance.0.entry((N, event.entity)).or_default() += 1);
            left.iter().for_each(|event| *balance.0.entry((N, event.entity)).or_default() -= 1);
            balance.0.retain(|_, count| *count != 0);
            let heard =
                balance.0.iter().filter(|((group, _), _)| *group == N).map(|(&(_, entity), &count)| (entity, count));
            assert!(heard.eq(members.iter().map(|member| (member, 1))));
        }
    }
    Audits { run(Audit<Plain, 0>, Audit<Even, 1>, Audit<ByRemainder, 2>, Audit<Unmarked, 3>, Audit<Large, 4>) }
    Stir(mut A) in Even {
        parallel = true
        run { (a) ->
            if rng.chance(0.3) {
                a.0 = rng.range(0..100);
            }
        }
    }
    Spread(B) {
        uses { near: view(Entity, mut A) in ByRemainder }
        run { (b) ->
            for (other, a) in near.at_mut(&(b.0 % 3)).take(2) {
                a.0 = rng.range(0..100);
                if rng.chance(0.02) {
                    commands.entity(other).despawn();
                }
            }
        }
    }
}

fn scan(world: &World, keep: impl Fn(Option<i32>, Option<i32>, bool) -> bool) -> Vec<Entity> {
    let all = world.query::<(Entity, Option<&A>, Option<&B>, Option<&Mark>)>();
    all.filter(|(_, a, b, mark)| keep(a.map(|a| a.0), b.map(|b| b.0), mark.is_some())).map(|row| row.0).collect()
}

fn assert_group<G: Group>(world: &World, expected: &[Entity]) {
    assert_eq!(world.group::<G>().len(), expected.len());
    assert!(
        world.group::<G>().eq(expected.iter().copied())
            && world.matching(&Filter::of::<G>()).eq(expected.iter().copied())
    );
}

#[test]
fn every_kind_of_group_and_its_events_agree_with_a_scan() {
    game_loop! { Game { main(Stir, Audits, Spread) } }
    for seed in 0..12 {
        let (mut world, mut rng, mut entities) = (World::with_seed(seed), Rng::new(seed), Vec::new());
        world.insert_resource(Balance::default());
        for _ in 0..500 {
            let (value, entity) = (rng.range(0..100), rng.pick(&entities).copied().unwrap_or_else(|| world.spawn(())));
            match rng.range(0..16) {
                0 => entities.push(world.spawn(())),
                1 => entities.extend(world.spawn_batch((0..if value < 10 { 20 } else { 1 }).map(|n| A(value + n)))),
                2 => _ = world.despawn(entity),
                3 => _ = world.add(entity, A(value)),
                4 => _ = world.add(entity, B(value)),
                5 => _ = world.add(entity, Mark),
                6 => _ = world.add(entity, Inactive),
                7 => _ = (world.remove::<Mark>(entity), world.remove::<Inactive>(entity)),
                8 => _ = world.remove::<A>(entity),
                9 => _ = world.remove::<B>(entity),
                10 => _ = world.get_mut::<A>(entity).map(|a| a.0 = value),
                11 => world.query_mut::<&mut B>().for_each(|b| b.0 += 1),
                12 => world.query_mut::<(&mut A, &B)>().take(2).for_each(|(a, _)| a.0 += 1),
                13 => Game::tick(&mut world).unwrap(),
                _ => {
                    assert_group::<Plain>(&world, &scan(&world, |a, _, mark| a.is_some() && !mark));
                    assert_group::<Even>(
                        &world,
                        &scan(&world, |a, b, _| a.is_some_and(|a| (a + b.unwrap_or(0)) % 2 == 0)),
                    );
                    assert_group::<Unmarked>(&world, &scan(&world, |_, _, mark| !mark));
                    assert_group::<Large>(&world, &scan(&world, |a, _, mark| a > Some(50) && !mark));
                    for key in 0..4 {
                        let expected = scan(&world, |a, _, _| a.is_some_and(|a| a > 10 && a % 3 == key));
                        assert!(world.group::<ByRemainder>().at(&key).eq(expected));
                    }
                }
            }
        }
    }
}

#[test]
fn one_get_mut_among_a_million_runs_the_predicate_and_the_key_once() {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    group! {
        Rare(A) {
            where { (a) ->
                CALLS.fetch_add(1, Relaxed);
                a.0 < 100
            }
            key: i32 { (a) ->
                CALLS.fetch_add(1_000_000_000, Relaxed);
                a.0
            }
        }
    }
    system! { Read(A) in Rare { run {} } }
    let mut world = World::new();
    let entities = world.spawn_batch((0..1_000_000).map(A));
    Read::run_once(&mut world).unwrap();
    CALLS.store(0, Relaxed);
    world.get_mut::<A>(entities[700_000]).unwrap().0 = 5;
    (0..2).for_each(|_| Read::run_once(&mut world).unwrap());
    assert!(world.group::<Rare>().at(&5).eq([entities[5], entities[700_000]]));
    assert_eq!(CALLS.load(Relaxed), 1_000_000_001);
}

#[test]
fn a_key_with_thousands_of_members_stays_in_entity_order() {
    let mut world = World::new();
    let mut entities = world.spawn_batch((0..6_000).map(|_| A(13)));
    assert_eq!(world.group::<ByRemainder>().at(&1).len(), 6_000);
    let moved: Vec<_> = entities.drain(100..200).collect();
    moved.iter().for_each(|&entity| world.add(entity, A(14)).unwrap());
    assert!(world.group::<ByRemainder>().at(&1).eq(entities) && world.group::<ByRemainder>().at(&2).eq(moved));
}

#[test]
fn keys_agree_with_a_scan_however_many_change_and_however_many_share_one() {
    group! { ByValue(A) { key: i32 { (a) -> a.0 } } }
    let (mut world, mut rng) = (World::new(), Rng::new(3));
    let mut entities = world.spawn_batch((0..10_000).map(|_| A(0)));
    for keys in [2, 300, 3_000, 50_000, 1] {
        for share in [1.0, 0.001, 0.1, 0.3] {
            for entity in &mut entities {
                if rng.chance(share) {
                    world.get_mut::<A>(*entity).unwrap().0 = rng.range(0..keys);
                } else if rng.chance(share / 10.0) {
                    world.despawn(*entity).unwrap();
                    *entity = world.spawn(A(rng.range(0..keys)));
                }
            }
            let mut expected: BTreeMap<i32, Vec<Entity>> = (0..3_000).map(|key| (key, Vec::new())).collect();
            world.query::<(Entity, &A)>().for_each(|(entity, a)| expected.entry(a.0).or_default().push(entity));
            let group = world.group::<ByValue>();
            for (key, members) in expected {
                assert!(group.at(&key).eq(members), "key {key} of {keys}, after {share} changed");
            }
        }
    }
}

#[test]
fn keys_that_own_memory_and_share_a_hash_stay_apart() {
    #[derive(Clone, PartialEq, Eq)]
    struct Label(String);
    impl std::hash::Hash for Label {
        fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
    }
    group! { ByLabel(A) { key: Label { (a) -> Label(a.0.to_string()) } } }
    let (mut world, mut rng) = (World::new(), Rng::new(5));
    let entities = world.spawn_batch((0..40).map(A));
    for _ in 0..200 {
        world.get_mut::<A>(entities[rng.range(0..40)]).unwrap().0 = rng.range(0..40);
        let group = world.group::<ByLabel>();
        for key in 0..40 {
            let expected = entities.iter().copied().filter(|&entity| world.get::<A>(entity).unwrap().0 == key);
            assert!(group.at(&Label(key.to_string())).eq(expected), "key {key}");
        }
    }
}

#[test]
fn a_group_is_current_after_a_panic() {
    system! {
        Break(mut A) {
            run { (a) ->
                a.0 += 1;
                panic!("halfway");
            }
        }
    }
    let mut world = World::new();
    let entities = world.spawn_batch([A(0), A(0)]);
    assert_eq!(world.group::<Even>().len(), 2);
    panic_of(|| Break::run_once(&mut world));
    assert!(world.group::<Even>().eq([entities[1]]) && world.group::<Even>().contains(entities[1]));
}

#[test]
fn a_predicate_cannot_read_what_its_filter_does_not_name() {
    let mut world = World::new();
    world.spawn((A(0), B(0)));
    let filter = Filter::new().with::<A>().such_that(|candidate| candidate.get::<B>().is_some());
    assert!(panic_of(|| world.matching(&filter).count()).contains("maybe::<B>()"));
    assert_eq!(world.matching(&filter.maybe::<B>()).count(), 1);
}
