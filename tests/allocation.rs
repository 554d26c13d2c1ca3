//! A steady tick of serial systems allocates nothing, so a server's memory stays flat.

#![allow(unsafe_code, reason = "an allocator is an unsafe trait")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use rift::prelude::*;

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes to `System` unchanged. The default `realloc` goes through `alloc`.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promise is the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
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
