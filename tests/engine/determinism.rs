use rift::prelude::*;

use crate::support::*;

#[derive(Event, Clone, Debug, PartialEq)]
#[event(transient)]
struct Rolled(i32);

macro_rules! lottery {
    ($name:ident, $parallel:literal) => {
        system! {
            $name(mut A, B) {
                name = "lottery"
                parallel = $parallel
                run { (a, b) ->
                    a.0 = rng.range(0..1_000_000) + b.0;
                    match a.0 % 500 {
                        0 => entity.despawn(),
                        1 => _ = commands.spawn((A(a.0), B(1))),
                        2..9 => commands.emit(Rolled(a.0)),
                        _ => {}
                    }
                }
                cleanup { if rng.chance(0.001) { commands.spawn(A(-1)); commands.emit(Rolled(-1)); } }
            }
        }
    };
}
lottery!(Serial, false);
lottery!(Parallel, true);

system! {
    /// Being listed, it stops `Serial` and `Parallel` from getting a pack.
    Rival(A, B) { uses { _log: mut Log, _others: view(A) } run {} }
}

game_loop! {
    Packed { main(Serial) }
    PackedParallel { main(Parallel) }
    Masked { main(Serial, Rival) }
    MaskedParallel { main(Rival, Parallel) }
}

type Outcome = (Vec<(Entity, EntityId, i32)>, Vec<Rolled>);

fn play<L: GameLoop>(seed: u64, threads: usize) -> (Outcome, usize) {
    let mut world = World::with_seed(seed);
    world.insert_resource(Log::default());
    let mut entities = world.spawn_batch((0..4_000).map(A));
    Rng::new(1).shuffle(&mut entities);
    entities[..2_000].iter().for_each(|&entity| world.add(entity, B(0)).unwrap());
    let mut events = Vec::new();
    for _ in 0..12 {
        on_threads(threads, || L::tick(&mut world)).unwrap();
        events.extend_from_slice(world.events::<Rolled>());
    }
    let state = world.query::<(Entity, EntityId, &A)>().map(|(entity, id, a)| (entity, id, a.0)).collect();
    ((state, events), rift::__private::pack_count(&world))
}

#[test]
fn the_outcome_depends_on_neither_threads_nor_layout() {
    let (expected, packs) = play::<Masked>(7, 1);
    assert!(packs == 0 && expected.1.len() > 200);
    assert!(play::<Packed>(7, 1) == (expected.clone(), 1));
    for threads in [1, 2, 5] {
        assert!(play::<PackedParallel>(7, threads) == (expected.clone(), 1));
        assert!(play::<MaskedParallel>(7, threads) == (expected.clone(), 0));
    }
    assert!(play::<Packed>(8, 1).0 != expected);
}

system! {
    Draw(A) {
        uses { log: mut Log }
        run { log.note(rng.range(0..10_000)); }
        cleanup { log.note(rng.range(0..10_000)); }
    }
    Unrelated(A) { run { rng.chance(0.5); } }
}

#[test]
fn each_part_of_its_key_gives_rng_another_stream_that_is_fixed_for_good() {
    game_loop! { Twice { main(Draw, Draw) } Crowded { pre(Unrelated, Draw) post(Unrelated, Draw) render(Draw) } }
    let draws = |tick: fn(&mut World) -> rift::Result<()>| {
        let mut world = logged_world();
        world.spawn_batch([A(0), A(0)]);
        (0..2).for_each(|_| tick(&mut world).unwrap());
        notes(&mut world)
    };
    assert_eq!(draws(Twice::tick), "256 2192 9434 1039 4967 7386 9998 7241 2840 3227 656 9109 1632 8519 3635 3101");
    assert_eq!(draws(Twice::tick).split(' ').collect::<std::collections::HashSet<_>>().len(), 16);
    assert_eq!(draws(Crowded::tick), draws(Twice::tick));
}

#[test]
fn rng_works_with_the_rand_crate() {
    use rand::seq::IndexedRandom;
    system! { Choose { uses { log: mut Log } run { log.note([7].choose(rng).unwrap()); } } }
    let mut world = logged_world();
    Choose::run_once(&mut world).unwrap();
    assert_eq!(notes(&mut world), "7");
}
