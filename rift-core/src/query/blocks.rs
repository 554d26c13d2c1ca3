//! Cutting the mask walk into pieces that a plain counted loop can cover.
//!
//! A loop over the bits of each word ends on a mispredicted branch every 64 slots. Listing the slots of many words first
//! costs less, and lets the processor overlap the cache misses of the bodies.

use std::mem::MaybeUninit;
use std::ops::Range;

use super::matches::Matches;
use crate::bitset::{slots_in, word_of_range};

/// A list is handed over once it holds this many slots.
const LIST_LEN: usize = 512;
/// Below one match in this many slots, finding each bit beats looking up each byte.
const SPARSE: usize = 16;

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
    /// With room for one more word, whose last byte writes eight places whatever it holds.
    offsets: [MaybeUninit<u16>; LIST_LEN + 64],
}

impl<'m> Blocks<'m> {
    #[inline]
    pub fn new(matches: &'m Matches<'m>, slots: Range<usize>, wants_runs: bool) -> Self {
        Self { matches, slots, wants_runs, offsets: [const { MaybeUninit::uninit() }; _] }
    }

    #[inline(never)]
    pub fn next(&mut self) -> Option<Block<'_>> {
        let Self { matches, slots, wants_runs, offsets } = self;
        let (leader, others) = (matches.leader(), matches.others());
        let word_at = |index: usize| others.narrow(index, leader.word(index));
        let next_word = |slots: &Range<usize>| {
            leader.next_word(slots.start / 64).filter(|index| slots.start < slots.end && index * 64 < slots.end)
        };
        let is_sparse = leader.len() * SPARSE < leader.end();

        let first = next_word(slots)? * 64;
        let (mut len, mut rest) = (0, slots.clone());
        while let Some(index) = next_word(&rest).filter(|index| len < LIST_LEN && index * 64 - first < 1 << 16) {
            let word = word_at(index) & word_of_range(index, &rest);
            if word == u64::MAX && *wants_runs {
                let is_full = |&later: &usize| word_at(later) == u64::MAX;
                if len == 0 {
                    slots.start =
                        (index + 1..rest.end / 64).find(|later| !is_full(later)).unwrap_or(rest.end / 64) * 64;
                    return Some(Block::Run(index * 64..slots.start));
                } else if index + 1 < rest.end / 64 && is_full(&(index + 1)) {
                    break;
                }
            }
            rest.start = index * 64 + 64;
            let base = (index * 64 - first) as u16;
            let room: &mut [_; 64] = offsets[len..].first_chunk_mut().expect("the list has room for one more word");
            len += if is_sparse || word == 0 { list_bits(word, base, room) } else { list_bytes(word, base, room) };
        }
        *slots = rest;
        // SAFETY: each word wrote the places that it added to `len`.
        Some(Block::List(first as u32, unsafe { offsets[..len].assume_init_ref() }))
    }
}

#[inline(always)]
fn list_bits(word: u64, base: u16, room: &mut [MaybeUninit<u16>; 64]) -> usize {
    slots_in(0, word).zip(room).map(|(bit, place)| place.write(base + bit as u16)).count()
}

#[inline(always)]
fn list_bytes(word: u64, base: u16, room: &mut [MaybeUninit<u16>; 64]) -> usize {
    let (places, counts) = &BITS_OF_BYTE;
    let mut len = 0;
    for byte in 0..8 {
        let bits = usize::from((word >> (8 * byte)) as u8);
        let offsets: [u16; 8] = std::array::from_fn(|place| places[bits][place] + base + 8 * byte);
        // SAFETY: the bytes before this added at most 56 places, so eight more fit.
        unsafe { room.as_mut_ptr().add(len).cast::<[u16; 8]>().write(offsets) };
        len += usize::from(counts[bits]);
    }
    len
}
