//! The calls that fill a world from a journal.

use std::path::PathBuf;

use rift_core::__journalling::register_types;
use rift_core::__private::{short_name, world_id};
use rift_core::{Dropped, World};
use rift_loop::GameLoop;

use crate::Journal;
use crate::error::{JournalError, Result};
use crate::replay::{Replay, all_or_nothing};
use crate::store::{Origin, State};

/// What a recovery has done. `world.time()` tells the tick that it reached.
///
/// ```
/// use rift::journal::Journal;
/// use rift::prelude::*;
///
/// system! { Idle { run {} } }
/// game_loop! { Game { main(Idle) } }
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("realm.db");
/// let (mut journal, mut world) = (Journal::open(&path)?, World::new());
/// assert!(journal.recover::<Game>(&mut world)?.is_new);
/// journal.tick::<Game>(&mut world)?;
/// journal.close(&world)?;
///
/// // After `close` there is nothing to replay.
/// let recovered = Journal::open(&path)?.recover::<Game>(&mut World::new())?;
/// assert_eq!((recovered.is_new, recovered.replayed), (false, 0));
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Recovered {
    /// Whether the journal was empty, so that the world is as it was.
    pub is_new: bool,
    /// How many ticks were run again, after the save.
    pub replayed: u64,
    /// The values of [retired](crate::Options::retired) types that the save held.
    pub dropped: Vec<Dropped>,
    /// Where the old file is now, if a new one had to take its place. The world may then be older than the last tick.
    pub set_aside: Option<PathBuf>,
}

impl Journal {
    /// Brings the world to the last tick stored: it loads the newest save, and runs the ticks after it again. A new journal
    /// changes nothing. Transient data fares as in `World::load`.
    ///
    /// # Errors
    ///
    /// [`Damaged`](JournalError::Damaged) if anything that it needs has been lost or changed,
    /// [`Diverged`](JournalError::Diverged) if a tick comes out differently, and as for `World::load`. The world is
    /// unchanged then.
    pub fn recover<L: GameLoop>(&mut self, world: &mut World) -> Result<Recovered> {
        self.store.check_whole()?;
        let recovered = match self.store.newest() {
            0 => Recovered { is_new: true, ..Recovered::default() },
            newest => all_or_nothing(world, |world| {
                let recovered = self.fill::<L>(world, newest)?;
                self.remember(world).map(|_| recovered)
            })?,
        };
        Ok(self.go_on_from::<L>(world, recovered))
    }

    /// Like [`recover`](Self::recover), but where that finds damage or a tick that differs, this takes the newest state that
    /// is whole and replays alike. It then begins a new file, and [sets the old one aside](Recovered::set_aside).
    ///
    /// # Errors
    ///
    /// If no save is whole, or the new file cannot be written, and as for `World::load`. The world is unchanged then.
    pub fn salvage<L: GameLoop>(&mut self, world: &mut World) -> Result<Recovered> {
        match self.recover::<L>(world) {
            Err(JournalError::Damaged { .. } | JournalError::Diverged { .. }) => self.start_over::<L>(world, true),
            other => other,
        }
    }

    /// Takes the newest whole save, and gives up the ticks after it. If there are any, or the file is damaged, it begins a
    /// new file and [sets the old one aside](Recovered::set_aside).
    ///
    /// # Errors
    ///
    /// As for [`salvage`](Self::salvage).
    pub fn recover_last_save<L: GameLoop>(&mut self, world: &mut World) -> Result<Recovered> {
        self.saver.wait();
        let newest = self.store.newest();
        let ends_with_save = newest == 0 || self.store.database()?.save_at_or_before(newest).ok() == Some(Some(newest));
        if ends_with_save { self.salvage::<L>(world) } else { self.start_over::<L>(world, false) }
    }

    /// Brings any world to the state in which `world.time().tick` was `tick`, as that tick returned. If a restore has made
    /// the clock pass it twice, this is the later time. It costs a load, and the ticks since the save before.
    ///
    /// The journal is unchanged. A tick of that world goes on from there, as after any other change from outside.
    ///
    /// # Errors
    ///
    /// [`NotKept`](JournalError::NotKept), and as for [`recover`](Self::recover). The world is unchanged then.
    pub fn replay<L: GameLoop>(&mut self, world: &mut World, tick: u64) -> Result<()> {
        self.saver.wait();
        let number = self.store.database()?.find_tick(tick, self.store.newest()).map_err(|error| match error {
            JournalError::NotKept { .. } => self.store.check_whole().err().unwrap_or(error),
            other => other,
        })?;
        all_or_nothing(world, |world| self.fill::<L>(world, number))?;
        if self.store.holds_earlier_run() {
            self.filled_worlds.push(world_id(world));
        }
        Ok(())
    }

    /// Brings the world to the state with this number.
    fn fill<L: GameLoop>(&mut self, world: &mut World, number: u64) -> Result<Recovered> {
        self.saver.wait();
        let database = self.store.database()?;
        let save = database.save_at_or_before(number)?.ok_or_else(|| database.damaged("a save is missing"))?;
        let mut replay = Replay::begin::<L>(database, &self.options, world, save)?;
        replay.run_to::<L>(world, number)?;
        Ok(Recovered { replayed: number - save, dropped: replay.dropped, ..Recovered::default() })
    }

    /// Replaces the file by one that holds only the newest whole save, or the last state that replays from it.
    fn start_over<L: GameLoop>(&mut self, world: &mut World, replays: bool) -> Result<Recovered> {
        self.saver.wait();
        self.witness.iter_mut().for_each(|witness| witness.forget(world));
        let recovered = all_or_nothing(world, |world| {
            let database = self.store.database()?;
            let save = database.newest_whole_save()?;
            let mut replay = Replay::begin::<L>(database, &self.options, world, save)?;
            let ended = if replays { replay.run_to::<L>(world, u64::MAX) } else { Ok(()) };
            match ended {
                // The tick that differs has run, so the world must come to the one before it anew.
                Err(JournalError::Diverged { .. }) => {
                    Replay::begin::<L>(database, &self.options, world, save)?.run_to::<L>(world, replay.reached)?;
                }
                Ok(()) | Err(JournalError::Damaged { .. }) => {}
                Err(other) => return Err(other),
            }
            let (replayed, dropped, mut bytes) = (replay.reached - save, replay.dropped, Vec::new());
            world.save(&mut bytes).map_err(JournalError::World)?;
            let set_aside = self.store.replace(&State::saved(Origin::UnreplayableTick, world), &bytes)?;
            Ok(Recovered { is_new: false, replayed, dropped, set_aside: Some(set_aside) })
        })?;
        Ok(self.go_on_from::<L>(world, recovered))
    }

    fn go_on_from<L: GameLoop>(&mut self, world: &mut World, recovered: Recovered) -> Recovered {
        // A replay will register them, so a saved name must mean the same while the ticks are recorded.
        register_types(world, &L::__types());
        self.game_loop = Some(short_name::<L>());
        self.filled_worlds = vec![world_id(world)];
        self.ticks_since_save = recovered.replayed;
        recovered
    }
}
