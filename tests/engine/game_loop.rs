use std::time::Duration;

use rift::prelude::*;

use crate::support::*;

system! {
    Note<const NAME: char> { uses { log: mut Log } run { log.note(format!("{NAME}{}", time.tick)); } }
    StopAt<const TICK: u64> { when { time.tick == TICK } run { commands.stop(); } }
}

const fn millis(count: u64) -> Duration {
    Duration::from_millis(count)
}

#[test]
fn phases_run_in_their_order_however_they_are_written() {
    game_loop! {
        Game { render(Note<'r'>) post(Note<'o'>) main(Note<'m'>, Note<'n'>) pre(Note<'p'>) startup(Note<'s'>) }
    }
    let mut world = logged_world();
    Game::render(&mut world).unwrap();
    Game::start(&mut world).unwrap();
    Game::tick(&mut world).unwrap();
    Game::frame(&mut world, Game::TICK).unwrap();
    assert_eq!(notes(&mut world), "s0 r0 p0 m0 n0 o0 p1 m1 n1 o1 r2");
}

#[test]
fn a_tick_is_a_length_a_rate_or_a_constant() {
    const SLOW: Duration = Duration::from_secs(3);
    game_loop! {
        Usual {}
        Length { tick = 600ms }
        Rate { tick = 2.5hz }
        Constant { tick = SLOW main() }
        Call { tick = millis(5) }
    }
    let ticks = [Usual::TICK, Length::TICK, Rate::TICK, Constant::TICK, Call::TICK];
    assert_eq!(ticks, [Duration::from_secs(1) / 60, millis(600), millis(400), SLOW, millis(5)]);
}

#[test]
fn a_frame_runs_the_due_ticks_and_drops_those_past_ten() {
    system! {
        Show { uses { log: mut Log } run { log.note(format!("{}+{}@{}", time.tick, time.alpha, time.elapsed)); } }
    }
    game_loop! { Game { tick = 250ms render(Show) } }
    let mut world = logged_world();
    [125, 125, 625, 10_000, 0].into_iter().for_each(|length| Game::frame(&mut world, millis(length)).unwrap());
    assert_eq!(notes(&mut world), "0+0.5@0 1+0@0.25 3+0.5@0.75 13+0.5@3.25 13+0.5@3.25");
    assert_eq!(world.time().delta, 0.25);
}

#[test]
fn each_loop_has_its_own_clock_and_startup() {
    game_loop! {
        Menu { tick = 1s startup(Note<'S'>) main(Note<'M'>) }
        Game { startup(Note<'s'>) main(Note<'g'>) }
    }
    let mut world = logged_world();
    [Game::tick, Game::tick, Menu::tick, Game::tick, Menu::tick].iter().for_each(|tick| tick(&mut world).unwrap());
    assert_eq!(notes(&mut world), "s0 g0 g1 S0 M0 g2 M1");
    assert_eq!((world.time().tick, world.time().elapsed), (2, 2.0));
}

#[test]
fn two_loops_of_one_name_are_an_error() {
    game_loop! { Game {} }
    let mut world = World::new();
    Game::tick(&mut world).unwrap();
    {
        game_loop! { Game {} }
        assert_fails(Game::tick(&mut world), &["two loops", "`Game`"]);
    }
    Game::tick(&mut world).unwrap();
}

#[test]
fn a_stop_ends_the_game_on_its_tick_and_the_next_loop_can_run() {
    game_loop! {
        Menu { tick = 1ms main(StopAt<3>) }
        Game { tick = 1ms main(StopAt<14>) render(Note<'r'>) }
    }
    let mut world = logged_world();
    Menu::frame(&mut world, millis(9)).unwrap();
    assert_eq!((world.stopped(), world.time().tick), (true, 4));
    Game::run(&mut world).unwrap();
    assert_eq!((world.stopped(), world.time().tick), (true, 15));
    assert!(notes(&mut world).ends_with("r15"));
}

#[test]
fn a_failed_startup_goes_on_from_the_system_that_could_not_run() {
    #[derive(Resource)]
    struct Map;
    system! { NeedsMap { uses { _map: Map } run {} } Setup { run(Note<'b'>, NeedsMap, Note<'c'>) } }
    game_loop! { Game { startup(Note<'a'>, Setup) main(Note<'m'>) } }
    let mut world = logged_world();
    (0..2).for_each(|_| assert_fails(Game::tick(&mut world), &["`Map`"]));
    world.insert_resource(Map);
    Game::tick(&mut world).unwrap();
    assert_eq!(notes(&mut world), "a0 b0 c0 m0");
}

#[test]
fn render_may_stop_and_fail_but_its_other_commands_are_dropped() {
    system! {
        Meddle(A) {
            run {
                entity.despawn();
                commands.stop();
            }
        }
        Complain { run { commands.fail("no display"); } }
    }
    game_loop! { Meddling { render(Meddle) } Complaining { render(Complain) } }
    let mut world = World::new();
    world.spawn(A(1));
    Meddling::start(&mut world).unwrap();
    let before = world.checksum().unwrap();
    assert_fails(Meddling::render(&mut world), &["`Meddle`", "render"]);
    assert_eq!((world.len(), world.stopped(), world.checksum().unwrap()), (1, true, before));
    assert_fails(Complaining::render(&mut world), &["no display"]);
}

#[test]
fn ticking_saving_and_restoring_inside_a_tick_are_errors() {
    fn try_everything(world: &mut World) {
        let results = [
            Game::tick(world),
            Note::<'x'>::run_once(world),
            world.save(Vec::new()),
            world.load(&b""[..]),
            world.snapshot().map(drop),
            world.restore(&Snapshot::default()),
        ];
        results.into_iter().for_each(|result| assert_fails(result, &["inside a tick"]));
        world.spawn(Mark);
    }
    system! {
        Nested {
            uses { world: mut World }
            run {
                try_everything(world);
                commands.defer(try_everything);
            }
        }
    }
    game_loop! { Game { main(Nested) } }
    let mut world = logged_world();
    Game::tick(&mut world).unwrap();
    assert_eq!((world.len(), world.snapshot().is_ok()), (2, true));
}

#[test]
fn a_system_may_put_another_world_in_place_of_its_own() {
    #[derive(Resource)]
    struct Former(World);
    fn start_anew(world: &mut World) {
        let mut new = World::new();
        new.spawn((B(0), A(100)));
        let old = std::mem::replace(world, new);
        world.insert_resource(Former(old));
    }
    system! {
        Directly {
            uses { world: mut World }
            when { time.tick == 1 }
            run {
                start_anew(world);
                commands.spawn(A(200));
            }
        }
        Deferred(B) { when { time.tick == 2 } run { commands.defer(start_anew); } }
        Grow(changed mut A) { run { (a) -> a.0 += 1; } }
    }
    game_loop! { Game { main(Directly, Deferred, Grow) } }
    let mut world = World::new();
    world.spawn(A(0));
    (0..2).for_each(|_| Game::tick(&mut world).unwrap());
    assert_eq!(values_of_a(&world), [101, 201]);

    let Former(mut former) = world.remove_resource().unwrap();
    assert_eq!(values_of_a(&former), [1]);
    assert!(former.snapshot().is_ok());
    former.spawn(B(0));
    game_loop! { Other { main(Deferred, Grow) } }
    (0..3).for_each(|_| Other::tick(&mut former).unwrap());
    assert_eq!(values_of_a(&former), [101]);
}

#[test]
fn describe_shows_phases_accesses_and_how_each_system_runs() {
    #[derive(Event)]
    struct Hit;
    group! { Marked(Mark) }
    system! {
        Fast(mut A, changed B?, !Mark) { parallel = true uses { before: view(old A), hits: events(Hit) } run {} }
        Tally(A) in Marked { name = "tally" uses { log: mut Log } run {} cleanup {} }
        Rare { when { time.tick == 9 } run(Tally) }
    }
    game_loop! { Game { tick = 600ms pre(Fast) post(Rare) } }
    let expected = "\
Game: a tick every 600ms
pre
  Fast(mut A, changed B?, !Mark): parallel, in any order
      views  (old A)
      reads  B, events(Hit)
      writes A
post
  Rare: runs the systems below, only if `when` holds
    tally(A) in Marked: serial, in entity order, then cleanup
        reads  A
        writes resource Log";
    assert_eq!(Game::describe().to_string(), expected);
}

#[test]
fn a_startup_system_that_has_finished_never_runs_again() {
    system! {
        Complain {
            run {
                commands.spawn(A(1));
                commands.fail("no music");
            }
        }
        Fragile {
            uses { marks: view(Mark) }
            run {
                commands.spawn(A(2));
                assert!(!marks.is_empty(), "no mark");
            }
        }
    }
    game_loop! { Game { startup(Note<'a'>, Complain, Note<'b'>, Fragile) } }
    let mut world = logged_world();
    assert_fails(Game::start(&mut world), &["no music"]);
    assert_eq!(panic_of(|| Game::start(&mut world)), "no mark");
    world.clear_poison();
    world.spawn(Mark);
    Game::tick(&mut world).unwrap();
    assert_eq!((notes(&mut world).as_str(), values_of_a(&world)), ("a0 b0", vec![1, 2]));
}
