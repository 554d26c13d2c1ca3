//! Parcels and copies.

use std::collections::BTreeMap;

use rift::prelude::*;
use rift::{Error, OldValue, Parcel, SaveFault};
use serde::{Deserialize, Serialize};

use crate::hero::*;
use crate::stored::resealed;
use crate::support::*;
use crate::types::*;

fn numbers(world: &World, entities: impl IntoIterator<Item = Entity>) -> Vec<i32> {
    entities.into_iter().map(|entity| world.get::<A>(entity).unwrap().0).collect()
}

/// It has free slots with older generations, so that no handle means here what it meant at home.
fn used_world() -> World {
    let mut world = logged_world();
    let crowd = world.spawn_batch(vec![Mark; 12]);
    crowd.iter().step_by(3).for_each(|&entity| world.despawn(entity).unwrap());
    world
}

/// Checks all that an import and a copy share. Returns the first child and the coin.
#[track_caller]
fn assert_is_whole(world: &World, hero: Entity) -> [Entity; 2] {
    let (first, pouch) = (world.children(hero)[0], world.sources::<InBagOf>(hero).next().unwrap());
    let coin = world.sources::<InBagOf>(pouch).next().unwrap();
    assert_eq!(numbers(world, [hero, pouch, coin].into_iter().chain(world.descendants(hero))), [2, 4, 5, 3, 1]);
    assert!(world.sources::<Likes>(first).eq([coin, hero]));
    assert_eq!((world.relation(hero, coin), world.relation(hero, coin)), (Some(&Likes(3)), Some(&AlliedWith(6))));
    let points = world.get::<Points>(hero).unwrap();
    assert_eq!(
        (points.at, world.by_id(points.id), points.grudges[&first], points.grudges.len()),
        (coin, Some(pouch), 10, 3)
    );
    assert!(
        world.has::<Inactive>(coin)
            && world.target::<WedTo>(hero).is_none()
            && world.sources::<Likes>(hero).count() == 0
    );
    assert_eq!(world.ticks_left::<Stunned>(hero), Some(2));
    [first, coin]
}

#[track_caller]
fn assert_plays_on(world: &mut World, hero: Entity) {
    let [first, coin] = assert_is_whole(world, hero);
    let mut states = Vec::new();
    for _ in 0..3 {
        Idle::tick(world).unwrap();
        states.push((world.get::<Points>(first).map(|it| it.at), world.has::<Stunned>(hero), world.contains(coin)));
    }
    assert_eq!(states, [(Some(hero), true, true), (Some(hero), false, true), (Some(hero), false, false)]);
}

#[test]
fn an_import_has_all_that_a_despawn_would_take_and_nothing_of_the_outside() {
    let ((home, [_, _, hero, ..]), mut world) = (hero(), used_world());
    let (before, parcel) = (saved(&home), home.export(hero).unwrap());
    assert_eq!(saved(&home), before);
    let arrived = world.import(&Parcel::from_bytes(parcel.as_bytes()).unwrap()).unwrap();
    let [_, coin] = assert_is_whole(&world, arrived);
    assert_eq!((world.len(), world.by_name("ann"), world.parent(arrived)), (8 + 5, Some(arrived), None));
    assert_eq!(numbers(&world, world.targets::<Likes>(arrived).chain(world.targets::<AlliedWith>(arrived))), [5, 3, 5]);

    world.spawn_batch(vec![Mark; 100]);
    let (own, coins) = (world.get::<Points>(arrived).unwrap(), world.get::<Points>(coin).unwrap());
    assert_eq!(own.grudges.keys().filter(|&&other| world.contains(other)).count(), 1);
    assert_eq!((own.grudges[&coins.at], world.contains(coins.at), world.by_id(coins.id)), (8, false, None));
    assert_plays_on(&mut reloaded(&world), arrived);
    assert_plays_on(&mut world, arrived);
}

#[test]
fn equal_entities_give_equal_parcels_wherever_they_live() {
    let (home, [_, _, hero, ..]) = hero();
    let [here, there] = [World::new(), used_world()].map(|mut world| {
        let arrived = world.import(&home.export(hero).unwrap()).unwrap();
        world.export(arrived).unwrap()
    });
    assert!(here == there && here != home.export(home.children(hero)[0]).unwrap());
}

/// The file must never change: it stands for the players that servers have stored.
#[test]
fn the_fixture_of_version_1_imports_and_plays_on() {
    let mut world = used_world();
    let hero = world.import(&Parcel::from_bytes(include_bytes!("../saves/version_1.parcel")).unwrap()).unwrap();
    assert_eq!(world.by_name("ann"), Some(hero));
    assert_plays_on(&mut world, hero);
}

#[test]
fn a_copy_keeps_what_points_outside_and_takes_nothing_from_the_original() {
    let (mut world, [stranger, _, hero, .., foe]) = hero();
    let copy = world.duplicate(hero).unwrap();
    let [_, coin] = assert_is_whole(&world, copy);
    assert_eq!((world.len(), world.has::<Name>(copy), world.children(stranger)), (12, false, &[hero, copy][..]));
    assert_eq!(numbers(&world, world.targets::<Likes>(copy).chain(world.targets::<AlliedWith>(copy))), [6, 5, 3, 5, 6]);
    assert_eq!((world.target::<WedTo>(foe), world.relation(foe, copy)), (Some(hero), Some(&AlliedWith(7))));
    assert_eq!(world.get::<Points>(coin).map(|it| (it.at, world.by_id(it.id))), Some((foe, Some(foe))));
    assert_plays_on(&mut reloaded(&world), copy);
}

#[test]
fn a_copy_needs_only_clone_and_an_export_a_marking() {
    #[derive(Component, Clone, Debug, PartialEq)]
    struct Plain(i32);
    #[derive(Component)]
    struct Socket;
    #[derive(rift::Relation, Clone)]
    struct Follows;
    #[rift::component(transient)]
    struct Sprite;
    #[derive(Component, Clone, Serialize, Deserialize)]
    #[component(serializable)]
    struct Cached(Entity, #[serde(skip)] i32);

    let (mut world, [a, b, outsider]) = world_of();
    world.set_parent(b, a).unwrap();
    world.add(b, (Plain(1), Sprite, Cached(outsider, 2))).unwrap();
    world.relate(a, Follows, outsider).unwrap();
    let copy = world.duplicate(a).map(|copy| world.children(copy)[0]).unwrap();
    assert_eq!(
        (world.get(copy), world.has::<Sprite>(copy), world.get::<Cached>(copy).unwrap().1),
        (Some(&Plain(1)), false, 2)
    );
    assert_fails(world.export(a), &["`Plain`", "serializable"]);
    world.remove::<Plain>(b);
    world.export(a).unwrap();
    world.relate(a, Follows, b).unwrap();
    assert_fails(world.export(a), &["`Follows`"]);
    command(&mut world, move |commands| commands.entity(outsider).after(5).add(Plain(3)));
    assert_fails(world.export(outsider), &["`Plain`"]);

    world.add(b, Socket).unwrap();
    let next = (world.len(), world.id_of(copy).unwrap().get() + 1);
    assert_fails(world.duplicate(a), &["`Socket`", "Clone"]);
    let spawned = world.spawn(());
    assert_eq!((world.len() - 1, world.id_of(spawned).unwrap().get()), next);
    world.despawn(a).unwrap();
    assert!(matches!(
        (world.export(a), world.duplicate(a)),
        (Err(Error::DeadEntity { .. }), Err(Error::DeadEntity { .. }))
    ));
}

#[test]
fn a_name_in_use_fails_an_import_which_then_leaves_no_trace() {
    let (mut world, [_, _, hero, ..]) = hero();
    let (before, parcel) = (saved(&world), world.export(hero).unwrap());
    assert_fails(world.import(&parcel), &["\"ann\""]);
    assert_eq!(saved(&world), before);
    world.despawn(hero).unwrap();
    let back = world.import(&parcel).unwrap();
    assert_plays_on(&mut world, back);
}

#[test]
fn no_hook_fires_and_systems_and_groups_see_the_newcomers() {
    #[rift::component(on_attach = light, requires(B = B(0)))]
    struct Torch;
    fn light(entity: Entity, _: &Torch, commands: &Commands<'_>) {
        commands.spawn(Mark).child_of(entity);
    }
    group! { Torches(Torch) }
    system! {
        Notice(added Torch) {
            uses { born: events(Spawned), log: mut Log }
            run { log.note(born.len()); }
        }
    }
    game_loop! { Game { main(Notice) } }

    let mut world = logged_world();
    let torch = world.spawn(Torch);
    world.remove::<B>(torch);
    Game::tick(&mut world).unwrap();
    assert_eq!((notes(&mut world).split(' ').count(), world.group::<Torches>().len()), (1, 1));
    world.checksum().unwrap();
    world.import(&world.export(torch).unwrap()).unwrap();
    world.duplicate(torch).unwrap();
    assert_eq!((world.len(), world.query::<&B>().count(), world.group::<Torches>().len()), (6, 0, 3));
    reloaded(&world);
    Game::tick(&mut world).unwrap();
    assert_eq!(notes(&mut world), "4 4");
}

#[test]
fn commands_give_the_handle_at_once_and_the_same_world_on_any_number_of_threads() {
    #[rift::resource]
    struct Stored(Parcel);
    system! {
        Multiply(A, !Parent) {
            parallel = true,
            uses { stored: Stored }
            run { (a) ->
                {
                    let new =
                        if a.0 % 2 == 0 { commands.duplicate(entity.id()) } else { commands.import(stored.0.clone()) };
                    new.child_of(entity.id());
                    entity.relate(Targets, new.id());
                    commands.spawn(Mark);
                }
            }
        }
    }
    let play = || {
        let (home, [_, _, _, _, pouch, ..]) = hero();
        let mut world = used_world();
        world.insert_resource(Stored(home.export(pouch).unwrap()));
        let crowd = world.spawn_batch((0..3000).map(A));
        Multiply::run_once(&mut world).unwrap();
        for (number, entity) in (0..).zip(crowd) {
            let new = world.target::<Targets>(entity).unwrap();
            assert_eq!(
                (world.parent(new), world.get(new)),
                (Some(entity), Some(&A(if number % 2 == 0 { number } else { 4 })))
            );
        }
        reloaded(&world).checksum().unwrap()
    };
    assert_eq!([2, 7].map(|threads| on_threads(threads, play)), [on_threads(1, play); 2]);
}

#[test]
fn an_import_that_fails_ends_the_tick_and_a_copy_of_the_dead_does_nothing() {
    #[rift::resource]
    struct Arrivals(Vec<Parcel>, Entity);
    system! {
        Welcome {
            uses { arrivals: Arrivals }
            run {
                commands.duplicate(arrivals.1).id();
                arrivals.0.iter().for_each(|parcel| _ = commands.import(parcel.clone()).id());
            }
        }
    }
    game_loop! { Game { tick = 1s, main(Welcome) } }
    let ((home, [_, _, hero, ..]), (mut world, [dead])) = (hero(), world_of());
    world.despawn(dead).unwrap();
    world.insert_resource(Arrivals(vec![home.export(hero).unwrap(); 2], dead));
    assert!(matches!(Game::tick(&mut world), Err(Error::NameTaken { .. })));
    assert_eq!(world.len(), 5);
    assert_is_whole(&world, world.by_name("ann").unwrap());
}

#[test]
fn a_system_with_the_whole_world_imports_beside_promised_handles() {
    #[rift::resource]
    struct Waiting(Parcel);
    system! {
        Admit {
            uses { world: mut World }
            run {
                let promised = commands.spawn(B(1)).id();
                let parcel = world.resource::<Waiting>().unwrap().0.clone();
                let hero = world.import(&parcel).unwrap();
                world.relate(hero, Targets, hero).unwrap();
                commands.entity(promised).relate(Targets, hero);
            }
        }
    }
    let ((home, [_, _, hero, ..]), mut world) = (hero(), used_world());
    world.insert_resource(Waiting(home.export(hero).unwrap()));
    Admit::run_once(&mut world).unwrap();
    let hero = world.by_name("ann").unwrap();
    assert_is_whole(&world, hero);
    assert_eq!(world.sources::<Targets>(hero).map(|it| world.get::<B>(it)).collect::<Vec<_>>(), [None, Some(&B(1))]);
}

#[test]
fn a_timer_keeps_its_loop_and_its_place_among_those_due_with_it() {
    system! { Rest(Mark) { run {} } }
    game_loop! { Other { main(Rest) } }
    let (mut world, [a]) = world_of();
    command(&mut world, move |commands| commands.entity(a).after(2).add(B(1)));
    Idle::tick(&mut world).unwrap();
    Other::tick(&mut world).unwrap();
    let copy = world.duplicate(a).unwrap();
    Other::tick(&mut world).unwrap();
    assert!(!world.has::<B>(copy));
    Idle::tick(&mut world).unwrap();
    assert!(world.has::<B>(copy));

    // The spawn is the older timer, so it cannot get the slot that the despawn frees.
    command(&mut world, move |commands| commands.entity(a).after(2).despawn());
    Idle::tick(&mut world).unwrap();
    let parcel = world.export(a).unwrap();
    world.despawn(a).unwrap();
    world.after(1).spawn(A(7));
    let arrived = world.import(&parcel).unwrap();
    Idle::tick(&mut world).unwrap();
    assert!(world.query::<(Entity, &A)>().any(|(entity, a)| a.0 == 7 && entity > copy) && !world.contains(arrived));
}

#[test]
fn outsiders_in_a_hash_map_get_the_same_numbers_every_time() {
    #[rift::component]
    struct Threat(std::collections::HashMap<Entity, usize>);
    let (mut home, foes) = world_of::<20>();
    let mut arrive = || {
        let (hero, mut world) = (home.spawn(Threat(foes.into_iter().zip(0..).collect())), World::new());
        let arrived = world.import(&home.export(hero).unwrap()).unwrap();
        world.get::<Threat>(arrived).unwrap().0.clone().into_iter().collect::<BTreeMap<_, _>>()
    };
    assert!(arrive().into_values().eq(0..20));
    assert_eq!(arrive(), arrive());
}

#[test]
fn an_older_type_is_migrated_with_its_handles_and_a_retired_one_is_dropped() {
    #[rift::component(name = "pet_1")]
    struct Before(Entity);
    #[rift::component(name = "pet_2", version = 2, migrate = from_one)]
    struct After(Vec<Entity>);
    fn from_one(old: OldValue<'_>) -> rift::Result<After> {
        Ok(After(vec![old.read()?]))
    }
    let (mut home, [_, owner]) = world_of();
    home.add(owner, Before(owner)).unwrap();
    let parcel = home.export(owner).unwrap();
    let renamed = |digit| {
        let mut bytes = parcel.as_bytes().to_vec();
        let place = bytes.windows(5).position(|text| text == b"pet_1").unwrap();
        bytes[place + 4] = digit;
        Parcel::from_bytes(&resealed(bytes)).unwrap()
    };
    let mut world = used_world();
    let arrived = world.import(&renamed(b'2')).unwrap();
    assert_eq!(world.get::<After>(arrived).unwrap().0, [arrived]);
    assert_fails(world.import(&renamed(b'3')), &["\"pet_3\"", "import_dropping"]);
    let (arrived, dropped) = world.import_dropping(&renamed(b'3'), &["pet_3"]).unwrap();
    assert_eq!((world.get(arrived), &*dropped[0].name, dropped[0].count), (Some(&A(1)), "pet_3", 1));
}

#[test]
fn damaged_bytes_are_refused_with_the_cause() {
    let (home, [_, _, hero, ..]) = hero();
    let parcel = home.export(hero).unwrap();
    let fault = |bytes: &[u8]| match Parcel::from_bytes(bytes) {
        Err(Error::BadSave(fault)) => fault,
        other => panic!("{other:?}"),
    };
    let bytes = parcel.as_bytes();
    for place in 0..bytes.len() {
        assert_eq!(fault(&bytes[..place]), SaveFault::Truncated);
        fault(&[&bytes[..place], &[bytes[place] ^ 4], &bytes[place + 1..]].concat());
    }
    assert_eq!([fault(&saved(&home)), fault(&[bytes, &[0]].concat())], [SaveFault::NotAParcel, SaveFault::Corrupt]);
    assert!(matches!(fault(&[&bytes[..8], &[2], &bytes[9..]].concat()), SaveFault::NewerFormat { version: 2, .. }));
    assert!(matches!(fault(&[&bytes[..16], &[1], &bytes[17..]].concat()), SaveFault::TooLarge { .. }));
    assert_eq!(serde_json::from_str::<Parcel>(&serde_json::to_string(&parcel).unwrap()).unwrap(), parcel);
    assert!(serde_json::from_str::<Parcel>("[1, 2]").is_err());
}

#[test]
fn a_parcel_with_wrong_contents_is_refused_or_gives_a_sound_world() {
    let (home, [_, _, hero, ..]) = hero();
    let (bytes, mut refused) = (home.export(hero).unwrap().as_bytes().to_vec(), 0);
    let before = saved(&used_world());
    for place in 20..bytes.len() - 8 {
        for byte in [0, 2, 255, bytes[place].wrapping_add(1)] {
            let (mut changed, mut world) = (bytes.clone(), used_world());
            changed[place] = byte;
            let Ok(root) = Parcel::from_bytes(&resealed(changed)).and_then(|parcel| world.import(&parcel)) else {
                assert_eq!(saved(&world), before);
                refused += 1;
                continue;
            };
            world.export(root).unwrap();
            (0..3).for_each(|_| Idle::tick(&mut world).unwrap());
            reloaded(&world).clear();
        }
    }
    assert!(refused > bytes.len());
}

#[test]
fn random_pairs_keep_the_order_of_every_list() {
    for seed in 0..100 {
        let (mut rng, (mut home, all)) = (Rng::new(seed), world_of::<6>());
        all[1..].iter().for_each(|&child| home.set_parent(child, all[0]).unwrap());
        for number in 0..60 {
            let [source, target] = [(); 2].map(|()| *rng.pick(&all).unwrap());
            match rng.range(0..5) {
                0 => home.relate(source, Likes(number), target).unwrap(),
                1 => home.relate(source, AlliedWith(number), target).unwrap(),
                2 => home.relate(source, Targets, target).unwrap(),
                3 => _ = home.unrelate::<Likes>(source, target),
                _ => _ = home.unrelate::<AlliedWith>(source, target),
            }
        }
        let lists = |world: &World, root| {
            let of_one = |it| {
                let likings = world.targets::<Likes>(it).map(|target| world.relation::<Likes>(it, target).unwrap().0);
                let ends =
                    world.targets::<Likes>(it).chain(world.sources::<Likes>(it)).chain(world.sources::<Targets>(it));
                (likings.collect::<Vec<_>>(), numbers(world, ends.chain(world.targets::<AlliedWith>(it))))
            };
            world.descendants(root).chain([root]).map(of_one).collect::<Vec<_>>()
        };
        let mut world = used_world();
        let (arrived, copy) = (world.import(&home.export(all[0]).unwrap()).unwrap(), home.duplicate(all[0]).unwrap());
        assert_eq!([lists(&world, arrived), lists(&home, copy)], [(); 2].map(|()| lists(&home, all[0])), "{seed}");
    }
}
