//! The live events of one channel.
//!
//! Events are numbered as they are emitted. A reader keeps the number of the first that it has not seen.

use std::sync::Arc;

use super::{Channel, Lifetime};
use crate::base::{Audience, FirstPanic, Listing, sort_by};
use crate::types::{Slice, Values};

/// Render sees the events of this many ticks at most.
const TICKS_KEPT_FOR_RENDER: u64 = 10;

/// Consecutive events with one lifetime.
#[derive(Clone, Debug)]
pub struct Batch {
    /// The number of the first.
    pub first: u64,
    pub len: usize,
    pub lifetime: Lifetime,
    /// Whether they were emitted during the last tick.
    pub recent: bool,
    /// The world's count of ticks when they were emitted.
    pub born: u64,
}

impl Batch {
    fn end(&self) -> u64 {
        self.first + self.len as u64
    }
}

/// How many events of `batches` come before number `next`.
fn count_before(batches: &[Batch], next: u64) -> usize {
    batches.iter().fold(0, |count, batch| count + (next.clamp(batch.first, batch.end()) - batch.first) as usize)
}

/// A reader of `Joined` or `Left` must begin with every member. If it missed their joins, it is told them anew.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FirstRun {
    Ahead,
    AheadAndMissedSome,
    Done,
}

#[derive(Clone, Debug)]
pub struct Reader {
    pub listing: Arc<Listing>,
    pub next: u64,
    pub first_run: FirstRun,
}

impl Reader {
    fn miss_up_to(&mut self, end: u64) {
        if self.next < end && self.first_run == FirstRun::Ahead {
            self.first_run = FirstRun::AheadAndMissedSome;
        }
    }

    fn is_render(&self) -> bool {
        self.listing.audience == Audience::Render
    }
}

fn miss_up_to(readers: &mut [Reader], audience: Audience, end: u64) {
    for reader in readers {
        if reader.listing.audience == audience {
            reader.miss_up_to(end);
        }
    }
}

pub struct EventQueue {
    pub channel: Channel,
    /// The events of `batches`, and then those that have no lifetime yet.
    pub live: Values,
    pub batches: Vec<Batch>,
    pub readers: Vec<Reader>,
    /// How many events `batches` hold.
    sealed: usize,
    /// The number of the first event after them.
    unsealed_first: u64,
    /// Events that have ended but that render has yet to see.
    kept: Values,
    kept_batches: Vec<Batch>,
    /// How many live events sit behind the kept ones while a render system needs them in one slice.
    lent: usize,
    /// While a failed tick ends: the number of the first event that one of its systems has yet to see.
    owed_from: Option<u64>,
    /// The most events that it has held at the end of a tick since `release_memory`.
    peak: usize,
}

impl EventQueue {
    pub fn new(channel: Channel) -> Self {
        let live = Values::new(channel.info());
        Self::from_parts(channel, live, Vec::new(), Vec::new())
    }

    /// The batches cover the first events of `live`, and number them from 0 without gaps.
    pub fn from_parts(channel: Channel, live: Values, batches: Vec<Batch>, readers: Vec<Reader>) -> Self {
        let (sealed, kept) = (count_before(&batches, u64::MAX), Values::new(live.info()));
        let unsealed_first = sealed as u64;
        Self {
            channel,
            live,
            batches,
            readers,
            sealed,
            unsealed_first,
            kept,
            kept_batches: Vec::new(),
            lent: 0,
            owed_from: None,
            peak: 0,
        }
    }

    /// The batches and the tick's readers as `from_parts` takes them. Equal queues give equal parts.
    pub fn lasting_parts(&self) -> (Vec<Batch>, Vec<Reader>) {
        let len = self.live.len() - self.sealed;
        let unsealed = Batch { first: 0, len, lifetime: Lifetime::AnyTick, recent: false, born: 0 };
        let mut batches: Vec<Batch> = Vec::new();
        for batch in self.batches.iter().chain([&unsealed]).filter(|batch| batch.len > 0) {
            match batches.last_mut() {
                Some(last) if (&last.lifetime, last.recent) == (&batch.lifetime, batch.recent) => last.len += batch.len,
                last => {
                    let first = last.map_or(0, |last| last.end());
                    batches.push(Batch { first, ..batch.clone() });
                }
            }
        }
        let mut readers = Vec::new();
        for reader in &self.readers {
            let next = self.live_before(reader.next) as u64;
            // A reader of the user's events that has seen none is just like one that is new.
            if !reader.is_render() && (next > 0 || !matches!(self.channel, Channel::User(_))) {
                readers.push(Reader { next, ..reader.clone() });
            }
        }
        sort_by(&mut readers, |a, b| a.listing.cmp(&b.listing));
        (batches, readers)
    }

    /// The number that the next event will get.
    pub fn end(&self) -> u64 {
        self.unsealed_first + (self.live.len() + self.lent - self.sealed) as u64
    }

    /// The rows of `live` that have no lifetime yet. Between two ticks, these events came from outside.
    #[cfg(feature = "journal")]
    pub fn unsealed(&self) -> std::ops::Range<usize> {
        self.sealed..self.live.len()
    }

    fn live_before(&self, next: u64) -> usize {
        count_before(&self.batches, next) + next.saturating_sub(self.unsealed_first) as usize
    }

    #[inline]
    pub(super) fn seal(&mut self, lifetime: impl Fn() -> Lifetime, recent: bool, now: u64) {
        let len = self.live.len() - self.sealed;
        if len > 0 {
            self.batches.push(Batch { first: self.unsealed_first, len, lifetime: lifetime(), recent, born: now });
            self.sealed += len;
            self.unsealed_first += len as u64;
        }
    }

    /// Keeps what a reader has yet to see through the end of this tick, which has failed.
    pub(super) fn owe(&mut self, reader: usize) {
        let next = self.readers[reader].next;
        self.owed_from = Some(self.owed_from.map_or(next, |from| from.min(next)));
    }

    pub(super) fn end_tick(&mut self, ending: &Lifetime, now: u64, panics: &mut FirstPanic) {
        self.peak = self.peak.max(self.live.len() + self.kept.len());
        let (mut index, mut row, owed_from) = (0, 0, self.owed_from.take());
        while let Some(batch) = self.batches.get_mut(index) {
            batch.recent = false;
            if owed_from.is_some_and(|from| from < batch.end()) {
                batch.lifetime.extend(ending);
            } else if batch.lifetime.age(ending) {
                let batch = self.batches.remove(index);
                self.expire(batch, row, panics);
                continue;
            }
            (index, row) = (index + 1, row + batch.len);
        }
        if owed_from.is_some() {
            // A loop that fails on every tick would otherwise make each of them slower than the last.
            self.batches.dedup_by(|later, earlier| {
                let merges = earlier.end() == later.first && earlier.lifetime == later.lifetime;
                if merges {
                    (earlier.len, earlier.born) = (earlier.len + later.len, later.born);
                }
                merges
            });
        }
        self.seal(|| ending.clone(), true, now);
        self.drop_kept((now + 1).saturating_sub(TICKS_KEPT_FOR_RENDER), panics);
    }

    fn expire(&mut self, batch: Batch, row: usize, panics: &mut FirstPanic) {
        self.sealed -= batch.len;
        miss_up_to(&mut self.readers, Audience::Tick, batch.end());
        if !self.readers.iter().any(|reader| reader.is_render() && reader.next < batch.end()) {
            panics.catch(|| self.live.remove(row..row + batch.len));
            return;
        }
        // Kept events stay in the order of their numbers, though one loop's may end before another's older ones.
        let mut later = Values::new(self.kept.info());
        self.kept.move_to(count_before(&self.kept_batches, batch.first)..self.kept.len(), &mut later);
        self.live.move_to(row..row + batch.len, &mut self.kept);
        later.move_to(0..later.len(), &mut self.kept);
        self.kept_batches.insert(self.kept_batches.partition_point(|kept| kept.first < batch.first), batch);
    }

    /// Drops the kept events that render has seen, or that were born before `oldest`.
    fn drop_kept(&mut self, oldest: u64, panics: &mut FirstPanic) {
        let is_wanted = |batch: &Batch| {
            batch.born >= oldest && self.readers.iter().any(|reader| reader.is_render() && reader.next < batch.end())
        };
        let count = self.kept_batches.iter().position(is_wanted).unwrap_or(self.kept_batches.len());
        let mut len = 0;
        for batch in self.kept_batches.drain(..count) {
            miss_up_to(&mut self.readers, Audience::Render, batch.end());
            len += batch.len;
        }
        if len > 0 {
            panics.catch(|| self.kept.remove(0..len));
        }
    }

    /// Where the kept events that a reader has yet to see begin, if there are any.
    fn first_unseen_kept(&self, reader: &Reader) -> Option<usize> {
        let seen = count_before(&self.kept_batches, reader.next);
        (reader.is_render() && seen < self.kept.len() - self.lent).then_some(seen)
    }

    /// Puts what a reader has yet to see into one slice, until `tidy`.
    pub(super) fn gather(&mut self, reader: usize) {
        let reader = &self.readers[reader];
        if self.lent == 0 && self.first_unseen_kept(reader).is_some() {
            let unseen = self.live_before(reader.next)..self.live.len();
            self.lent = unseen.len();
            self.live.move_to(unseen, &mut self.kept);
        }
    }

    pub(super) fn unseen(&self, reader: usize) -> Slice<'_> {
        let reader = &self.readers[reader];
        match self.first_unseen_kept(reader) {
            Some(first) => self.kept.slice(first..self.kept.len()),
            None => self.live.slice(self.live_before(reader.next)..self.live.len()),
        }
    }

    pub(super) fn tidy(&mut self) {
        if self.lent > 0 {
            self.kept.move_to(self.kept.len() - std::mem::take(&mut self.lent)..self.kept.len(), &mut self.live);
        }
    }

    /// The reader has seen everything so far, or has missed it if it did not run.
    pub(super) fn advance(&mut self, reader: usize, ran: bool) {
        let end = self.end();
        let reader = &mut self.readers[reader];
        reader.miss_up_to(end);
        reader.next = end;
        if ran {
            reader.first_run = FirstRun::Done;
        }
    }

    /// Frees the room that it has not needed since this was last called.
    pub(super) fn release_memory(&mut self) {
        let peak = std::mem::take(&mut self.peak);
        self.live.release_spare(peak);
        self.kept.release_spare(peak);
    }

    pub(super) fn has_recent(&self) -> bool {
        self.batches.iter().any(|batch| batch.recent)
    }

    /// The events of the last tick.
    pub(super) fn recent(&self) -> Slice<'_> {
        let Some(batch) = self.batches.iter().find(|batch| batch.recent) else { return self.live.slice(0..0) };
        let start = count_before(&self.batches, batch.first);
        self.live.slice(start..start + batch.len)
    }
}
