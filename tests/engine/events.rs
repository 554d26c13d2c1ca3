use rift::prelude::*;

use crate::support::*;

#[derive(Event, Clone, Debug, PartialEq)]
#[event(transient)]
struct Ping(u64);

group! { WithA(A) }

system! {
    Send { run { commands.emit(Ping(time.tick)); } }
    Hear<const NAME: char> {
        uses { pings: events(Ping), log: mut Log }
        run { pings.iter().for_each(|ping| log.note(format!("{NAME}{}", ping.0))); }
    }
    Roll<const NAME: char> {
        uses { joined: events(Joined<WithA>), left: events(Left<WithA>), log: mut Log }
        run {
            joined.iter().for_each(|event| log.note(format!("{NAME}+{}", event.entity)));
            left.iter().for_each(|event| log.note(format!("{NAME}-{}", event.entity)));
        }
    }
}

#[test]
fn each_system_sees_each_event_once_wherever_it_is_listed() {
    game_loop! { Game { startup(Send) main(Hear<'a'>, Send, Hear<'b'>) } }
    let mut world = logged_world();
    (0..2).for_each(|_| Game::tick(&mut world).unwrap());
    world.emit(Ping(9));
    assert_eq!(world.events::<Ping>(), [Ping(1)]);
    Game::tick(&mut world).unwrap();
    assert_eq!(notes(&mut world), "a0 b0 b0 a0 b1 a1 a9 b9 b2");
    assert_eq!(world.events::<Ping>(), [Ping(2)]);
}

#[test]
fn a_system_that_when_skips_misses_its_events() {
    system! { Sometimes { when { time.tick.is_multiple_of(2) } run(Hear<'a'>) } }
    game_loop! { Game { main(Send, Sometimes) } }
    let mut world = logged_world();
    (0..5).for_each(|_| Game::tick(&mut world).unwrap());
    assert_eq!(notes(&mut world), "a0 a2 a4");
}

#[test]
fn an_event_lives_until_its_own_loop_has_finished_the_next_tick() {
    system! { SendOnce { when { time.tick == 0 } run(Send) } }
    game_loop! { Game { main(SendOnce) } Idle {} First { main(Hear<'a'>) } Second { main(Hear<'b'>) } }
    let mut world = logged_world();
    Game::tick(&mut world).unwrap();
    world.emit(Ping(9));
    [Idle::tick, Idle::tick, First::tick, First::tick, Game::tick, Second::tick]
        .iter()
        .for_each(|tick| tick(&mut world).unwrap());
    assert_eq!(notes(&mut world), "a0");
}

#[test]
fn run_once_passes_events_between_systems_and_lets_them_end() {
    let mut world = logged_world();
    world.emit(Ping(9));
    Send::run_once(&mut world).unwrap();
    assert_eq!(world.events::<Ping>(), [Ping(0)]);
    (0..2).for_each(|_| Hear::<'a'>::run_once(&mut world).unwrap());
    assert_eq!(notes(&mut world), "a9 a0");
    (0..100).for_each(|_| Send::run_once(&mut world).unwrap());
    Hear::<'b'>::run_once(&mut world).unwrap();
    assert_eq!(notes(&mut world).split(' ').count(), 16);
}

#[test]
fn render_loses_and_repeats_no_event_whether_a_frame_has_no_tick_or_several() {
    game_loop! { Game { main(Send) render(Hear<'r'>, Hear<'s'>) } }
    let mut world = logged_world();
    [0, 1, 0, 0, 4, 10, 2].into_iter().for_each(|ticks| Game::frame(&mut world, Game::TICK * ticks).unwrap());
    let heard = notes(&mut world);
    for name in ['r', 's'] {
        assert!(heard.split(' ').filter_map(|note| note.strip_prefix(name)?.parse::<u64>().ok()).eq(0..17));
    }
    (0..25).for_each(|_| Game::tick(&mut world).unwrap());
    Game::render(&mut world).unwrap();
    assert!(notes(&mut world).starts_with("r32 r33 r34 r35 r36 r37 r38 r39 r40 r41 s32"));
}

#[test]
fn render_sees_each_event_once_when_two_loops_take_turns() {
    system! { SendLate { run { commands.emit(Ping(100 + time.tick)); } } }
    game_loop! { Game { main(Send) render(Hear<'g'>) } Menu { main(SendLate) render(Hear<'m'>) } }
    let mut world = logged_world();
    let calls = [
        Menu::start,
        Game::tick,
        Game::render,
        Menu::tick,
        Menu::tick,
        Menu::tick,
        Game::tick,
        Game::render,
        Menu::render,
    ];
    calls.iter().for_each(|call| call(&mut world).unwrap());
    let mut heard: Vec<String> = notes(&mut world).split(' ').map(String::from).collect();
    heard.sort();
    assert_eq!(heard.join(" "), "g0 g1 g100 g101 g102 m0 m1 m100 m101 m102");
}

#[test]
fn events_keep_their_place_among_deferred_emits() {
    system! {
        Mixed {
            run {
                commands.emit(Ping(1));
                commands.defer(|world| world.emit(Ping(2)));
                commands.emit(Ping(3));
                commands.emit(Ping(4));
            }
        }
    }
    let mut world = World::new();
    Mixed::run_once(&mut world).unwrap();
    assert_eq!(world.events::<Ping>(), [1, 2, 3, 4].map(Ping));
}

#[test]
fn built_in_events_are_seen_from_the_start_of_the_readers_own_loop() {
    system! {
        Lives<const NAME: char> {
            uses { spawned: events(Spawned), despawned: events(Despawned), removed: events(Removed<A>), log: mut Log }
            run { log.note(format!("{NAME}:{}/{}/{}", spawned.len(), despawned.len(), removed.len())); }
        }
        Populate { run { commands.spawn(B(0)); } }
    }
    game_loop! { Early { main(Lives<'e'>) } Late { startup(Populate) main(Lives<'l'>) } }
    let mut world = logged_world();
    let unrecorded = world.spawn(A(0));
    Early::start(&mut world).unwrap();
    let batch = world.spawn_batch((0..20).map(A));
    world.add(batch[0], A(1)).unwrap();
    world.remove::<A>(batch[1]);
    world.despawn(unrecorded).unwrap();
    Late::start(&mut world).unwrap();
    Late::render(&mut world).unwrap();
    Late::tick(&mut world).unwrap();
    assert_eq!(notes(&mut world), "l:1/0/0");
    world.despawn(batch[2]).unwrap();
    Early::tick(&mut world).unwrap();
    assert_eq!(notes(&mut world), "e:0/1/1");
}

#[test]
fn joins_and_leaves_stay_balanced_when_one_reader_despawns_the_entity() {
    system! {
        Cull {
            uses { joined: events(Joined<WithA>) }
            run { joined.iter().for_each(|event| commands.entity(event.entity).despawn()); }
        }
    }
    game_loop! { Game { main(Cull, Roll<'a'>) } }
    let mut world = logged_world();
    for _ in 0..2 {
        world.spawn(A(0));
        Game::tick(&mut world).unwrap();
    }
    assert_eq!(notes(&mut world), "a+0v1 a-0v1 a+0v2 a-0v2");
    assert_eq!(world.events::<Left<WithA>>().len(), 1);
}

#[test]
fn a_late_first_run_is_told_every_member() {
    system! { Later { when { time.tick >= 3 } run(Roll<'l'>) } }
    game_loop! { Game { main(Later) render(Roll<'r'>) } }
    let mut world = logged_world();
    let entities = world.spawn_batch([A(0), A(0)]);
    Game::tick(&mut world).unwrap();
    world.despawn(entities[0]).unwrap();
    (0..15).for_each(|_| Game::tick(&mut world).unwrap());
    Game::render(&mut world).unwrap();
    assert_eq!(notes(&mut world), "l+1v1 r+1v1");
}

#[test]
fn reading_a_group_or_rendering_does_not_change_what_a_tick_hears() {
    game_loop! { Game { main(Roll<'t'>) render(Roll<'r'>) } }
    let mut world = logged_world();
    Game::tick(&mut world).unwrap();
    let passing = world.spawn(A(0));
    assert_eq!(world.group::<WithA>().len(), 1);
    Game::render(&mut world).unwrap();
    world.despawn(passing).unwrap();
    Game::frame(&mut world, Game::TICK).unwrap();
    assert_eq!(notes(&mut world), "r+0v1 r-0v1");
}

#[test]
fn a_system_that_missed_a_join_does_not_hear_the_leave() {
    system! { Later { when { time.tick >= 1 } run(Roll<'l'>) } }
    game_loop! { Game { main(Later) } }
    let mut world = logged_world();
    let entities = world.spawn_batch([A(0), A(0)]);
    Game::tick(&mut world).unwrap();
    world.despawn(entities[0]).unwrap();
    Game::tick(&mut world).unwrap();
    assert_eq!(notes(&mut world), "l+1v1");
}

#[test]
fn what_render_reads_does_not_show_in_world_events() {
    system! { Grow { run { commands.spawn(A(0)); } } }
    game_loop! { Game { main(Grow) render(Roll<'r'>) } }
    let mut world = logged_world();
    Game::frame(&mut world, Game::TICK).unwrap();
    assert_eq!((notes(&mut world).as_str(), world.events::<Joined<WithA>>().len()), ("r+0v1", 0));
}
