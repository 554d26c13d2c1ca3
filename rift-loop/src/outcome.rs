//! How a call of a loop has gone so far.

use rift_core::__driving::{Driver, FirstPanic};
use rift_core::{Error, Result, World};

use crate::plans::LoopSpec;

/// The call must end early. Its [`Outcome`] holds the reason, so that generated code passes only a flag.
pub struct Halt(());

#[doc(hidden)]
pub type Step<T = ()> = Result<T, Halt>;

#[derive(Default)]
pub struct Outcome {
    /// Whether a system has called `stop`.
    pub stop_asked: bool,
    error: Option<Box<Error>>,
    /// A panic waits here until the clock, the events and the plans are in order again.
    pub panics: FirstPanic,
}

impl Outcome {
    /// Keeps the first error.
    #[cold]
    pub fn halt(&mut self, error: Error) -> Halt {
        self.error.get_or_insert(Box::new(error));
        Halt(())
    }

    /// Runs a step outside any system that may fail or panic.
    pub fn attempt<R>(&mut self, work: impl FnOnce() -> Result<R>) -> Step<R> {
        self.panics.catch(work).ok_or(Halt(()))?.map_err(|error| self.halt(error))
    }

    /// Whether the call can go on.
    #[inline(always)]
    pub fn step(&self) -> Step {
        if self.error.is_some() | self.panics.is_held() { Err(Halt(())) } else { Ok(()) }
    }

    #[inline(always)]
    pub fn finish(self, world: &mut World, spec: &LoopSpec) -> Result<()> {
        if self.step().is_err() {
            return self.fail(world, spec);
        }
        // It holds nothing to drop, and the call to find that out would show in the time of a small game.
        std::mem::forget(self);
        Ok(())
    }

    #[cold]
    fn fail(self, world: &mut World, spec: &LoopSpec) -> Result<()> {
        if self.panics.is_held() {
            Driver(world).status().poison.get_or_insert_with(spec.name);
        }
        self.panics.resume();
        self.error.map_or(Ok(()), |error| Err(*error))
    }
}
