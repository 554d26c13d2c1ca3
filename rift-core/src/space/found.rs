//! The list of what a search has found.

use super::lanes::{LANES, array_of, keep_steps_apart};
use crate::base::{slots_in, sort_often};
use crate::storage::with_wide_registers;

/// Up to this many slots need no allocation, and are sorted by counting.
const FEW: usize = 160;

/// Slots. Unlike a `SmallVec` it can be written past its end, so that keeping or dropping a candidate takes no branch, which
/// would be a coin toss.
pub struct Found {
    inline: [u32; FEW],
    /// Once it has any item, it is the list.
    spilled: Vec<u32>,
    len: usize,
    next: usize,
}

impl Found {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { inline: [0; FEW], spilled: Vec::new(), len: 0, next: 0 }
    }

    #[inline(always)]
    fn room(&mut self) -> &mut [u32] {
        if self.spilled.is_empty() { &mut self.inline } else { &mut self.spilled }
    }

    #[cold]
    fn grow(&mut self) {
        if self.spilled.is_empty() {
            self.spilled.reserve(4 * FEW);
            self.spilled.extend_from_slice(&self.inline);
        }
        self.spilled.resize(4 * self.spilled.len(), 0);
    }

    /// Of the first `count` slots, adds each that has a 1 in `wanted`, and none that has a 0.
    #[inline(always)]
    pub(super) fn add(&mut self, slots: &[u32; LANES], wanted: [u32; LANES], count: usize) {
        /// The window that begins `count` before its middle has that many ones.
        static ONES_THEN_ZEROS: [u32; 2 * LANES] = [1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0];
        let (len, window) = (self.len, &ONES_THEN_ZEROS[LANES.saturating_sub(count)..]);
        let counts: [u32; LANES] = array_of(|at| wanted[at] & window[at]);
        if self.room().len() < len + LANES {
            self.grow();
        }
        let (room, mut added) = (&mut self.room()[len..len + LANES], 0);
        for at in 0..LANES {
            room[added % LANES] = slots[at];
            added += counts[at] as usize;
        }
        self.len += added;
    }

    /// Of the slots from number `first` on, keeps those that `keep` wants.
    pub(super) fn retain_from(&mut self, first: usize, keep: impl Fn(u32) -> bool) {
        let (end, mut len) = (self.len, first);
        let slots = self.room();
        for index in first..end {
            slots[len] = slots[index];
            len += usize::from(keep(slots[len]));
        }
        self.len = len;
    }

    /// No slot is there twice.
    #[cfg_attr(debug_assertions, inline)]
    pub(super) fn sort(&mut self) {
        match self.spilled.get_mut(..self.len) {
            Some(slots) if !slots.is_empty() => sort_many(slots),
            _ => sort_by_counting(&mut self.inline, self.len),
        }
    }
}

impl Iterator for Found {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        let next = Some(self.next).filter(|&next| next < self.len)?;
        self.next += 1;
        Some(self.room()[next])
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.len - self.next, Some(self.len - self.next))
    }

    #[inline]
    fn fold<A, F: FnMut(A, u32) -> A>(mut self, init: A, fold: F) -> A {
        let rest = self.next..self.len;
        self.room()[rest].iter().copied().fold(init, fold)
    }
}

impl ExactSizeIterator for Found {}

#[cfg_attr(debug_assertions, inline)]
fn sort_many(slots: &mut [u32]) {
    /// Marking bits beats comparing while there are at most this many words of them for each slot.
    const WORDS_PER_SLOT: usize = 8;
    let (first, last) = slots.iter().fold((u32::MAX, 0), |(first, last), &slot| (first.min(slot), last.max(slot)));
    let (first_word, last_word) = (first as usize / 64, last as usize / 64);
    if last_word - first_word > WORDS_PER_SLOT * slots.len() || slots.is_sorted() {
        return sort_often(slots, |&slot| slot.into());
    }
    let (mut words, mut len) = (vec![0u64; last_word - first_word + 1], 0);
    slots.iter().for_each(|&slot| words[slot as usize / 64 - first_word] |= 1 << (slot % 64));
    for (index, word) in (first_word..).zip(words) {
        for slot in slots_in(index, word) {
            slots[len] = slot;
            len += 1;
        }
    }
}

/// Each slot goes behind as many as are lower. That compares far more than a sort does, but many at once and with no branch.
#[cfg_attr(debug_assertions, inline)]
fn sort_by_counting(slots: &mut [u32; FEW], len: usize) {
    const WIDTH: usize = 4 * LANES;
    with_wide_registers(
        #[inline(always)]
        || {
            // Signed, because processors compare only such numbers side by side.
            let unsorted: [i32; FEW] = array_of(|at| slots[at].cast_signed() ^ i32::MIN);
            let all = &unsorted[..len];
            for (lanes, used) in unsorted.as_chunks::<WIDTH>().0.iter().zip(all.chunks(WIDTH)) {
                let mut ranks = [0u32; WIDTH];
                for other in all {
                    for at in 0..WIDTH {
                        ranks[at] += u32::from(*other < lanes[at]);
                    }
                    keep_steps_apart();
                }
                used.iter()
                    .zip(&ranks)
                    .for_each(|(slot, &rank)| slots[rank as usize] = (slot ^ i32::MIN).cast_unsigned());
            }
        },
    );
}
