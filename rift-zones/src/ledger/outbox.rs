//! The letters for one zone that it has not confirmed yet.

use std::collections::VecDeque;
use std::ops::Range;

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::unhashed::Unhashed;
use crate::letter::{HEADER_LEN, Position, read_header, with_header};

/// The offset at which a letter ends, and the letter with its header.
#[derive(Clone, Serialize, Deserialize)]
struct Queued(u64, Bytes);

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Outbox {
    confirmed: Position,
    end: Position,
    /// The journal hashes the world after each tick. `end` is a hash of these already, so a backlog costs a tick nothing.
    letters: Unhashed<VecDeque<Queued>>,
}

impl Outbox {
    pub fn push(&mut self, letter: &[u8]) {
        self.end = self.end.after(letter);
        self.letters.0.push_back(Queued(self.end.offset, with_header(letter, self.end)));
    }

    pub fn count(&self) -> usize {
        self.letters.0.len()
    }

    /// The part of the stream that it holds.
    pub fn range(&self) -> Range<u64> {
        self.confirmed.offset..self.end.offset
    }

    pub fn bytes(&self) -> u64 {
        self.end.offset.saturating_sub(self.confirmed.offset)
    }

    /// Whether the stream passes through this position, at or after the last one confirmed.
    pub fn passes_through(&self, position: Position) -> bool {
        let found = self.letters.0.binary_search_by_key(&position.offset, |letter| letter.0);
        let chain = found.ok().and_then(|index| read_header(&self.letters.0[index].1)).map(|(_, chain)| chain);
        position == self.confirmed || chain == Some(position.chain)
    }

    /// Drops the letters before a position, unless the stream does not pass through it.
    pub fn confirm(&mut self, position: Position) {
        if self.passes_through(position) {
            let letters = &mut self.letters.0;
            letters.drain(..letters.partition_point(|letter| letter.0 <= position.offset));
            // A backlog gives its memory back as it drains.
            if letters.capacity() > 1024.max(4 * letters.len()) {
                letters.shrink_to(2 * letters.len());
            }
            self.confirmed = position;
        }
    }

    /// The bytes of the stream in a range that it holds.
    pub fn copy(&self, range: Range<u64>) -> Bytes {
        let mut bytes = Vec::with_capacity((range.end - range.start) as usize);
        let first = self.letters.0.partition_point(|letter| letter.0 <= range.start);
        for Queued(end, letter) in self.letters.0.range(first..) {
            let start = end.saturating_sub(letter.len() as u64);
            if start >= range.end {
                break;
            }
            let within = |offset: u64| offset.saturating_sub(start).min(letter.len() as u64) as usize;
            bytes.extend_from_slice(&letter[within(range.start)..within(range.end)]);
        }
        bytes.into()
    }

    /// Makes its letters the beginning of a new stream.
    pub fn renumber(&mut self) {
        for Queued(_, letter) in std::mem::take(self).letters.0 {
            self.push(letter.get(HEADER_LEN..).unwrap_or_default());
        }
    }
}
