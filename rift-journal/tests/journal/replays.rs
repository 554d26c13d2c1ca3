//! Recovering, replaying and closing.

use crate::*;

fn reaches(world: &World, tick: u64) -> bool {
    world.time().tick == tick && Undisturbed::new(emit_inputs).agrees_with(world)
}

#[test]
fn a_recovery_replays_the_ticks_after_the_newest_save_and_plays_on() {
    let place = Place::new();
    drop(played(&place, Options::new().save_every(10), 27));
    let (mut journal, mut world, recovered) = recover(&place.path, Options::new()).unwrap();
    assert!(reaches(&world, 27) && !recovered.is_new && recovered.replayed == 7, "{recovered:?}");
    play(&mut journal, &mut world, 5);
    assert_eq!(assert_recovers_as(&place.copy(), &world).replayed, 12);
    assert!(reaches(&world, 32));
}

#[test]
fn a_new_file_changes_nothing() {
    let (place, mut world) = (Place::new(), World::new());
    let kept = world.spawn(Purse(5));
    for _ in 0..2 {
        assert!(Journal::open(&place.path).unwrap().recover::<Town>(&mut world).unwrap().is_new);
        assert!(world.len() == 1 && world.has::<Purse>(kept));
    }
}

#[test]
fn closing_leaves_one_file_that_replays_nothing_and_keeps_waiting_events() {
    let place = Place::new();
    let (journal, mut world) = played(&place, Options::new(), 12);
    emit_inputs(&mut world);
    let to = world.spawn(Purse(0));
    world.emit(Gift { to, coins: 9 });
    journal.close(&world).unwrap();
    assert_eq!(fs::read_dir(place.folder.path()).unwrap().count(), 1);

    let (mut journal, mut upgraded) = (Journal::open(&place.path).unwrap(), World::new());
    assert_eq!(journal.recover::<edited::Town>(&mut upgraded).unwrap().replayed, 0);
    journal.tick::<edited::Town>(&mut upgraded).unwrap();
    assert_eq!(upgraded.get::<Purse>(to).unwrap().0, 4);
    drop(journal);
    world = World::new();
    Journal::open(&place.path).unwrap().recover::<edited::Town>(&mut world).unwrap();
    assert_eq!(world.checksum().unwrap(), upgraded.checksum().unwrap());
}

#[test]
fn changed_code_is_an_error_that_names_the_tick_and_offers_the_last_save() {
    let place = Place::new();
    drop(played(&place, Options::new().save_every(6), 11));
    let (other, mut journal, mut world) = (place.copy(), Journal::open(&place.path).unwrap(), World::new());
    let error = journal.recover::<edited::Town>(&mut world).unwrap_err();
    assert!(matches!(error, JournalError::Diverged { tick: 8, last_save: 6, .. }), "{error}");
    assert!(error.to_string().contains("recover_last_save") && world.is_empty());

    let old_file = journal.recover_last_save::<edited::Town>(&mut world).unwrap().set_aside.unwrap();
    assert!(reaches(&world, 6) && reaches(&recover(&old_file, Options::new()).unwrap().1, 11));
    journal.tick::<edited::Town>(&mut world).unwrap();

    let salvaged = Journal::open(&other.path).unwrap().salvage::<edited::Town>(&mut world).unwrap();
    assert!(reaches(&world, 7) && salvaged.set_aside.is_some());
    assert_recovers_as(&other, &world);
}

#[test]
fn another_loop_cannot_replay_the_ticks() {
    let place = Place::new();
    drop(played(&place, Options::new(), 3));
    let error = Journal::open(&place.path).unwrap().recover::<Village>(&mut World::new()).unwrap_err();
    assert!(error.to_string().contains("ticks of `Town`, not of `Village`"), "{error}");
}

#[test]
fn replay_gives_any_tick_that_is_kept_and_names_those_that_are() {
    let (place, mut past) = (Place::new(), World::new());
    let (mut journal, mut world) = played(&place, Options::new().save_every(10).keep_saves(2), 45);
    for tick in [45, 30, 31, 39, 40, 44] {
        journal.replay::<Town>(&mut past, tick).unwrap();
        assert!(reaches(&past, tick));
    }
    for tick in [0, 29, 46] {
        let error = journal.replay::<Town>(&mut past, tick).unwrap_err();
        assert!(error.to_string().contains("from tick 30 to tick 45") && reaches(&past, 44), "{error}");
    }
    play(&mut journal, &mut world, 1);
    assert_eq!(assert_recovers_as(&place.copy(), &world).replayed, 6);
}

#[test]
fn the_file_stops_growing() {
    let place = Place::new();
    let options = || Options::new().save_every(20).keep_saves(2);
    drop(played(&place, options(), 200));
    let early = place.path.metadata().unwrap().len();
    let (mut journal, mut world, _) = recover(&place.path, options()).unwrap();
    play(&mut journal, &mut world, 1200);
    drop(journal);
    assert!(place.path.metadata().unwrap().len() <= early * 3 / 2);
}

#[test]
fn a_journal_is_open_only_once_by_any_path() {
    let place = Place::new();
    let journal = Journal::open(&place.path).unwrap();
    assert!(matches!(Journal::open(&place.path), Err(JournalError::InUse { .. })));
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&place.path, place.file(".link")).unwrap();
        assert!(matches!(Journal::open(place.file(".link")), Err(JournalError::InUse { .. })));
    }
    drop(journal);
    Journal::open(&place.path).unwrap();
}

#[test]
fn a_world_that_was_not_recovered_cannot_replace_the_stored_one() {
    let place = Place::new();
    let (_, world) = played(&place, Options::new(), 3);
    let mut journal = Journal::open(&place.path).unwrap();
    assert!(matches!(journal.tick::<Town>(&mut World::new()), Err(JournalError::NotRecovered { .. })));
    assert!(matches!(journal.close(&World::new()), Err(JournalError::NotRecovered { .. })));
    assert_recovers_as(&place, &world);
}

#[test]
fn a_file_of_another_kind_is_refused_and_left_alone() {
    let (place, mut save) = (Place::new(), Vec::new());
    World::new().save(&mut save).unwrap();
    fs::write(&place.path, &save).unwrap();
    assert!(matches!(Journal::open(&place.path), Err(JournalError::NotAJournal { .. })));
    assert_eq!(fs::read(&place.path).unwrap(), save);
    assert!(matches!(Journal::open(place.folder.path()), Err(JournalError::Storage { .. })));
    assert!(matches!(Journal::open(place.file("/no/folder")), Err(JournalError::Storage { .. })));
}

#[test]
fn a_large_world_is_sampled_and_still_shows_changed_code() {
    system! { Earn(mut Purse) { run { (purse) -> purse.0 += 1; } } }
    game_loop! { City { main(Earn) } }
    mod edited {
        use super::*;
        system! { Earn(mut Purse) { run { (purse) -> purse.0 += 1 + u32::from(time.tick == 2); } } }
        game_loop! { pub City { main(Earn) } }
    }
    for whole in [false, true] {
        let (place, mut world) = (Place::new(), World::new());
        world.spawn_batch((0..40_000).map(Purse));
        let mut journal = Journal::open_with(&place.path, Options::new().whole_checksums(whole)).unwrap();
        (0..4).for_each(|_| journal.tick::<City>(&mut world).unwrap());
        let mut again = World::new();
        let error = journal.recover::<edited::City>(&mut World::new()).unwrap_err();
        assert!(matches!(error, JournalError::Diverged { tick: 3, .. }), "{error}");
        assert_eq!(journal.recover::<City>(&mut again).unwrap().replayed, 4);
        assert_eq!(again.checksum().unwrap(), world.checksum().unwrap());
    }
}
