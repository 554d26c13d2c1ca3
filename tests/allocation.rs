//! A steady tick of serial systems allocates nothing, so a server's memory stays flat, and what a crowd took comes back.

#![allow(unsafe_code, reason = "an allocator is an unsafe trait")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use rift::prelude::*;

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });
thread_local!(static BYTES_HELD: Cell<isize> = const { Cell::new(0) });

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes to `System` unchanged. The default `realloc` goes through `alloc`.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        BYTES_HELD.set(BYTES_HELD.get() + layout.size().cast_signed());
        // SAFETY: the caller's promise is the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        BYTES_HELD.set(BYTES_HELD.get() - layout.size().cast_signed());
        // SAFETY: the caller's promise is the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[derive(Component, Clone, PartialEq)]
struct Age(u64);

#[derive(Component)]
struct Left(u32);

#[derive(Component)]
struct Right(u32);

#[derive(Component)]
struct Ripe(u64);

#[derive(Event)]
struct Died;

#[derive(Resource, Default)]
struct Tally(usize);

const LIFE: u64 = 50;

group! {
    Elders(Age) { where { (age) -> age.0 > LIFE / 2 } }
}

system! {
    Grow(mut Age) {
        uses { before: view(old Age) }
        run { (age) ->
            age.0 = before.get(entity.id()).unwrap().0 + 1;
            match age.0 {
                10 => entity.add(Ripe(rng.range(0..9))),
                12 => entity.remove::<Ripe>(),
                LIFE => {
                    entity.despawn();
                    commands.emit(Died);
                }
                _ => {}
            }
        }
    }

    Replace {
        uses { deaths: events(Died) }
        run { deaths.iter().for_each(|_| _ = commands.spawn(Age(0))); }
    }

    Mix(mut Left, Right) {
        run { (left, right) -> left.0 ^= right.0; }
    }

    Rank(Ripe) {
        order_by { (ripe) -> ripe.0 }
        run { entity.update(|ripe: &mut Ripe| ripe.0 += 1); }
    }

    Count(changed Age) in Elders {
        uses { tally: mut Tally }
        run { tally.0 += 1; }
    }

    Listen {
        uses { spawned: events(Spawned), joined: events(Joined<Elders>), world_size: view(Entity) }
        run {
            let heard = spawned.len() + joined.len() + world_size.len();
            commands
                .defer(move |world| world.resource_mut::<Tally>().unwrap().0 += heard + world.query::<&Ripe>().count());
        }
    }

    Draw {
        uses { deaths: events(Died) }
        run { std::hint::black_box(deaths); }
    }
}

game_loop! {
    Game { main(Grow, Replace, Mix, Rank, Count, Listen) render(Draw) }
}

#[test]
fn a_steady_tick_allocates_nothing() {
    let mut world = World::new();
    world.insert_resource(Tally::default());
    for n in 0..500 {
        world.spawn(Age(n % LIFE));
        world.spawn((Left(1), Right(2)));
    }
    let mut run = |frames| (0..frames).for_each(|_| Game::frame(&mut world, Game::TICK * 3).unwrap());
    run(200);
    let before = ALLOCATIONS.get();
    run(300);
    assert_eq!(ALLOCATIONS.get() - before, 0);
    assert_eq!((world.len(), rift::__private::pack_count(&world)), (1_000, 1));
}

#[rift::component]
struct Place([i32; 2]);

#[rift::component]
struct Cargo([u64; 8]);

#[rift::relation(one)]
struct Follows;

group! {
    Around(Place) { key: i32 { (place) -> place.0[0] } position: [i32; 2] { (place) -> place.0 } }
}

system! {
    Notice(changed Place) {
        uses { near: view(Entity) in Around, left: events(rift::Left<Around>) }
        run { (place) -> assert!(near.nearest(place.0, 0).next().is_some(), "{} have left", left.len()); }
    }

    Expire(added Cargo) {
        run { entity.after(1_000_000).despawn(); }
    }

    Cull(Place) {
        run { (place) ->
            if place.0 != [0, 0] {
                entity.despawn();
            }
        }
    }

    Unload(Cargo) {
        run { entity.remove::<Cargo>(); }
    }
}

game_loop! {
    Server { main(Notice, Expire) }
}

const CROWD: i32 = 100_000;

/// What a slot keeps for good is 5 bytes and 8 for the checksum, in lists that grow by doubling, and a bit in each of some sets.
const MOST_BYTES_A_SLOT: isize = 2 * (5 + 8);

fn crowded_world() -> World {
    let mut world = World::new();
    let crowd = world.spawn_batch((0..CROWD).map(|n| (Place([n % 300, n / 300]), Cargo([0; 8]))));
    crowd.windows(2).for_each(|pair| world.relate(pair[1], Follows, pair[0]).unwrap());
    play(&mut world, 3);
    world.checksum().unwrap();
    world
}

fn play(world: &mut World, ticks: u32) {
    (0..ticks).for_each(|_| Server::tick(world).unwrap());
}

fn bytes_a_slot(since: isize) -> isize {
    (BYTES_HELD.get() - since) / CROWD as isize
}

#[test]
fn the_memory_of_a_crowd_comes_back_and_a_snapshot_leaves_it_out() {
    let start = BYTES_HELD.get();
    let mut world = crowded_world();
    assert!(bytes_a_slot(start) > 200);
    Cull::run_once(&mut world).unwrap();
    play(&mut world, 600);
    world.checksum().unwrap();
    assert_eq!(world.len(), 1);
    assert!(bytes_a_slot(start) <= MOST_BYTES_A_SLOT, "{} bytes", bytes_a_slot(start));

    let start = BYTES_HELD.get();
    let _snapshot = world.snapshot().unwrap();
    assert!(bytes_a_slot(start) <= 6, "{} bytes", bytes_a_slot(start));
}

#[test]
fn the_memory_of_a_removed_component_comes_back() {
    let mut world = crowded_world();
    play(&mut world, 600);
    let start = BYTES_HELD.get();
    Unload::run_once(&mut world).unwrap();
    play(&mut world, 600);
    assert!(-bytes_a_slot(start) >= size_of::<Cargo>().cast_signed(), "{} bytes", bytes_a_slot(start));
}

#[test]
fn the_memory_of_a_crowd_comes_back_without_a_tick() {
    let (start, mut world) = (BYTES_HELD.get(), World::new());
    let crowd = world.spawn_batch((0..CROWD).map(|_| Cargo([0; 8])));
    crowd.into_iter().skip(1).for_each(|entity| world.despawn(entity).unwrap());
    assert!(bytes_a_slot(start) <= 6, "{} bytes", bytes_a_slot(start));
}
