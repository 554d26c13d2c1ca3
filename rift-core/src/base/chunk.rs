//! A stretch of a set of slots, small enough that its values stay in the cache through several steps.

use smallvec::SmallVec;

use super::{BitSet, slots_in};

const WORDS: usize = 16;

/// Some of 1,024 consecutive slots.
#[derive(Clone, Copy)]
pub struct Chunk {
    first_word: usize,
    words: [u64; WORDS],
}

impl Chunk {
    /// The chunks of a set that hold any slot, ascending.
    pub fn all_of(set: &BitSet) -> impl Iterator<Item = Self> {
        let mut from = 0;
        std::iter::from_fn(move || {
            let first_word = set.next_word(from)? / WORDS * WORDS;
            from = first_word + WORDS;
            Some(Self { first_word, words: words_of(set, first_word) })
        })
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.words == [0; WORDS]
    }

    #[inline]
    fn combine(mut self, other: [u64; WORDS], combine: impl Fn(u64, u64) -> u64) -> Self {
        for (index, word) in self.words.iter_mut().enumerate() {
            *word = combine(*word, other[index]);
        }
        self
    }

    #[inline]
    pub fn first_word(&self) -> usize {
        self.first_word
    }

    /// The slots whose bits are also set in `words`, which begin at this chunk's first.
    #[inline]
    pub fn among(self, words: [u64; WORDS]) -> Self {
        self.combine(words, |own, other| own & other)
    }

    /// The slots that are also in `set`.
    #[inline]
    pub fn within(self, set: &BitSet) -> Self {
        self.among(words_of(set, self.first_word))
    }

    /// The slots that are not in `set`.
    #[inline]
    pub fn outside(self, set: &BitSet) -> Self {
        self.combine(words_of(set, self.first_word), |own, other| own & !other)
    }

    /// The slots that are in only one of two chunks of the same stretch.
    #[inline]
    pub fn either(self, other: Self) -> Self {
        self.combine(other.words, |own, other| own ^ other)
    }

    /// The words that hold any slot, each with its index in the set.
    #[inline]
    pub fn words(&self) -> impl Iterator<Item = (usize, u64)> {
        slots_in(0, self.used()).map(|offset| (self.first_word + offset as usize, self.words[offset as usize % WORDS]))
    }

    /// A bit for each word that holds any slot. Walking these spares a scattered set a mispredicted branch for each word.
    #[inline(always)]
    fn used(&self) -> u64 {
        (0..WORDS).fold(0, |used, offset| used | u64::from(self.words[offset] != 0) << offset)
    }

    /// Calls `visit` with the slots as one list. A loop over that ends once, where one over the bits of each word ends on a
    /// mispredicted branch for each.
    #[inline(always)]
    pub fn with_slots<R>(&self, visit: impl FnOnce(&[u32]) -> R) -> R {
        let mut slots = SmallVec::new();
        self.list(&mut slots);
        visit(&slots)
    }

    fn list(&self, slots: &mut SmallVec<[u32; WORDS * 64]>) {
        for (index, word) in self.words() {
            slots_in(index, word).for_each(|slot| slots.push(slot));
        }
    }

    /// Replaces each word that holds any slot.
    #[inline(always)]
    pub fn update(&mut self, mut update: impl FnMut(usize, u64) -> u64) {
        for offset in slots_in(0, self.used()) {
            let offset = offset as usize % WORDS;
            self.words[offset] = update(self.first_word + offset, self.words[offset]);
        }
    }

    #[inline]
    pub fn add_to(&self, set: &mut BitSet) {
        set.insert_words(self.first_word, &self.words);
    }
}

#[inline]
fn words_of(set: &BitSet, first_word: usize) -> [u64; WORDS] {
    // A set grows by whole chunks, so it has either all of these words or none.
    set.words().get(first_word..).and_then(<[u64]>::first_chunk).copied().unwrap_or_default()
}
