//! The journal, as a program uses it.

mod changes;
mod damage;
mod game;
#[cfg(unix)]
mod processes;
mod replays;
mod stored;

use std::fs;
use std::path::{Path, PathBuf};

use game::*;
use rift::journal::{Journal, JournalError, Options, Recovered};
use rift::prelude::*;
use tempfile::TempDir;

/// The path of a journal in a folder of its own.
struct Place {
    folder: TempDir,
    path: PathBuf,
}

impl Place {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { path: folder.path().join("town.db"), folder }
    }

    /// The files as they are now, which is what a kill would leave. No save may be under way.
    fn copy(&self) -> Self {
        let copy = Self::new();
        for file in fs::read_dir(self.folder.path()).unwrap().map(Result::unwrap) {
            fs::copy(file.path(), copy.folder.path().join(file.file_name())).unwrap();
        }
        copy
    }

    fn file(&self, suffix: &str) -> PathBuf {
        self.folder.path().join(format!("town.db{suffix}"))
    }
}

fn recover(path: &Path, options: Options) -> Result<(Journal, World, Recovered), JournalError> {
    let (mut journal, mut world) = (Journal::open_with(path, options)?, World::new());
    let recovered = journal.recover::<Town>(&mut world)?;
    Ok((journal, world, recovered))
}

fn play(journal: &mut Journal, world: &mut World, ticks: u64) {
    for _ in 0..ticks {
        emit_inputs(world);
        journal.tick::<Town>(world).unwrap();
    }
}

/// A new journal that has played this many ticks.
fn played(place: &Place, options: Options, ticks: u64) -> (Journal, World) {
    let (mut journal, mut world, recovered) = recover(&place.path, options).unwrap();
    assert!(recovered.is_new && world.is_empty());
    play(&mut journal, &mut world, ticks);
    (journal, world)
}

#[track_caller]
fn assert_recovers_as(place: &Place, expected: &World) -> Recovered {
    let (_, world, recovered) = recover(&place.path, Options::new()).unwrap();
    assert_eq!(world.diff(expected).unwrap().map(|difference| difference.to_string()), None);
    recovered
}
