//! Deciding which part of an outbox to put on the bus, and when to do so again.
//!
//! Bytes are repeated only when their receiver says that it lacks them. A receiver that says nothing gets one window of
//! them and then a small frame now and then, so it costs the bus little however long it is away.

use std::ops::Range;
use std::time::{Duration, Instant};

use super::frame::Receipt;

/// The most bytes on their way to one zone that it has not said it holds.
const WINDOW: u64 = 8 << 20;

/// An answer takes two ticks between zones that tick alike.
const TICKS_OF_PATIENCE: u64 = 4;

/// A moment by both the zone's ticks and the wall clock.
#[derive(Clone, Copy)]
pub struct Moment {
    pub tick: u64,
    pub time: Instant,
    /// How long an answer may take on this bus.
    pub patience: Duration,
}

impl Moment {
    fn is_long_after(self, earlier: Option<Self>) -> bool {
        earlier.is_none_or(|earlier| {
            self.tick >= earlier.tick + TICKS_OF_PATIENCE && self.time.duration_since(earlier.time) >= self.patience
        })
    }
}

#[derive(Default)]
pub struct Outflow {
    /// The offset of the next byte to send.
    next: u64,
    /// How far the receiver has last said that it has got.
    held: u64,
    last_sent: Option<Moment>,
    /// When `next` was last set back, and to where.
    last_rewind: Option<(Moment, u64)>,
}

impl Outflow {
    pub fn note(&mut self, receipt: Receipt, now: Moment) {
        self.held = receipt.held;
        // Every frame that was behind a lost one reports the same gap, and one repeat answers them all.
        let last_rewind = self.last_rewind.filter(|&(_, offset)| receipt.held <= offset);
        if receipt.has_gap && now.is_long_after(last_rewind.map(|(moment, _)| moment)) {
            (self.next, self.last_rewind) = (receipt.held, Some((now, receipt.held)));
        }
    }

    /// The part of the stream to send now, if a frame is due. It is empty if the frame is only a receipt or a reminder.
    pub fn take_due(&mut self, outbox: Range<u64>, owes_receipt: bool, now: Moment) -> Option<Range<u64>> {
        let within = |offset: u64| offset.max(outbox.start).min(outbox.end);
        let start = within(self.next.max(self.held));
        self.next = within(within(self.held).saturating_add(WINDOW)).max(start);
        let needs_reminder = !outbox.is_empty() && now.is_long_after(self.last_sent);
        (self.next > start || owes_receipt || needs_reminder).then(|| {
            self.last_sent = Some(now);
            start..self.next
        })
    }
}
