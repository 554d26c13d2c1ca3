//! Cutting the mask walk into pieces that a plain counted loop can cover.
//!
//! A loop over the bits of each word ends on a mispredicted branch every 64 slots. Listing the slots of many words first
//! costs less, and lets the processor overlap the cache misses of the bodies.

use std::ops::Range;

use crate::base::{slots_in, word_of_range};
use crate::selection::Matches;

/// How many words make one list.
const WORDS: usize = 16;
/// Below one match in this many slots, finding each bit beats looking up each byte.
const SPARSE: usize = 48;

/// For each byte, the places of its bits, and how many there are.
static BITS_OF_BYTE: ([[u16; 8]; 256], [u8; 256]) = {
    let (mut places, mut counts) = ([[0; 8]; 256], [0; 256]);
    let mut step = 0;
    while step < 256 * 8 {
        let (byte, bit) = (step / 8, step % 8);
        if byte >> bit & 1 == 1 {
            places[byte][counts[byte] as usize] = bit as u16;
            counts[byte] += 1;
        }
        step += 1;
    }
    (places, counts)
};

pub(super) enum Block<'a> {
    /// Every one of these slots.
    Run(Range<usize>),
    /// The first slot plus each of the offsets.
    List(u32, &'a [u16]),
}

pub(super) struct Blocks<'m> {
    matches: &'m Matches<'m>,
    slots: Range<usize>,
    wants_runs: bool,
    offsets: [u16; WORDS * 64],
}

impl<'m> Blocks<'m> {
    #[inline]
    pub fn new(matches: &'m Matches<'m>, slots: Range<usize>, wants_runs: bool) -> Self {
        Self { matches, slots, wants_runs, offsets: [0; _] }
    }

    #[inline(never)]
    pub fn next(&mut self) -> Option<Block<'_>> {
        let leader = self.matches.leader();
        let first = self.next_word()?;
        let len = if leader.len() * SPARSE < leader.end() && leader.word(first) != u64::MAX {
            self.list_bits(first)
        } else {
            let words = self.words_from(first);
            if self.wants_runs && words[0] == u64::MAX {
                return Some(Block::Run(self.run_from(first, words)));
            }
            self.list_bytes(first, &words)
        };
        Some(Block::List(first as u32 * 64, &self.offsets[..len]))
    }

    /// The first word of the leader that is still to do.
    #[inline(always)]
    fn next_word(&self) -> Option<usize> {
        let index = self.matches.leader().next_word(self.slots.start / 64)?;
        (self.slots.start.max(index * 64) < self.slots.end).then_some(index)
    }

    /// The matches that are still to do, in the words from `first`.
    #[inline(always)]
    fn words_from(&self, first: usize) -> [u64; WORDS] {
        let mut words = self.matches.words_from(first);
        if self.slots.start > first * 64 || self.slots.end < (first + WORDS) * 64 {
            for (index, word) in (first..).zip(&mut words) {
                *word &= if index * 64 < self.slots.end { word_of_range(index, &self.slots) } else { 0 };
            }
        }
        words
    }

    fn run_from(&mut self, first: usize, mut words: [u64; WORDS]) -> Range<usize> {
        let mut end = first;
        while words == [u64::MAX; WORDS] {
            end += WORDS;
            words = self.words_from(end);
        }
        self.slots.start = (end + words.iter().take_while(|&&word| word == u64::MAX).count()) * 64;
        first * 64..self.slots.start
    }

    fn list_bits(&mut self, first: usize) -> usize {
        let (leader, slots) = (self.matches.leader(), self.slots.clone());
        let narrow = self.matches.narrower();
        // An offset has 16 bits.
        let end = slots.end.div_ceil(64).min(first + (1 << 10));
        let (mut index, mut len) = (first, 0);
        while index < end && len <= (WORDS - 1) * 64 {
            let word = narrow(index, leader.word(index)) & word_of_range(index, &slots);
            if word == u64::MAX && self.wants_runs && index > first {
                break;
            }
            for offset in slots_in(index - first, word) {
                self.offsets[len] = offset as u16;
                len += 1;
            }
            index = leader.next_word(index + 1).unwrap_or(slots.end.div_ceil(64));
        }
        self.slots.start = index * 64;
        len
    }

    fn list_bytes(&mut self, first: usize, words: &[u64; WORDS]) -> usize {
        /// One in each of four 16-bit lanes.
        const ONES: u64 = 0x0001_0001_0001_0001;
        let starts_run = |pair: &[u64]| self.wants_runs && pair[0] & pair[1] == u64::MAX;
        let count = words.windows(2).position(starts_run).unwrap_or(WORDS);
        self.slots.start = (first + count) * 64;

        #[cfg(all(target_arch = "x86_64", not(debug_assertions)))]
        if std::arch::is_x86_feature_detected!("avx512vbmi2") && std::arch::is_x86_feature_detected!("popcnt") {
            // SAFETY: the processor has both, as just checked.
            return unsafe { list_by_compressing(&words[..count], &mut self.offsets) };
        }
        let (places, counts) = &BITS_OF_BYTE;
        let (mut len, mut base) = (0, 0);
        for word in &words[..count] {
            for byte in word.to_le_bytes() {
                let byte = usize::from(byte);
                // SAFETY: any bits are valid in either array. Each byte before this one added at most eight places, so
                // eight more fit.
                unsafe {
                    let [low, high] = std::mem::transmute::<[u16; 8], [u64; 2]>(places[byte]);
                    self.offsets.as_mut_ptr().add(len).cast::<[u64; 2]>().write_unaligned([low + base, high + base]);
                }
                len += usize::from(counts[byte]);
                base += 8 * ONES;
            }
        }
        len
    }
}

/// Lists 32 bits with one instruction.
#[cfg(all(target_arch = "x86_64", not(debug_assertions)))]
#[target_feature(enable = "avx512vbmi2,popcnt")]
fn list_by_compressing(words: &[u64], offsets: &mut [u16; WORDS * 64]) -> usize {
    use std::arch::x86_64::{__m512i, _mm512_add_epi16, _mm512_maskz_compress_epi16, _mm512_set1_epi16};

    // SAFETY: any bits are valid in either type.
    let mut places = unsafe { std::mem::transmute::<[u16; 32], __m512i>(std::array::from_fn(|place| place as u16)) };
    let mut len = 0;
    for word in words.iter().take(WORDS) {
        for half in [*word as u32, (word >> 32) as u32] {
            // SAFETY: each half before this one added at most 32 places, so 32 more fit.
            unsafe {
                offsets
                    .as_mut_ptr()
                    .add(len)
                    .cast::<__m512i>()
                    .write_unaligned(_mm512_maskz_compress_epi16(half, places))
            };
            len += half.count_ones() as usize;
            places = _mm512_add_epi16(places, _mm512_set1_epi16(32));
        }
    }
    len
}
