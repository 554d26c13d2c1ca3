use rift::prelude::*;

use crate::support::*;

#[derive(Component, Resource, Debug, PartialEq)]
#[component(transient)]
#[resource(transient)]
struct Sprite(u8);

#[derive(Component, Resource, Event)]
struct Socket;

#[derive(Component, Clone)]
struct Unstated<T>(T);

#[derive(Component, Clone, Debug, PartialEq)]
#[component(clone)]
struct Stated<T>(T);

#[test]
fn a_type_that_cannot_be_copied_or_saved_is_named() {
    let ways: [fn(&mut World); 3] =
        [|world| _ = world.spawn(Socket), |world| _ = world.insert_resource(Socket), |world| world.emit(Socket)];
    for put_in in ways {
        let (mut world, mut old) = (World::new(), Snapshot::default());
        world.spawn(A(1));
        world.snapshot_into(&mut old).unwrap();
        put_in(&mut world);
        assert_fails(world.snapshot_into(&mut old), &["`Socket`", "Clone"]);
        assert_fails(world.checksum(), &["`Socket`", "serializable"]);
        world.restore(&old).unwrap();
        assert_eq!((values_of_a(&world), world.snapshot().is_ok(), world.checksum().is_ok()), (vec![1], true, true));
    }
}

#[test]
fn a_generic_type_says_clone() {
    let mut world = World::new();
    let entity = world.spawn((Stated("kept"), Unstated(1u8)));
    assert_fails(world.snapshot(), &["`Unstated<u8>`", "`clone`"]);
    assert_eq!(world.remove::<Unstated<u8>>(entity).unwrap().0, 1);
    let mut other = World::new();
    other.restore(&world.snapshot().unwrap()).unwrap();
    assert_eq!(other.get(entity), Some(&Stated("kept")));
}

#[test]
fn restore_keeps_transient_data_only_on_the_same_entities_and_load_on_none() {
    let mut world = World::new();
    let kept = world.spawn((A(0), Sprite(1)));
    let early = world.snapshot().unwrap();
    // In two histories, one handle comes to mean two entities.
    let twin = [world.spawn(A(1)), world.spawn(A(2))][1];
    let late = world.snapshot().unwrap();
    world.restore(&early).unwrap();
    let first = world.spawn(());
    world.despawn(first).unwrap();
    world.spawn(Sprite(2));
    assert_eq!(world.spawn(Sprite(3)), twin);
    world.insert_resource(Sprite(4));

    world.restore(&late).unwrap();
    assert_eq!(world.query::<(Entity, &Sprite)>().collect::<Vec<_>>(), [(kept, &Sprite(1))]);
    let mut save = Vec::new();
    world.save(&mut save).unwrap();
    world.despawn(kept).unwrap();
    assert_eq!(world.query::<&Sprite>().count(), 0);
    world.add(twin, Sprite(5)).unwrap();
    world.load(&save[..]).unwrap();
    assert_eq!((world.query::<&Sprite>().count(), world.resource()), (0, Some(&Sprite(4))));
}

#[test]
fn a_snapshot_restores_into_a_world_that_met_its_types_in_another_order() {
    let (mut first, mut second) = (World::new(), World::new());
    let entity = first.spawn((A(1), B(2)));
    second.spawn((Mark, B(0), Stated(0), A(0)));
    second.restore(&first.snapshot().unwrap()).unwrap();
    assert_eq!(second.checksum().unwrap(), first.checksum().unwrap());
    second.despawn(entity).unwrap();
    assert_eq!(second.query::<&A>().count() + second.query::<&B>().count() + second.query::<&Mark>().count(), 0);
}

#[test]
fn a_panicking_clone_leaks_nothing_and_leaves_the_world_whole() {
    for gap in [0, 1, 500] {
        let (census, mut world) = (Census::default(), World::new());
        for panics in [Panics::Never, Panics::Never, Panics::OnClone] {
            world.spawn_batch((0..gap).map(A));
            world.spawn(census.value(panics));
        }
        assert_eq!(panic_of(|| world.snapshot()), "clone panics");
        assert_eq!((census.alive(), world.query::<&Counted>().count()), (3, 3));
        world.clear();
        assert_eq!((census.alive(), world.snapshot().is_ok()), (0, true));
    }
}

#[test]
fn a_restore_does_not_make_everything_changed() {
    system! {
        Watch<const NAME: char>(changed A) { uses { log: mut Log } run { (a) -> log.note(format!("{NAME}{}", a.0)); } }
    }
    game_loop! { Game { main(Watch<'t'>) render(Watch<'r'>) } }
    let mut world = logged_world();
    let entities = world.spawn_batch([A(1), A(2), A(3)]);
    Game::frame(&mut world, Game::TICK).unwrap();
    world.add(entities[0], A(10)).unwrap();
    let snapshot = world.snapshot().unwrap();
    world.add(entities[1], A(20)).unwrap();
    Game::frame(&mut world, Game::TICK).unwrap();
    assert_eq!(notes(&mut world), "t1 t2 t3 r1 r2 r3 t10 t20 r10 r20");

    world.restore(&snapshot).unwrap();
    Game::frame(&mut world, Game::TICK).unwrap();
    assert_eq!(notes(&mut world), "t10 r2");
}

#[derive(Component)]
#[component(transient)]
struct Texture(#[expect(dead_code, reason = "it is only counted")] Counted);

#[test]
fn a_revived_entity_gets_its_transient_components_back() {
    let mut world = World::new();
    let [parent, child] = [1, 2].map(|number| world.spawn((A(0), Sprite(number))));
    world.set_parent(child, parent).unwrap();
    let sprites = |world: &World| world.query::<&Sprite>().map(|sprite| sprite.0).collect::<Vec<_>>();
    let early = world.snapshot().unwrap();
    world.despawn(parent).unwrap();
    world.spawn(Sprite(3));
    let late = world.snapshot().unwrap();
    for _ in 0..2 {
        world.restore(&early).unwrap();
        assert_eq!(sprites(&world), [1, 2]);
        world.restore(&late).unwrap();
        assert_eq!(sprites(&world), [3]);
        world.clear();
    }
}

#[test]
fn a_transient_component_is_kept_only_while_a_snapshot_could_revive_its_entity() {
    let (census, mut world) = (Census::default(), World::new());
    let spawn = |world: &mut World| world.spawn(Texture(census.value(Panics::Never)));
    let oldest = spawn(&mut world);
    let checkpoint = world.snapshot().unwrap();
    let mut latest = Snapshot::default();
    for _ in 0..10 {
        let passing = spawn(&mut world);
        world.snapshot_into(&mut latest).unwrap();
        let unseen = spawn(&mut world);
        [passing, unseen].into_iter().for_each(|entity| world.despawn(entity).unwrap());
        assert_eq!(census.alive(), 2);
    }
    world.despawn(oldest).unwrap();
    drop(latest);
    assert_eq!(census.alive(), 1);
    drop(checkpoint);
    assert_eq!(census.alive(), 0);
}

#[test]
fn a_game_that_rolls_back_on_every_frame_gets_its_pack_and_keeps_it() {
    system! { Add(mut A, B) { run { (a, b) -> a.0 += b.0; } } }
    game_loop! { Game { main(Add) } }
    let mut world = World::new();
    let entities = world.spawn_batch((0..2_000).map(|_| A(0)));
    entities.iter().step_by(2).rev().for_each(|&entity| world.add(entity, B(1)).unwrap());
    let mut confirmed = world.snapshot().unwrap();
    for frame in 1..=6 {
        world.restore(&confirmed).unwrap();
        assert_eq!(rift::__private::pack_count(&world), usize::from(frame > 1));
        Game::tick(&mut world).unwrap();
        world.snapshot_into(&mut confirmed).unwrap();
        world.remove::<B>(entities[frame * 2]);
        (0..3).for_each(|_| Game::tick(&mut world).unwrap());
    }
    world.restore(&confirmed).unwrap();
    assert_eq!(values_of_a(&world), [6, 0].repeat(1_000));
}
