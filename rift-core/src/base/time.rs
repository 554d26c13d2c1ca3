use std::time::Duration;

/// A loop's clock, as a system sees it.
///
/// ```
/// use rift::prelude::*;
///
/// #[derive(Component)] struct Height(f32);
///
/// system! { Rise(mut Height) { run { (height) -> height.0 += 3.0 * time.delta; } } }
/// game_loop! { Game { tick = 500ms main(Rise) } }
///
/// let mut world = World::new();
/// let balloon = world.spawn(Height(0.0));
/// Game::tick(&mut world)?;
/// assert_eq!(world.get::<Height>(balloon).unwrap().0, 1.5);
/// assert_eq!((world.time().tick, world.time().elapsed), (1, 0.5));
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Time {
    /// The number of the running tick, from 0. Between ticks it is the number of ticks finished.
    pub tick: u64,
    /// The length of a tick in seconds. It is the same in `render`.
    pub delta: f32,
    /// Game time in seconds when this tick began.
    pub elapsed: f64,
    /// In `render`, how far real time has gone towards the next tick, from 0 to 1. It is 0 in a tick.
    pub alpha: f32,
}

/// The tick length of a loop that states none: 60 Hz.
pub const DEFAULT_TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);

/// The lasting part of a loop's time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    pub ticks: u64,
    /// Summed, so that a save keeps its time when a later build changes the tick length.
    pub elapsed: Duration,
    pub step: Duration,
}

impl Clock {
    pub const fn new(step: Duration) -> Self {
        Self { ticks: 0, elapsed: Duration::ZERO, step }
    }

    #[inline]
    pub fn advance(&mut self) {
        self.ticks = self.ticks.saturating_add(1);
        self.elapsed = self.elapsed.saturating_add(self.step);
    }

    #[inline]
    pub fn time(&self, alpha: f32) -> Time {
        Time { tick: self.ticks, delta: self.step.as_secs_f32(), elapsed: self.elapsed.as_secs_f64(), alpha }
    }
}
