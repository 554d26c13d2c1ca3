//! Opening a journal, recording ticks in it, and closing it.

use std::fmt;
use std::path::Path;

use rift_core::__journalling::{Fingerprint, Witness, has_transient_inputs, without_inputs, write_inputs};
use rift_core::__private::{short_name, world_id};
use rift_core::World;
use rift_loop::GameLoop;

use crate::Options;
use crate::error::{JournalError, Result};
use crate::saver::Saver;
use crate::store::{Origin, Save, State, Store};

/// One SQLite file that keeps a world through a crash.
///
/// ```
/// use rift::journal::Journal;
/// use rift::prelude::*;
///
/// #[rift::event] struct Deposit(u64);
/// #[rift::resource(default)] #[derive(Default)] struct Vault(u64);
/// system! { Bank { uses { deposits: events(Deposit), vault: mut Vault } run { for it in deposits { vault.0 += it.0; } } } }
/// game_loop! { Game { main(Bank) } }
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("bank.db");
/// for run in 1..=3 {
///     let (mut journal, mut world) = (Journal::open(&path)?, World::new());
///     journal.recover::<Game>(&mut world)?;
///     world.emit(Deposit(10));
///     journal.tick::<Game>(&mut world)?;
///     assert_eq!(world.resource::<Vault>().unwrap().0, 10 * run);
/// }
/// # Ok::<(), rift::Error>(())
/// ```
///
/// Dropping it waits for a save that is under way, and loses no tick. The next recovery then replays those since the last
/// save, which [`close`](Self::close) avoids.
pub struct Journal {
    /// Before `store`, so that a save has ended when the file is closed.
    pub(crate) saver: Saver,
    pub(crate) store: Store,
    pub(crate) options: Options,
    /// It remembers the newest stored state, for as long as the world is known to be in it.
    pub(crate) witness: Option<Witness>,
    /// The loop that a recovery will replay: the one that was recovered, or else the first to tick.
    pub(crate) game_loop: Option<String>,
    /// The ids of the worlds that were filled from the file, and so may go on in it.
    pub(crate) filled_worlds: Vec<u64>,
    pub(crate) ticks_since_save: u64,
    /// Whether a tick that failed may have left transient events from outside to the next one.
    owes_transient_inputs: bool,
}

impl Journal {
    /// Opens the journal at `path`, or makes a new one. It reads the whole file once, to check its structure.
    ///
    /// # Errors
    ///
    /// If another `Journal` has it open, if it is not a journal or is of a newer format, or if it cannot be read.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path, Options::new())
    }

    /// Like [`open`](Self::open), with other [`Options`].
    ///
    /// # Errors
    ///
    /// As for `open`.
    pub fn open_with(path: impl AsRef<Path>, options: Options) -> Result<Self> {
        Ok(Self {
            saver: Saver::default(),
            store: Store::open(path.as_ref(), options.sync_every_tick)?,
            options,
            witness: None,
            game_loop: None,
            filled_worlds: Vec::new(),
            ticks_since_save: 0,
            owes_transient_inputs: false,
        })
    }

    /// Runs one tick of `L` and stores it. A tick that has returned `Ok` survives the end of the process.
    ///
    /// It stores the events that were emitted since the last tick. If the world has changed in any other way since then, it
    /// saves the whole world first, which is slow.
    ///
    /// # Errors
    ///
    /// [`JournalError::Tick`] if the loop fails; a tick that ran is stored all the same. After any other error no tick was
    /// stored, and `world.time()` tells whether one ran. The journal stays usable: the next call that succeeds stores the
    /// world as it is then.
    ///
    /// # Panics
    ///
    /// If the tick does. It is not stored then.
    pub fn tick<L: GameLoop>(&mut self, world: &mut World) -> Result<()> {
        self.check_recovered(world)?;
        // A save that has failed is tried again after the next tick.
        self.store.database()?.take_error().inspect_err(|_| self.ticks_since_save = u64::MAX)?;
        // Startup often reads files, so it is never replayed: to the journal it is a change from outside.
        L::start(world).map_err(JournalError::Tick)?;

        let game_loop = short_name::<L>();
        let is_own_loop = *self.game_loop.get_or_insert_with(|| game_loop.clone()) == game_loop;
        let has_transient_inputs = self.owes_transient_inputs || has_transient_inputs(world);
        let inputs = write_inputs(world).map_err(JournalError::World)?.filter(|_| is_own_loop && !has_transient_inputs);

        // The save of a changed world is committed with the tick, so that a recovery finds both or neither.
        let (mut states, mut saves) = (Vec::new(), Vec::new());
        if inputs.is_some() {
            without_inputs(world, |world| {
                if !self.is_unchanged(world)? {
                    saves.push(self.write_save(world, 1)?);
                    states.push(State::saved(Origin::Outside, world));
                }
                Ok(())
            })?;
        }

        self.witness.iter_mut().for_each(|witness| witness.forget(world));
        self.owes_transient_inputs = has_transient_inputs;
        let outcome = L::tick(world);
        self.owes_transient_inputs &= outcome.is_err();

        let stored = self.remember(world).and_then(|fingerprint| {
            // What made a tick fail is often outside the world, as a file is, so a replay might not fail the same way.
            match inputs.filter(|_| outcome.is_ok()) {
                Some(inputs) => states.push(State::replayable(world, game_loop, fingerprint, inputs)),
                None => {
                    saves.push(self.write_save(world, states.len() as u64 + 1)?);
                    states.push(State::saved(Origin::UnreplayableTick, world));
                }
            }
            self.commit(&states, &saves)
        });
        stored.inspect_err(|_| self.witness.iter_mut().for_each(|witness| witness.forget(world)))?;
        self.save_if_due(world);
        outcome.map_err(JournalError::Tick)
    }

    /// Saves the world, with any events that wait for a tick, and waits for the disk. The next recovery replays nothing, so
    /// it works under changed code.
    ///
    /// # Errors
    ///
    /// If the world cannot be saved or written. Every tick that has returned is still kept then.
    pub fn close(mut self, world: &World) -> Result<()> {
        self.check_recovered(world)?;
        let origin = if self.is_unchanged(world)? { Origin::UnreplayableTick } else { Origin::Outside };
        let save = self.write_save(world, 1)?;
        self.commit(&[State::saved(origin, world)], &[save])?;
        self.store.close()
    }

    /// Stores the world now, if it has changed since the last tick or recovery. A zone must, before it claims its name.
    #[doc(hidden)]
    pub fn __commit_changes(&mut self, world: &World) -> Result<()> {
        self.check_recovered(world)?;
        if self.is_unchanged(world)? {
            return Ok(());
        }
        let save = self.write_save(world, 1)?;
        self.commit(&[State::saved(Origin::Outside, world)], &[save])
    }

    fn check_recovered(&self, world: &World) -> Result<()> {
        self.store.check_whole()?;
        if self.store.holds_earlier_run() && !self.filled_worlds.contains(&world_id(world)) {
            return Err(JournalError::NotRecovered { path: self.store.path().to_owned() });
        }
        Ok(())
    }

    fn is_unchanged(&mut self, world: &World) -> Result<bool> {
        self.witness.as_mut().map_or(Ok(false), |witness| witness.is_unchanged(world)).map_err(JournalError::World)
    }

    pub(crate) fn remember(&mut self, world: &World) -> Result<Fingerprint> {
        let witness = self.witness.get_or_insert_with(|| Witness::new(world));
        witness.remember(world, !self.options.whole_checksums).map_err(JournalError::World)
    }

    /// Writes a save for the state that will come this many after the newest. It counts once it is committed.
    fn write_save(&mut self, world: &World, states_ahead: u64) -> Result<Save> {
        let mut bytes = Vec::new();
        world.save(&mut bytes).map_err(JournalError::World)?;
        self.saver.wait();
        self.store.write_parts(states_ahead, &bytes)
    }

    fn commit(&mut self, states: &[State], saves: &[Save]) -> Result<()> {
        self.store.append(states, saves)?;
        if !saves.is_empty() {
            self.ticks_since_save = 0;
            let database = self.store.database()?;
            database.hold_error(database.prune(self.options.keep_saves));
        }
        let replayable = states.iter().filter(|state| state.origin == Origin::Tick).count();
        self.ticks_since_save = self.ticks_since_save.saturating_add(replayable as u64);
        Ok(())
    }

    /// The tick is stored by now, so an error here waits for the next one.
    fn save_if_due(&mut self, world: &World) {
        let (true, Ok(database)) = (self.ticks_since_save >= self.options.save_every, self.store.database()) else {
            return;
        };
        self.ticks_since_save = 0;
        self.saver.wait();
        let (number, keep_saves) = (self.store.newest(), self.options.keep_saves);
        let snapshot = world.snapshot().map_err(JournalError::World);
        database.hold_error(snapshot.and_then(|snapshot| self.saver.begin(database, number, snapshot, keep_saves)));
    }
}

impl fmt::Debug for Journal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Journal").field("path", &self.store.path()).finish_non_exhaustive()
    }
}
