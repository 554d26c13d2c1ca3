//! A name belongs to one journal, and a journal that has gone back in time is found out.

use std::fs;

use crate::*;

fn open_as(land: &Land, name: &str, file: &str) -> Result<Zone<Game>, ZoneError> {
    Zone::open_with(name, land.path(file), land.bus.clone(), World::new(), options())
}

/// Ticks both until `zone` refuses to.
fn first_error(zone: &mut Zone<Game>, other: &mut Zone<Game>) -> ZoneError {
    let mut errors = (0..20).filter_map(|_| other.tick().map(|()| zone.tick().err()).unwrap());
    errors.next().expect("the zone should have stopped")
}

#[test]
fn another_journal_cannot_have_a_name_while_its_holder_runs_or_rests() {
    let land = Land::new();
    let (mut west, east) = (land.open("west"), land.open("east"));
    west.emit(ship("east", 1, 0));
    west.tick().unwrap();
    assert!(matches!(open_as(&land, "east", "other"), Err(ZoneError::NameTaken { .. })));
    drop(east);
    assert!(matches!(open_as(&land, "east", "other"), Err(ZoneError::NameTaken { .. })));

    let mut east = land.open("east");
    east.tick().unwrap();
    assert_eq!(east.world().len(), 1);
}

#[test]
fn where_the_bus_has_forgotten_a_name_the_other_zones_remember_it() {
    let mut land = Land::new();
    let (mut west, mut east) = (land.open("west"), land.open("east"));
    west.emit(note("east", 1));
    tick_all(&mut [&mut west, &mut east], 2);
    drop((west, east));

    land.bus = Bus::local();
    let (mut west, mut impostor) = (land.open("west"), open_as(&land, "east", "other").unwrap());
    impostor.emit(ship("west", 1, 0));
    impostor.tick().unwrap();
    west.emit(ship("east", 1, 0));
    assert!(matches!(first_error(&mut impostor, &mut west), ZoneError::NameTaken { .. }));
    assert!(matches!(impostor.tick(), Err(ZoneError::NameTaken { .. })));
    assert_eq!((heard(&impostor).arrivals.len(), heard(&west).arrivals.len(), west.in_transit()), (0, 0, 1));
}

#[test]
fn a_journal_does_not_open_under_another_name() {
    let land = Land::new();
    drop(land.open("west"));
    let error = open_as(&land, "east", "west").unwrap_err();
    assert!(error.to_string().contains("is the zone \"west\", not \"east\""), "{error}");
    assert!(open_as(&land, "west", "west").is_ok());
}

#[test]
fn a_world_that_is_put_back_is_refused() {
    let land = Land::new();
    let mut west = land.open("west");
    west.world_mut().spawn(BoundFor("east".into()));
    let before = west.world().snapshot().unwrap();
    west.tick().unwrap();
    west.world_mut().restore(&before).unwrap();
    assert!(matches!(west.tick(), Err(ZoneError::WorldReplaced { .. })));
    assert!(matches!(west.close(), Err(ZoneError::WorldReplaced { .. })));
    let west = land.open("west");
    assert_eq!((west.world().len(), west.in_transit()), (0, 1));
}

/// West has a backup from after note 1 went each way. Then `since` happens, and west goes back to the backup.
fn go_back_to_a_backup(land: &Land, since: impl Fn(&mut Zone<Game>, &mut Zone<Game>)) -> (Zone<Game>, Zone<Game>) {
    let (mut west, mut east) = (land.open("west"), land.open("east"));
    west.emit(note("east", 1));
    east.emit(note("west", 1));
    tick_all(&mut [&mut west, &mut east], 3);
    west.close().unwrap();
    fs::copy(land.path("west"), land.path("backup")).unwrap();

    let mut west = land.open("west");
    since(&mut west, &mut east);
    tick_all(&mut [&mut west, &mut east], 3);
    west.close().unwrap();
    fs::rename(land.path("backup"), land.path("west")).unwrap();
    (land.open("west"), east)
}

#[test]
fn a_backup_that_has_missed_an_exchange_stops_until_it_is_reinstated() {
    for has_sent in [true, false] {
        let land = Land::new();
        let (mut west, mut east) = go_back_to_a_backup(&land, |west, east| match has_sent {
            true => west.emit(note("east", 2)),
            false => east.emit(note("west", 2)),
        });
        // This letter is as long as the forgotten one, so only its hash tells it from that.
        west.emit(note("east", 3));
        west.tick().unwrap();
        east.emit(note("west", 3));
        assert!(matches!(first_error(&mut west, &mut east), ZoneError::OutOfStep { .. }));
        let east_has_note_3 = numbers_heard(&east).contains(&3);
        drop(west);

        Zone::<Game>::reinstate("west", land.path("west"), World::new(), options()).unwrap();
        let mut west = land.open("west");
        west.emit(note("east", 4));
        east.emit(note("west", 4));
        tick_all(&mut [&mut west, &mut east], 20);
        // Note 2 for west went with the newer journal. What was not confirmed is sent again, even if it had arrived.
        assert_eq!(numbers_heard(&west), [1, 3, 4]);
        assert_eq!(east_has_note_3, !has_sent);
        assert_eq!(numbers_heard(&east), if has_sent { [1, 2, 3, 4] } else { [1, 3, 3, 4] });
        assert_eq!(west.in_transit() + east.in_transit(), 0);
    }
}

#[test]
fn a_backup_that_has_missed_nothing_simply_goes_on() {
    let land = Land::new();
    let (mut west, mut east) = go_back_to_a_backup(&land, |_, _| {});
    west.emit(note("east", 2));
    tick_all(&mut [&mut west, &mut east], 3);
    assert_eq!(numbers_heard(&east), [1, 2]);
}

#[test]
fn a_new_journal_takes_a_name_over_only_when_reinstated_and_gets_what_waited() {
    let land = Land::new();
    let (mut west, mut east) = (land.open("west"), land.open("east"));
    west.emit(note("east", 1));
    tick_all(&mut [&mut west, &mut east], 2);
    drop(east);
    west.emit(note("east", 2));
    west.tick().unwrap();

    Zone::<Game>::reinstate("east", land.path("new"), World::new(), options()).unwrap();
    let mut east = open_as(&land, "east", "new").unwrap();
    tick_all(&mut [&mut west, &mut east], 20);
    assert_eq!((numbers_heard(&east), west.in_transit()), (vec![2], 0));
    drop(east);
    assert!(matches!(open_as(&land, "east", "east"), Err(ZoneError::NameTaken { .. })));
}
