//! The line that tells an operator how the server is doing.

use std::time::Duration;

use super::host::Host;

/// The times of the ticks since the last line. A tick's time runs from when it was due until its news is sent.
#[derive(Default)]
pub struct Status {
    ticks: u32,
    total: Duration,
    longest: Duration,
    /// How many ticks since the start have ended after the next one was due.
    late: u64,
}

impl Status {
    pub fn record(&mut self, took: Duration, tick_length: Duration) {
        self.ticks += 1;
        self.total += took;
        self.longest = self.longest.max(took);
        self.late += u64::from(took > tick_length);
        metrics::counter!("rift_late_ticks_total", "game_loop" => "Game").absolute(self.late);
        // Rift's own histogram leaves out the journal, the bus and replication.
        metrics::histogram!("realm_whole_tick_seconds").record(took);
    }

    pub fn ticks(&self) -> u32 {
        self.ticks
    }

    /// Gives the line, and begins to count for the next.
    pub fn take_line(&mut self, host: &Host) -> String {
        let Self { ticks, total, longest, late } = std::mem::replace(self, Self { late: self.late, ..Self::default() });
        let memory = memory_stats::memory_stats()
            .map_or("unknown".into(), |memory| format!("{:.1} MiB", memory.physical_mem as f64 / f64::from(1 << 20)));
        format!(
            "tick {}  mean {:.1?}  longest {longest:.1?}  late {late}  clients {}  entities {}  in transit {}  memory {memory}",
            host.world().time().tick,
            total / ticks.max(1),
            host.clients(),
            host.world().len(),
            host.zone().in_transit(),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tick_is_late_if_it_ends_after_the_next_was_due() {
        let mut status = Status::default();
        for took in [10, 600, 601, 30] {
            status.record(Duration::from_millis(took), Duration::from_millis(600));
        }
        assert_eq!((status.late, status.longest.as_millis(), status.total.as_millis()), (1, 601, 1241));
    }
}
