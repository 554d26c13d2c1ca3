//! Bringing a world to a stored state: loading a save, and running the ticks after it again.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rift_core::__journalling::{emit_inputs, register_types};
use rift_core::__private::short_name;
use rift_core::{Dropped, World};
use rift_loop::__private::without_metrics;
use rift_loop::GameLoop;

use crate::Options;
use crate::error::{JournalError, Result};
use crate::store::{Database, Origin};

/// A world that has loaded a save, on its way through the states after it.
pub struct Replay<'a> {
    database: &'a Database,
    /// The number of the last state that the world was found to be in.
    pub reached: u64,
    /// The tick of the save.
    last_save: u64,
    pub dropped: Vec<Dropped>,
}

impl<'a> Replay<'a> {
    /// Loads the save of the state with this number.
    pub fn begin<L: GameLoop>(database: &'a Database, options: &Options, world: &mut World, save: u64) -> Result<Self> {
        let bytes = database.read_save(save)?;
        register_types(world, &L::__types());
        let retired: Vec<&str> = options.retired.iter().map(String::as_str).collect();
        let dropped = world.load_dropping(&bytes[..], &retired).map_err(JournalError::World)?;
        Ok(Self { database, reached: save, last_save: world.time().tick, dropped })
    }

    /// Runs the ticks up to the state with this number. After an error the world may be in no stored state.
    pub fn run_to<L: GameLoop>(&mut self, world: &mut World, target: u64) -> Result<()> {
        while self.reached < target {
            let state = self.database.read_state(self.reached + 1)?;
            if state.origin != Origin::Tick {
                return Err(self.database.damaged(format!("the save of tick {} is missing", state.tick)));
            } else if state.game_loop != short_name::<L>() {
                return Err(JournalError::WrongLoop { recorded: state.game_loop, given: short_name::<L>() });
            }
            // No tick that failed or panicked is stored for replay, so either is a difference.
            let is_alike = catch_unwind(AssertUnwindSafe(|| {
                emit_inputs(world, &state.inputs)?;
                without_metrics(|| L::tick(world))?;
                state.fingerprint.matches(world)
            }));
            if !matches!(is_alike, Ok(Ok(true))) {
                // A panic has poisoned the world, and that error names the system.
                let cause = is_alike.map_or_else(|_| L::start(world).err(), Result::err);
                return Err(JournalError::Diverged { tick: state.tick, last_save: self.last_save, cause });
            }
            self.reached += 1;
        }
        Ok(())
    }
}

/// Puts the world back as it was if `work` fails.
pub fn all_or_nothing<R>(world: &mut World, work: impl FnOnce(&mut World) -> Result<R>) -> Result<R> {
    let before = world.snapshot().map_err(JournalError::World)?;
    work(world).or_else(|error| world.restore(&before).map_err(JournalError::World).and(Err(error)))
}
