//! Every release opens the journals of earlier ones.

use crate::*;

/// It has saves of ticks 0 and 10, and 15 ticks. Never write it again: if a checksum changes, raise the format's version.
const VERSION_1: &[u8] = include_bytes!("../stored/version_1.db");

#[test]
fn the_fixture_of_version_1_replays_and_plays_on() {
    let (place, mut undisturbed) = (Place::new(), Undisturbed::new(emit_inputs));
    fs::write(&place.path, VERSION_1).unwrap();
    let (mut journal, mut world, recovered) = recover(&place.path, Options::new()).unwrap();
    assert!(world.time().tick == 15 && recovered.replayed == 5 && undisturbed.agrees_with(&world));
    play(&mut journal, &mut world, 3);
    journal.replay::<Town>(&mut world, 9).unwrap();
    assert!(world.time().tick == 9 && undisturbed.agrees_with(&world));
}

#[test]
fn a_newer_format_is_refused() {
    const LAST_BYTE_OF_USER_VERSION: usize = 63;
    let (place, mut bytes) = (Place::new(), VERSION_1.to_vec());
    bytes[LAST_BYTE_OF_USER_VERSION] = 200;
    fs::write(&place.path, bytes).unwrap();
    assert!(matches!(Journal::open(&place.path), Err(JournalError::NewerFormat { version: 200, .. })));
}
