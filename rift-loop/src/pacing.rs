//! Turning real time into ticks.

use std::time::Duration;

/// More than this in one frame, and a slow machine would fall further behind with each.
const MAX_TICKS_PER_FRAME: u128 = 10;

/// `run` has no display to wait for, so it renders this often between slow ticks.
const LONGEST_FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);

/// Adds `elapsed` to `leftover`, and takes the whole ticks out of it.
pub fn ticks_due(leftover: &mut Duration, elapsed: Duration, tick: Duration) -> u32 {
    let total = leftover.as_nanos() + elapsed.as_nanos();
    *leftover = Duration::from_nanos_u128(total % tick.as_nanos());
    (total / tick.as_nanos()).min(MAX_TICKS_PER_FRAME) as u32
}

/// How many of the ticks that `elapsed` makes due could not begin before the next was due. Dropped ticks count too.
#[cfg(feature = "metrics")]
pub fn late_ticks(leftover: Duration, elapsed: Duration, tick: Duration) -> u64 {
    let due = (leftover.as_nanos() + elapsed.as_nanos()) / tick.as_nanos();
    due.saturating_sub(1).try_into().unwrap_or(u64::MAX)
}

/// From the start of the last frame.
pub fn time_to_next_frame(leftover: Duration, tick: Duration, renders: bool) -> Duration {
    let next_tick = tick.saturating_sub(leftover);
    if renders { next_tick.min(LONGEST_FRAME) } else { next_tick }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TICK: Duration = Duration::from_millis(600);

    #[test]
    fn late_wakeups_lose_no_time() {
        let (mut leftover, mut ticks, mut now) = (Duration::ZERO, 0, Duration::ZERO);
        while now < 1000 * TICK {
            let slept = time_to_next_frame(leftover, TICK, false) + Duration::from_millis(7);
            now += slept;
            ticks += ticks_due(&mut leftover, slept, TICK);
        }
        assert_eq!((ticks, leftover), (1000, Duration::from_millis(7)));
    }

    #[test]
    fn a_loop_that_renders_wakes_between_slow_ticks() {
        assert_eq!(time_to_next_frame(Duration::ZERO, TICK, true), LONGEST_FRAME);
        assert_eq!(time_to_next_frame(Duration::from_millis(595), TICK, true), Duration::from_millis(5));
    }

    #[test]
    fn the_longest_frame_does_not_overflow() {
        assert_eq!(ticks_due(&mut Duration::from_millis(599), Duration::MAX, TICK), 10);
    }
}
