use rift::Panicked;
use rift::prelude::*;

use crate::support::*;
use crate::types::*;

fn risk(commands: &Commands<'_>, a: &mut A) {
    commands.emit(Dawn(a.0));
    commands.spawn(B(a.0));
    a.0 += 1000;
    if a.0 % 50 == 7 {
        commands.stop();
        commands.fail("never seen");
        panic!("bad {}", a.0);
    }
}

system! {
    Serial(mut A) {
        run { (a) -> risk(commands, a); }
    }
    Parallel(mut A) {
        parallel = true
        run { (a) -> risk(commands, a); }
    }
    Sorted(mut A) {
        order_by { (a) -> a.0 }
        run { (a) -> risk(commands, a); }
    }
    Report {
        uses { panics: events(Panicked), dawns: events(Dawn), log: mut Log }
        run {
            panics.iter().for_each(|panic| log.note(format!("{}:{}:{:?}", panic.system, panic.message, panic.entity)));
            log.note(dawns.len());
        }
    }
}

#[test]
fn a_panic_ends_one_turn_and_drops_its_commands() {
    fn check<L: GameLoop>(threads: usize, name: &str) {
        let mut world = logged_world();
        world.spawn_batch((0..100).map(A));
        on_threads(threads, || L::tick(&mut world)).unwrap();
        assert_eq!(
            notes(&mut world),
            format!("{name}:bad 1007:Some(Entity(7v1)) {name}:bad 1057:Some(Entity(57v1)) 98")
        );
        assert_eq!(values_of_a(&world), Vec::from_iter(1000..1100));
        assert!(world.query::<&B>().map(|b| b.0).eq((0..100).filter(|number| number % 50 != 7)));
        assert!(!world.is_poisoned() && !world.stopped());
        reloaded(&world);
    }
    game_loop! {
        One { survive_panics = true, main(Serial, Report) }
        Two { survive_panics = true, main(Parallel, Report) }
        Three { survive_panics = true, main(Sorted, Report) }
    }
    check::<One>(1, "Serial");
    [1, 2, 7].into_iter().for_each(|threads| check::<Two>(threads, "Parallel"));
    check::<Three>(1, "Sorted");
}

#[test]
fn systems_without_a_signature_and_keys_survive_too() {
    system! {
        Once {
            run {
                commands.spawn(Mark);
                std::panic::panic_any(5);
            }
        }
        Whole {
            uses { world: mut World }
            run {
                world.spawn(B(1));
                panic!("whole");
            }
        }
        Keyed(A) {
            order_by { (a) -> 10 / a.0 }
            run { entity.add(Stunned); }
        }
    }
    game_loop! { Game { survive_panics = true, main(Once, Whole, Keyed, Report), render(Once) } }

    let (mut world, [zero, one]) = world_of();
    Game::tick(&mut world).unwrap();
    let expected =
        "Once:a panic without a text:None Whole:whole:None Keyed:attempt to divide by zero:Some(Entity(0v1)) 0";
    assert_eq!((notes(&mut world), world.len()), (expected.to_owned(), 3));
    assert_eq!([zero, one].map(|entity| world.has::<Stunned>(entity)), [false, true]);
    let before = world.checksum().unwrap();
    Game::render(&mut world).unwrap();
    assert_eq!(world.checksum().unwrap(), before);
}
