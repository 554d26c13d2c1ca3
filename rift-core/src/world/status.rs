//! Whether a world can tick: stops, poison, and errors that had no caller to go to.

use super::World;
use crate::base::{Error, Result};

/// Who has called `commands.stop()`. A stop by render is in no save.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[doc(hidden)]
pub enum Stop {
    #[default]
    No,
    ByRender,
    ByTick,
}

#[derive(Default)]
pub struct Status {
    pub stop: Stop,
    /// Whether a hook has called `stop` since the running loop last looked.
    pub hook_asked_to_stop: bool,
    /// The system that panicked, or the loop if none was running.
    pub poison: Option<String>,
    /// The error of a command or a hook that had no caller to return it to.
    pub pending_error: Option<Error>,
}

impl World {
    /// Whether `commands.stop()` has been called. It stays set until a loop's `run` begins.
    pub fn stopped(&self) -> bool {
        self.status().stop != Stop::No
    }

    /// Whether user code has panicked in a tick, so that ticks return [`Error::Poisoned`].
    pub fn is_poisoned(&self) -> bool {
        self.status().poison.is_some()
    }

    /// Lets the world tick again after a panic. What the system wrote before it panicked stays written.
    pub fn clear_poison(&mut self) {
        self.status_mut().poison = None;
    }

    #[inline(always)]
    pub(crate) fn status(&self) -> &Status {
        &self.deferred.status
    }

    #[inline(always)]
    pub(crate) fn status_mut(&mut self) -> &mut Status {
        &mut self.deferred.status
    }

    #[inline(always)]
    pub(crate) fn check_can_tick(&mut self) -> Result<()> {
        self.status_mut().hook_asked_to_stop = false;
        let is_troubled = self.is_lent() | self.is_poisoned() | self.status().pending_error.is_some();
        if is_troubled { self.refuse_to_tick() } else { Ok(()) }
    }

    #[cold]
    fn refuse_to_tick(&mut self) -> Result<()> {
        self.check_between_ticks("run a loop or a system")?;
        let status = self.status_mut();
        let poisoned = status.poison.clone().map(|system| Error::Poisoned { system });
        poisoned.or_else(|| status.pending_error.take()).map_or(Ok(()), Err)
    }

    /// Keeps the first error for the running tick, or else the next one, to return.
    #[inline]
    pub(crate) fn report(&mut self, result: Result<()>) {
        if let Err(error) = result {
            self.status_mut().pending_error.get_or_insert(error);
        }
    }
}
