//! The slots that are in some sets and not in others.

use std::ops::Range;

use crate::base::{BitSet, EMPTY, slots_in};

#[derive(Clone, Default)]
pub struct Matches<'w> {
    /// The smallest comes first and leads the walk. There is at least one before anything is asked.
    required: Sets<'w>,
    excluded: Sets<'w>,
}

const INLINE_SETS: usize = 10;

/// A list that allocates only for an unusually long signature. A `SmallVec` would fix the lifetime, and a view
/// has to shorten it for each turn.
#[derive(Clone)]
enum Sets<'w> {
    Inline([&'w BitSet; INLINE_SETS], usize),
    Spilled(Vec<&'w BitSet>),
}

impl Default for Sets<'_> {
    fn default() -> Self {
        Self::Inline([&EMPTY; INLINE_SETS], 0)
    }
}

impl<'w> Sets<'w> {
    fn push(&mut self, set: &'w BitSet) {
        match self {
            Self::Inline(sets, len) if *len < sets.len() => {
                sets[*len] = set;
                *len += 1;
            }
            Self::Inline(sets, _) => {
                *self = Self::Spilled(sets.to_vec());
                self.push(set);
            }
            Self::Spilled(sets) => sets.push(set),
        }
    }

    fn swap(&mut self, a: usize, b: usize) {
        match self {
            Self::Inline(sets, _) => sets.swap(a, b),
            Self::Spilled(sets) => sets.swap(a, b),
        }
    }
}

impl<'w> std::ops::Deref for Sets<'w> {
    type Target = [&'w BitSet];

    #[inline]
    fn deref(&self) -> &Self::Target {
        match self {
            Self::Inline(sets, len) => &sets[..*len],
            Self::Spilled(sets) => sets,
        }
    }
}

impl<'w> Matches<'w> {
    pub fn require(&mut self, set: &'w BitSet) {
        self.required.push(set);
        if set.len() < self.required[0].len() {
            let last = self.required.len() - 1;
            self.required.swap(0, last);
        }
    }

    pub fn exclude(&mut self, set: &'w BitSet) {
        if !set.is_empty() {
            self.excluded.push(set);
        }
    }

    /// How many sets are asked.
    pub fn set_count(&self) -> usize {
        self.required.len() + self.excluded.len()
    }

    /// The one set that holds all the excluded slots, unless it takes several.
    pub fn only_excluded(&self) -> Option<&'w BitSet> {
        match *self.excluded {
            [] => Some(&EMPTY),
            [only] => Some(only),
            _ => None,
        }
    }

    /// The set that leads the walk.
    #[inline]
    pub fn leader(&self) -> &'w BitSet {
        self.required[0]
    }

    #[inline]
    pub fn word(&self, index: usize) -> u64 {
        self.narrower()(index, self.leader().word(index))
    }

    /// Takes what does not match out of a word of the leader.
    #[inline(always)]
    pub fn narrower(&self) -> impl Fn(usize, u64) -> u64 {
        let (required, excluded) = (&self.required[1..], &*self.excluded);
        move |index, word| {
            let word = required.iter().fold(word, |word, set| word & set.word(index));
            excluded.iter().fold(word, |word, set| word & !set.word(index))
        }
    }

    /// Several words at once, set by set, which the compiler vectorises.
    #[inline(always)]
    pub fn words_from<const N: usize>(&self, first: usize) -> [u64; N] {
        let mut words = [u64::MAX; N];
        for (sets, flip) in [(&self.required, 0), (&self.excluded, u64::MAX)] {
            for set in sets.iter() {
                match set.words().get(first..).and_then(<[u64]>::first_chunk::<N>) {
                    Some(own) => words.iter_mut().zip(own).for_each(|(word, own)| *word &= own ^ flip),
                    None => (first..).zip(&mut words).for_each(|(index, word)| *word &= set.word(index) ^ flip),
                }
            }
        }
        words
    }

    #[inline]
    pub fn contains(&self, slot: u32) -> bool {
        self.word(slot as usize / 64) >> (slot % 64) & 1 != 0
    }

    /// The first word at or after `from` that holds a match.
    #[inline]
    pub fn next_word(&self, mut from: usize) -> Option<(usize, u64)> {
        loop {
            let index = self.leader().next_word(from)?;
            match self.word(index) {
                0 => from = index + 1,
                word => return Some((index, word)),
            }
        }
    }

    #[inline]
    pub fn words(&self) -> impl Iterator<Item = (usize, u64)> {
        let mut from = 0;
        std::iter::from_fn(move || self.next_word(from).inspect(|(index, _)| from = index + 1))
    }

    /// Adds every match to `set`.
    pub fn add_to(&self, set: &mut BitSet) {
        let mut from = 0;
        while let Some(first) = self.leader().next_word(from).map(|index| index / 16 * 16) {
            set.insert_words(first, &self.words_from(first));
            from = first + 16;
        }
    }

    #[inline]
    pub fn slots(&self) -> impl Iterator<Item = u32> {
        self.words().flat_map(|(index, word)| slots_in(index, word))
    }

    pub fn into_slots(self) -> impl Iterator<Item = u32> {
        let mut from = 0;
        let words = std::iter::from_fn(move || self.next_word(from).inspect(|(index, _)| from = index + 1));
        words.flat_map(|(index, word)| slots_in(index, word))
    }

    pub fn count(&self) -> usize {
        match self.set_count() {
            1 => self.leader().len(),
            _ => self.words().map(|(_, word)| word.count_ones() as usize).sum(),
        }
    }

    /// A range of slots that holds every match.
    pub fn span(&self) -> Range<usize> {
        let end = self.required.iter().map(|set| set.end()).min().unwrap_or(0);
        self.leader().first().map_or(end, |first| end.min(first as usize))..end
    }
}
