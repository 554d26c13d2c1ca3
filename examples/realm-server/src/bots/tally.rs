//! What the bots have measured, and the report of it.

use std::fmt;
use std::time::Duration;

#[derive(Default)]
pub struct Tally {
    pub bots: usize,
    pub lasted: Duration,
    pub bytes_received: u64,
    pub bytes_sent: u64,
    pub orders: u64,
    /// For each line of chat: from when a bot queued it until the same bot read it from its mirror.
    pub delays: Vec<Duration>,
    /// The lines that never came back, as when the speaker has died meanwhile.
    pub unanswered: u64,
    /// The entities in all mirrors at the end.
    pub mirrored: usize,
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rate = |bytes: u64| bytes as f64 / self.bots as f64 / self.lasted.as_secs_f64();
        writeln!(f, "bots      {} for {:.1?}", self.bots, self.lasted)?;
        writeln!(f, "received  {} bytes, {:.0} a second for each bot", self.bytes_received, rate(self.bytes_received))?;
        writeln!(f, "sent      {} bytes, {:.1} a second for each bot", self.bytes_sent, rate(self.bytes_sent))?;
        writeln!(f, "mirrors   {:.0} entities each", self.mirrored as f64 / self.bots as f64)?;
        writeln!(f, "orders    {}", self.orders)?;
        writeln!(f, "lines     {} came back, {} did not", self.delays.len(), self.unanswered)?;

        let mut delays = self.delays.clone();
        delays.sort();
        let Some(last) = delays.len().checked_sub(1) else { return write!(f, "delay     not measured") };
        let [least, median, high, most] = [0, 50, 99, 100].map(|percent| delays[last * percent / 100].as_millis());
        write!(f, "delay     least {least} ms, median {median} ms, 99th percentile {high} ms, most {most} ms")?;
        write!(f, "\n          from saying a line to hearing it, with the wait for the server's next tick")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_report_has_rates_and_percentiles() {
        let delays = (0..=200).rev().map(Duration::from_millis).collect();
        let tally =
            Tally { bots: 4, lasted: Duration::from_secs(10), bytes_received: 8000, delays, ..Tally::default() };
        let report = tally.to_string();
        assert!(report.contains("8000 bytes, 200 a second"), "{report}");
        assert!(report.contains("least 0 ms, median 100 ms, 99th percentile 198 ms, most 200 ms"), "{report}");
    }
}
