//! What a loop reports through the `metrics` crate. `docs/metrics.md` lists the series.

use std::sync::Arc;
use std::time::Duration;

use metrics::{Key, Label, Level, Metadata, Unit, with_recorder};

const METADATA: Metadata<'static> = Metadata::new("rift", Level::INFO, Some(module_path!()));

/// The series of one loop.
///
/// It keeps keys, so that a tick allocates nothing, and no handles, so that each tick reaches the recorder that its
/// thread has at that moment.
pub struct LoopMetrics {
    tick_seconds: Key,
    late_ticks: Key,
    entities: Key,
}

impl LoopMetrics {
    pub fn new(loop_name: &Arc<str>) -> Self {
        let key = |name: &'static str| Key::from_parts(name, vec![Label::new("game_loop", loop_name.clone())]);
        Self {
            tick_seconds: key("rift_tick_seconds"),
            late_ticks: key("rift_late_ticks_total"),
            entities: key("rift_entities"),
        }
    }

    pub fn record_tick(&self, took: Duration, entities: usize) {
        with_recorder(|recorder| {
            let Self { tick_seconds, entities: living, .. } = self;
            recorder.describe_histogram(tick_seconds.name_shared(), Some(Unit::Seconds), "The time of a tick".into());
            recorder.register_histogram(tick_seconds, &METADATA).record(took);
            recorder.describe_gauge(living.name_shared(), None, "The living entities after the last tick".into());
            recorder.register_gauge(living, &METADATA).set(entities as f64);
        });
        // An alert on a counter's rate misses its first step unless the series began at zero.
        self.count_late_ticks(0);
    }

    pub fn count_late_ticks(&self, count: u64) {
        with_recorder(|recorder| {
            let description = "Ticks that had not begun when the next one was due";
            recorder.describe_counter(self.late_ticks.name_shared(), None, description.into());
            recorder.register_counter(&self.late_ticks, &METADATA).increment(count);
        });
    }
}
