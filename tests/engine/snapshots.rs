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
