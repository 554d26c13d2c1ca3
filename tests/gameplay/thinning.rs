//! A world that gives back the memory of a crowd keeps all that is left in it.

use rift::prelude::*;

#[rift::component]
struct Number(i32);

#[rift::component]
struct Rare;

#[rift::relation(one)]
struct Follows;

#[rift::resource(default)]
#[derive(Default)]
struct Changes(usize);

group! {
    Numbered(Number) { key: i32 { (number) -> number.0 } position: [i32; 2] { (number) -> [number.0, 0] } }
}

system! {
    Fade(added Rare) {
        run { entity.after(20).remove::<Rare>(); }
    }

    Notice(changed Number) {
        uses { changes: mut Changes }
        run { changes.0 += 1; }
    }
}

game_loop! {
    Game { main(Fade, Notice) }
}

const CROWD: i32 = 20_000;

fn play(world: &mut World, ticks: u32) {
    (0..ticks).for_each(|_| Game::tick(world).unwrap());
}

#[test]
fn the_survivors_keep_all_that_they_had_wherever_they_lie() {
    for numbers in [[0, 1], [7, CROWD - 1], [CROWD - 2, CROWD - 1]] {
        let mut world = World::new();
        let crowd = world.spawn_batch((0..CROWD).map(|number| (Number(number), Rare)));
        let [leader, follower] = numbers.map(|number| crowd[number as usize]);
        world.relate(follower, Follows, leader).unwrap();
        world.set_name(follower, "follower").unwrap();
        play(&mut world, 3);
        let (id, crowded, before) =
            (world.id_of(follower).unwrap(), world.snapshot().unwrap(), world.checksum().unwrap());
        assert_eq!(world.group::<Numbered>().len(), crowd.len());

        let gone = || crowd.iter().copied().filter(|entity| ![leader, follower].contains(entity));
        gone().for_each(|entity| world.despawn(entity).unwrap());
        play(&mut world, 10);
        assert_eq!((world.by_id(id), world.by_name("follower")), (Some(follower), Some(follower)));
        assert_eq!((world.target::<Follows>(follower), world.ticks_left::<Rare>(leader)), (Some(leader), Some(8)));
        assert!(world.group::<Numbered>().within([0, 0], CROWD).eq([leader, follower]));
        assert!(world.group::<Numbered>().at(&numbers[1]).eq([follower]));
        assert_eq!(world.resource::<Changes>().unwrap().0, crowd.len());

        let (mut save, mut loaded, mut restored) = (Vec::new(), World::new(), World::new());
        world.save(&mut save).unwrap();
        loaded.load(&save[..]).unwrap();
        restored.restore(&world.snapshot().unwrap()).unwrap();
        let checksums = [&mut world, &mut loaded, &mut restored].map(|world| {
            world.spawn_batch((0..CROWD).map(Number));
            play(world, 10);
            assert!(gone().all(|entity| !world.contains(entity)) && !world.has::<Rare>(leader));
            assert_eq!(world.get::<Number>(follower).unwrap().0, numbers[1]);
            world.checksum().unwrap()
        });
        assert_eq!(checksums, [checksums[0]; 3]);

        world.query::<Entity>().collect::<Vec<_>>().into_iter().for_each(|entity| world.despawn(entity).unwrap());
        world.restore(&crowded).unwrap();
        assert_eq!((world.checksum().unwrap(), world.group::<Numbered>().len()), (before, crowd.len()));
    }
}

#[test]
fn a_pack_holds_when_its_pools_are_copied_into_far_larger_ones() {
    #[rift::component]
    #[derive(Copy)]
    struct Spot(i64);
    #[rift::component]
    #[derive(Copy)]
    struct Pace(i64);
    system! { Move(mut Spot, Pace) { run { (spot, pace) -> spot.0 += pace.0; } } }
    game_loop! { Moving { main(Move) } }
    let play = |world: &mut World| (0..20).for_each(|_| Moving::tick(world).unwrap());
    let crowd = || (0..200_000).map(|_| (Spot(0), Pace(1)));

    let (mut world, mut rng) = (World::new(), Rng::new(5));
    for (entity, pace) in world.spawn_batch((0..4_000).map(Spot)).into_iter().zip(1..) {
        if rng.chance(0.5) {
            world.add(entity, Pace(pace)).unwrap();
        }
    }
    play(&mut world);
    assert_eq!(rift::__private::pack_count(&world), 1);
    let small = world.snapshot().unwrap();
    play(&mut world);
    let expected = world.checksum().unwrap();

    world.spawn_batch(crowd());
    let mut reused = world.snapshot().unwrap();
    world.restore(&small).unwrap();
    world.snapshot_into(&mut reused).unwrap();
    play(&mut world);
    assert_eq!(world.checksum().unwrap(), expected, "after a restore into a large world");
    world.restore(&reused).unwrap();
    play(&mut world);
    assert_eq!(world.checksum().unwrap(), expected, "after a snapshot into a large one");
}
