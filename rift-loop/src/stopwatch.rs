//! Timing a system for the profile, and a tick for the metrics.

use std::time::{Duration, Instant};

use rift_core::__driving::HAS_OPERATING_SYSTEM;

/// It stays at zero where there is no clock, so that both can still count there.
pub struct Stopwatch(Option<Instant>);

impl Stopwatch {
    pub fn start() -> Self {
        Self(HAS_OPERATING_SYSTEM.then(Instant::now))
    }

    pub fn elapsed(&self) -> Duration {
        self.0.as_ref().map_or(Duration::ZERO, Instant::elapsed)
    }
}
