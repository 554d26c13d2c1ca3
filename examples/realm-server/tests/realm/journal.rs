//! What the journal holds.

use std::fs;

use realm_server::game::{Game, Stored};
use rift::journal::Journal;
use rift::kit::Tile;
use rift::prelude::*;

use crate::stage::{Playable, SECRET, Stage, journal_in};

#[test]
fn logins_inputs_and_departures_are_replayed_without_a_save() {
    let mut stage = Stage::new();
    let (mut ann, bob) = (stage.join("ann"), stage.join("bob"));
    stage.earn_coins(&mut ann, Tile::new(1, 2));
    for line in ["hello", ""] {
        ann.say(line);
        stage.next_news(&mut ann);
    }
    drop(bob);
    stage.until_world(|world| world.query::<&Stored>().count() == 1);
    let (_bob, _second_ann) = (stage.join("bob"), stage.join("ann"));
    stage.until_dropped(&mut ann);
    stage.advance();
    let (ticks, checksum) = (stage.host.world().time().tick, stage.host.world().checksum().unwrap());
    drop(stage.host);

    // Any save but the first and the regular ones would leave fewer ticks to replay.
    let mut world = World::new();
    let recovered = Journal::open(journal_in(stage.folder.path())).unwrap().recover::<Game>(&mut world).unwrap();
    assert_eq!((recovered.replayed, world.checksum().unwrap()), (ticks % 1000, checksum));
}

#[test]
fn the_files_hold_a_hash_and_no_secret() {
    let mut stage = Stage::new();
    let _ann = stage.join("ann");
    stage.try_log_in("ann", "a wrong guess").err().unwrap();
    stage.advance();

    let files = fs::read_dir(stage.folder.path()).unwrap();
    let bytes: Vec<u8> = files.flat_map(|file| fs::read(file.unwrap().path()).unwrap()).collect();
    let text = String::from_utf8_lossy(&bytes);
    assert!(text.contains("$argon2id$v=19$m=19456,t=2,p=1$"));
    assert!(!text.contains(SECRET) && !text.contains("wrong guess"));
}
