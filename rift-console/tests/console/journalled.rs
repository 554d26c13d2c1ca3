use std::path::Path;

use rift::journal::{Journal, Options as JournalOptions};

use crate::*;

fn recovered(path: &Path) -> (Journal, World) {
    let options = JournalOptions::new().save_every(u64::MAX);
    let (mut journal, mut world) = (Journal::open_with(path, options).unwrap(), populated());
    journal.recover::<Game>(&mut world).unwrap();
    (journal, world)
}

fn wolf_health(world: &World) -> i32 {
    world.get::<Health>(world.by_id(2.into()).unwrap()).unwrap().current
}

fn pause() {
    thread::sleep(Duration::from_millis(1));
}

#[test]
fn a_set_is_answered_only_after_a_tick_and_then_survives_a_recovery() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.db");
    type Check = fn(&World) -> bool;
    let sets: [(&str, Check); 2] = [
        ("set #2 health.current = 4", |world| wolf_health(world) == 4),
        ("set resource weather.wind = 0.5", |world| world.resource() == Some(&Weather { wind: 0.5 })),
    ];
    for (command, is_made) in sets {
        let (mut journal, world) = recovered(&path);
        let Host { mut world, mut console, mut session } = Host::of(world);
        journal.tick::<Game>(&mut world).unwrap();

        let asking = thread::spawn(move || session.ask(command));
        while !is_made(&world) {
            console.serve::<Game>(&mut world);
            pause();
        }
        for _ in 0..30 {
            console.serve::<Game>(&mut world);
            pause();
        }
        assert!(!asking.is_finished());

        journal.tick::<Game>(&mut world).unwrap();
        console.serve::<Game>(&mut world);
        asking.join().unwrap().unwrap();
        // As a crash would leave it: no `close`, and no tick after the answer.
        drop(journal);
        assert!(is_made(&recovered(&path).1));
    }
}

#[test]
fn reads_and_refused_sets_do_not_make_the_journal_save() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.db");
    let (mut journal, world) = recovered(&path);
    let Host { mut world, mut console, mut session } = Host::of(world);
    let reads = ["entities where health.current < 5 order by health.max", "entities where likes <- any", "components"];
    let shows = ["entities where helth", "show #1", "show 'Ann Lee' bag", "show nobody", "show resource weather"];
    let others = ["resources", "status", "profile start", "profile", "profile stop", "schedule", "help"];
    let refused = ["set #1 health.current = 101", "set #1 health.x = 1", "set resource weather.wind = 'x'"];

    journal.tick::<Game>(&mut world).unwrap();
    for command in [&reads[..], &shows, &others, &refused].concat() {
        _ = ask_while(&mut session, command, || console.serve::<Game>(&mut world));
        journal.tick::<Game>(&mut world).unwrap();
    }
    drop(journal);
    // Any save on the way would have spared the recovery the ticks before it.
    let recovery = Journal::open(&path).unwrap().recover::<Game>(&mut World::new()).unwrap();
    assert_eq!(recovery.replayed, world.time().tick);
}

#[test]
fn a_set_that_a_restore_has_undone_is_not_confirmed() {
    let Host { mut world, mut console, mut session } = Host::of(populated());
    let before = world.snapshot().unwrap();
    let outcome = ask_while(&mut session, "set #2 health.current = 4", || {
        console.serve::<Game>(&mut world);
        if wolf_health(&world) == 4 {
            world.restore(&before).unwrap();
        }
        Game::tick(&mut world).unwrap();
    });
    assert!(matches!(outcome, Err(ConsoleError::Unconfirmed { .. })), "{outcome:?}");
}

#[test]
fn a_set_that_no_tick_follows_is_not_confirmed() {
    let Host { mut world, console, mut session } = Host::of(populated());
    let mut console = Some(console);
    let outcome = ask_while(&mut session, "set #2 health.current = 4", || {
        console.iter_mut().for_each(|console| console.serve::<Game>(&mut world));
        console.take_if(|_| wolf_health(&world) == 4);
    });
    assert!(matches!(outcome, Err(ConsoleError::Unconfirmed { .. })), "{outcome:?}");
}

#[test]
fn a_command_that_has_timed_out_never_runs() {
    let patience = Duration::from_secs(60);
    let mut console = Console::open(options().__timeouts(patience, Duration::from_millis(200))).unwrap();
    let outcome = Session::connect(console.address(), &token()).unwrap().ask("set #2 health.current = 4");
    assert!(matches!(outcome, Err(ConsoleError::Refused { .. })), "{outcome:?}");
    let mut world = populated();
    console.serve::<Game>(&mut world);
    assert_eq!(wolf_health(&world), 3);
}
