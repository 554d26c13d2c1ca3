//! A limit on how much a peer may send.

use std::time::Instant;

use super::error::{Result, SocketError};

/// A token bucket, which starts full.
pub struct Allowance {
    /// The option to name in the error.
    option: &'static str,
    limit: usize,
    left: f64,
    /// Absent if the allowance is never refilled.
    refilled_at: Option<Instant>,
}

impl Allowance {
    /// Allows `limit` a second, and as much in one burst.
    pub fn per_second(option: &'static str, limit: usize) -> Self {
        Self { refilled_at: Some(Instant::now()), ..Self::in_all(option, limit) }
    }

    pub fn in_all(option: &'static str, limit: usize) -> Self {
        Self { option, limit, left: limit as f64, refilled_at: None }
    }

    pub fn spend(&mut self, amount: usize, now: Instant) -> Result<()> {
        if let Some(before) = &mut self.refilled_at {
            let seconds = now.duration_since(std::mem::replace(before, now)).as_secs_f64();
            self.left = (self.left + seconds * self.limit as f64).min(self.limit as f64);
        }
        self.left -= amount as f64;
        if self.left < 0.0 { Err(SocketError::OverLimit { option: self.option, limit: self.limit }) } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_steady_rate_passes_and_a_pause_saves_up_one_second_only() {
        let mut allowance = Allowance::per_second("rate", 10);
        let start = Instant::now();
        for second in 0..100 {
            assert_eq!(allowance.spend(10, start + Duration::from_secs(second)), Ok(()));
        }
        assert!(allowance.spend(11, start + Duration::from_secs(1000)).is_err());
    }

    #[test]
    fn a_total_is_never_refilled() {
        let mut allowance = Allowance::in_all("total", 10);
        assert_eq!(allowance.spend(10, Instant::now()), Ok(()));
        assert!(allowance.spend(1, Instant::now() + Duration::from_secs(1000)).is_err());
    }
}
