//! Handles, components, bundles and queries.

use rift::prelude::*;

use crate::support::*;

#[test]
fn a_stale_handle_fails_cleanly_and_leaves_the_new_entity_alone() {
    let mut world = World::new();
    let other = world.spawn(A(0));
    let stale = world.spawn(A(1));
    world.despawn(stale).unwrap();
    let new = world.spawn((A(2), B(2)));
    assert_eq!((stale.to_string(), new.to_string()), ("1v1".into(), "1v2".into()));

    assert!(!world.contains(stale) && !world.has::<A>(stale) && world.id_of(stale).is_none());
    assert_eq!((world.get::<A>(stale), world.parent(stale)), (None, None));
    assert_eq!(world.get_mut::<A>(stale), None);
    assert_eq!(world.remove::<A>(stale), None);
    for result in [
        world.add(stale, A(9)),
        world.despawn(stale),
        world.set_name(stale, "ghost"),
        world.set_parent(stale, other),
        world.set_parent(other, stale),
        world.unparent(stale),
    ] {
        assert_fails(result, &["1v1", "not alive"]);
    }
    assert_eq!(world.query::<(Entity, &A, &B)>().collect::<Vec<_>>(), [(new, &A(2), &B(2))]);
}

#[test]
fn a_spawn_takes_the_lowest_free_slot_and_the_next_id() {
    let mut world = World::new();
    let first = world.spawn_batch((0..100).map(A));
    [70, 3, 40].into_iter().for_each(|place| world.despawn(first[place]).unwrap());
    let second = world.spawn_batch((0..40).map(B));
    assert_eq!(second[..4].iter().map(Entity::to_string).collect::<Vec<_>>(), ["3v2", "40v2", "70v2", "100v1"]);
    for (entity, id) in second.into_iter().zip(101..) {
        assert_eq!((world.id_of(entity), world.by_id(id.into())), (Some(id.into()), Some(entity)));
    }
    assert_eq!([0, 4, 141].map(|id| world.by_id(id.into())), [None; 3]);
}

#[test]
fn ids_are_found_after_long_churn() {
    let mut world = World::new();
    let mut living = world.spawn_batch((0..50).map(A));
    for step in 0..5_000 {
        let id = world.id_of(living[step * 7 % 50]).unwrap();
        world.despawn(living[step * 7 % 50]).unwrap();
        living[step * 7 % 50] = world.spawn(A(0));
        assert_eq!(world.by_id(id), None);
    }
    assert!(living.iter().all(|&entity| world.by_id(world.id_of(entity).unwrap()) == Some(entity)));
}

#[test]
fn clearing_after_a_despawn_of_the_newest_leaves_nothing_alive() {
    let mut world = World::new();
    let entities = world.spawn_batch((0..3).map(A));
    world.set_name(entities[0], "first").unwrap();
    world.despawn(entities[2]).unwrap();
    world.clear();
    assert!(world.is_empty() && world.query::<Entity>().next().is_none() && world.by_name("first").is_none());
    let new = world.spawn_batch((0..3).map(A));
    assert!(entities.iter().all(|old| !world.contains(*old) && !new.contains(old)));
}

#[test]
fn a_panicking_drop_drops_nothing_twice_and_finishes_the_operation() {
    let operations: [fn(&mut World, Entity); 4] = [
        |world, entity| drop(world.remove::<Counted>(entity)),
        |world, entity| world.despawn(entity).unwrap(),
        |world, _| world.clear(),
        |world, entity| world.add(entity, Census::default().value(Panics::Never)).unwrap(),
    ];
    // Far apart, the values lie in an indexed pool.
    for (gap, operation) in [0, 500].into_iter().flat_map(|gap| operations.map(|operation| (gap, operation))) {
        let (census, mut world) = (Census::default(), World::new());
        let entities = [Panics::Never, Panics::OnDrop, Panics::Never].map(|panics| {
            world.spawn_batch((0..gap).map(B));
            world.spawn((census.value(panics), A(1)))
        });
        assert_eq!(panic_of(|| operation(&mut world, entities[1])), "drop panics");
        assert_eq!(world.contains(entities[1]), world.has::<A>(entities[1]));
        let reborn = world.spawn(Mark);
        assert!(!world.has::<A>(reborn));
        drop(world);
        assert_eq!(census.alive(), 0);
    }
}

#[test]
fn a_panic_in_a_batch_leaves_only_whole_entities() {
    let (census, mut world) = (Census::default(), World::new());
    let bundles = (0..100).map(|n| if n < 60 { (A(n), census.value(Panics::Never)) } else { panic!("no more") });
    assert_eq!(panic_of(|| world.spawn_batch(bundles)), "no more");
    assert_eq!((world.len(), world.query::<(&A, &Counted)>().count(), census.alive()), (60, 60, 60));
    drop(world);
    assert_eq!(census.alive(), 0);
}

#[test]
fn a_batch_may_be_longer_or_shorter_than_its_size_hint() {
    struct Claims(usize, std::ops::Range<i32>);
    impl Iterator for Claims {
        type Item = A;
        fn next(&mut self) -> Option<A> {
            self.1.next().map(A)
        }
        fn size_hint(&self) -> (usize, Option<usize>) {
            (self.0, Some(self.0))
        }
    }
    for (claimed, real) in [(20, 500), (500, 20), (500, 0), (0, 40)] {
        let mut world = World::new();
        assert_eq!(world.spawn_batch(Claims(claimed, 0..real)).len(), real as usize);
        assert!(values_of_a(&world).into_iter().eq(0..real));
    }
}

#[derive(Bundle)]
struct Pair<T: Component> {
    a: A,
    rest: (B, T),
}

#[test]
fn bundles_nest_and_adding_replaces() {
    let mut world = World::new();
    let entity = world.spawn(Pair { a: A(1), rest: (B(2), Mark) });
    world.add(entity, (A(3), ())).unwrap();
    assert_eq!(world.query::<(&A, &B, &Mark)>().collect::<Vec<_>>(), [(&A(3), &B(2), &Mark)]);
}

#[test]
fn one_type_twice_in_a_bundle_is_refused_before_anything_changes() {
    let mut world = World::new();
    let entity = world.spawn(A(1));
    assert_fails(world.add(entity, Pair { a: A(5), rest: (B(2), A(6)) }), &["`Pair<A>` holds `A` twice"]);
    assert!(panic_of(|| world.spawn((B(1), B(2)))).contains("`B` twice"));
    assert!(panic_of(|| world.spawn_batch([(Mark, Mark)])).contains("`Mark` twice"));
    assert_eq!((world.len(), values_of_a(&world), world.has::<B>(entity)), (1, vec![1], false));
}

#[test]
fn a_query_that_aliases_a_write_is_refused_and_later_ones_work() {
    type Alias = A;
    let mut world = World::new();
    world.spawn(A(1));
    assert!(panic_of(|| world.query_mut::<(&A, &mut A)>().count()).contains("`A`"));
    assert!(panic_of(|| world.query_mut::<(&mut A, Option<&Alias>)>().count()).contains("`A`"));
    assert!(panic_of(|| world.query_mut::<((Option<&mut B>,), &mut B)>().count()).contains("`B`"));
    world.query_mut::<&mut A>().for_each(|a| a.0 += 1);
    assert_eq!(world.query::<(&A, &A)>().next(), Some((&A(2), &A(2))));
}

#[test]
fn queries_filter_and_go_in_entity_order() {
    let mut world = World::new();
    let entities = world.spawn_batch((0..6_000).map(A));
    [5_000, 7, 2_000].into_iter().for_each(|place| world.add(entities[place], B(place as i32)).unwrap());
    world.add(entities[2_000], Mark).unwrap();

    let joined: Vec<_> =
        world.query::<(Entity, EntityId, &A, &B)>().map(|(entity, id, a, b)| (entity, id.get(), a.0, b.0)).collect();
    assert_eq!(joined, [7, 2_000, 5_000].map(|n| (entities[n as usize], n as u64 + 1, n, n)));
    assert_eq!(world.query::<&A>().with::<B>().without::<Mark>().collect::<Vec<_>>(), [&A(7), &A(5_000)]);
    assert_eq!(world.query::<Option<&B>>().flatten().count(), 3);
    assert_eq!(world.query::<&Counted>().count() + world.query::<&A>().with::<Counted>().count(), 0);

    let mut any_order = Vec::new();
    world.query::<(Entity, &B)>().unordered().for_each(|(entity, b)| any_order.push((entity, b.0)));
    any_order.sort();
    assert_eq!(any_order, [7, 2_000, 5_000].map(|n| (entities[n as usize], n)));
}

#[test]
fn over_aligned_and_generic_components_keep_their_values() {
    #[derive(Component, Debug, PartialEq)]
    #[repr(align(128))]
    struct Wide<T>(T);

    let mut world = World::new();
    let entities = world.spawn_batch((0..40u8).map(|n| (Wide(n), Wide(n.to_string()), Wide(()))));
    assert!(
        world
            .query::<(&Wide<u8>, &Wide<()>)>()
            .all(|(a, b)| std::ptr::from_ref(a).is_aligned() && std::ptr::from_ref(b).is_aligned())
    );
    assert_eq!(world.remove::<Wide<String>>(entities[39]), Some(Wide("39".into())));
}

#[test]
fn a_despawn_finds_its_components_among_many_types() {
    #[derive(Component)]
    struct Kind<const X: u8, const Y: u8>(u8);
    fn row<const X: u8>(world: &mut World, entity: Entity) {
        macro_rules! add {
            ($($y:literal)*) => { $(world.add(entity, Kind::<X, $y>(X)).unwrap();)* };
        }
        add!(0 1 2 3 4 5 6 7 8 9);
    }
    let mut world = World::new();
    let [crowded, lone] = [world.spawn(()), world.spawn(())];
    [row::<0>, row::<1>, row::<2>, row::<3>].iter().for_each(|row| row(&mut world, crowded));
    world.add(lone, (Kind::<0, 1>(7), Kind::<3, 9>(8))).unwrap();
    world.despawn(crowded).unwrap();
    assert_eq!(world.query::<&Kind<3, 9>>().map(|kind| kind.0).collect::<Vec<_>>(), [8]);
    world.despawn(lone).unwrap();
    assert_eq!(world.query::<&Kind<0, 1>>().count() + world.query::<&Kind<3, 9>>().count(), 0);
}

#[test]
fn resources_come_and_go() {
    #[derive(Resource, Component, Debug, PartialEq)]
    struct Score(u32);

    let mut world = World::new();
    assert_eq!(world.insert_resource(Score(1)), None);
    world.resource_mut::<Score>().unwrap().0 += 1;
    assert_eq!(world.insert_resource(Score(5)), Some(Score(2)));
    assert_eq!(world.remove_resource::<Score>(), Some(Score(5)));
    assert_eq!(world.resource::<Score>(), None);
}

#[test]
fn a_world_can_be_read_from_several_threads() {
    fn is_send_and_sync<T: Send + Sync>() {}
    is_send_and_sync::<(World, Snapshot, rift::Error)>();

    let mut world = World::new();
    world.spawn_batch((0..100).map(A));
    let sums = std::thread::scope(|scope| {
        [(); 2].map(|()| scope.spawn(|| values_of_a(&world).iter().sum::<i32>())).map(|thread| thread.join().unwrap())
    });
    assert_eq!(sums, [4_950; 2]);
}
