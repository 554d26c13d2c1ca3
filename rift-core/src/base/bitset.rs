use std::ops::Range;

/// A set of slots. Two summary levels make a walk cost what the set holds, however high its slots are.
#[derive(Debug, Default)]
pub struct BitSet {
    words: Vec<u64>,
    /// One bit for each word that is not zero.
    summary: Vec<u64>,
    /// One bit for each summary word that is not zero.
    top: Vec<u64>,
    len: usize,
    /// Above every slot held since the set was last empty.
    end: usize,
}

pub static EMPTY: BitSet = BitSet::new();

#[inline]
const fn bit(index: usize) -> u64 {
    1 << (index % 64)
}

/// The bits of `word` that stand for `index` and above.
#[inline]
const fn from_bit(word: u64, index: usize) -> u64 {
    word & (u64::MAX << (index % 64))
}

/// The slots whose bits are set in word number `index`.
#[inline]
pub fn slots_in(index: usize, mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let offset = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(index as u32 * 64 + offset)
    })
}

/// `count_ones`, which takes a dozen instructions on a baseline x86-64, with a short cut for the two commonest words.
#[inline]
fn count(word: u64) -> usize {
    match word {
        0 => 0,
        u64::MAX => 64,
        _ => word.count_ones() as usize,
    }
}

/// The bits of word number `index` that lie in `slots`, which must reach that word.
#[inline]
pub fn word_of_range(index: usize, slots: &Range<usize>) -> u64 {
    let (first, end) = (index * 64, index * 64 + 64);
    (u64::MAX << slots.start.saturating_sub(first)) & (u64::MAX >> end.saturating_sub(slots.end))
}

impl BitSet {
    /// An empty set.
    pub const fn new() -> Self {
        Self { words: Vec::new(), summary: Vec::new(), top: Vec::new(), len: 0, end: 0 }
    }

    /// How many slots it holds.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it holds no slot.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// No slot is this high. The bound may be loose after removals.
    #[inline]
    pub fn end(&self) -> usize {
        self.end
    }

    /// Whether the set is known to be exactly `0..len`.
    #[inline]
    pub fn is_solid(&self) -> bool {
        self.len == self.end
    }

    /// The bits, 64 slots to a word.
    #[inline]
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// One word, or 0 past the end.
    #[inline]
    pub fn word(&self, index: usize) -> u64 {
        self.words.get(index).copied().unwrap_or(0)
    }

    /// Whether it holds this slot.
    #[inline]
    pub fn contains(&self, slot: u32) -> bool {
        self.word(slot as usize / 64) & bit(slot as usize) != 0
    }

    /// Returns whether the slot is new.
    #[inline(always)]
    pub fn insert(&mut self, slot: u32) -> bool {
        self.try_insert(slot)
            || !self.contains(slot) && {
                self.insert_word(slot as usize / 64, bit(slot as usize));
                true
            }
    }

    /// Inserts without a branch on what the set holds, which scattered slots would make a coin toss.
    #[inline(always)]
    pub fn mark(&mut self, slot: u32) {
        let (index, bit_in_word) = (slot as usize / 64, bit(slot as usize));
        if index >= self.words.len() {
            self.grow(index + 1);
        }
        self.len += usize::from(self.words[index] & bit_in_word == 0);
        self.words[index] |= bit_in_word;
        self.summary[index / 64] |= bit(index);
        self.top[index / 4096] |= bit(index / 64);
        self.end = self.end.max(slot as usize + 1);
    }

    /// Inserts a slot if it is new and its word is in use, so that no summary changes.
    #[inline(always)]
    pub fn try_insert(&mut self, slot: u32) -> bool {
        let (index, bit) = (slot as usize / 64, bit(slot as usize));
        let Some(word) = self.words.get_mut(index).filter(|word| **word != 0 && **word & bit == 0) else {
            return false;
        };
        *word |= bit;
        self.len += 1;
        self.end = self.end.max(slot as usize + 1);
        true
    }

    /// Removes a slot if it is held and its word stays in use, so that no summary changes.
    #[inline(always)]
    pub fn try_remove(&mut self, slot: u32) -> bool {
        let (index, bit) = (slot as usize / 64, bit(slot as usize));
        let Some(word) = self.words.get_mut(index).filter(|word| **word & bit != 0 && **word != bit) else {
            return false;
        };
        *word ^= bit;
        self.len -= 1;
        true
    }

    /// Adds the slots that are set in one word.
    #[inline]
    pub fn insert_word(&mut self, index: usize, bits: u64) {
        if bits != 0 {
            let before = self.set_bits(index, bits);
            self.len += count(bits & !before);
            self.end = self.end.max(index * 64 + 64 - bits.leading_zeros() as usize);
        }
    }

    /// Inserts 16 words at once. `first` is a multiple of 16.
    #[inline]
    pub fn insert_words(&mut self, first: usize, words: &[u64; 16]) {
        let used = words.iter().rev().fold(0u64, |used, &word| used << 1 | u64::from(word != 0));
        let Some(last) = used.checked_ilog2().map(|last| last as usize) else { return };
        if first >= self.words.len() {
            self.grow(first + 16);
        }
        let own = &mut self.words[first..first + 16];
        if *words == [u64::MAX; 16] && *own == [0; 16] {
            self.len += 16 * 64;
        } else {
            self.len += own.iter().zip(words).map(|(own, word)| (word & !own).count_ones()).sum::<u32>() as usize;
        }
        own.iter_mut().zip(words).for_each(|(own, word)| *own |= word);
        self.summary[first / 64] |= used << (first % 64);
        self.top[first / 4096] |= bit(first / 64);
        self.end = self.end.max((first + last + 1) * 64 - words[last].leading_zeros() as usize);
    }

    /// Removes the slots that are set in one word.
    #[inline]
    pub fn remove_word(&mut self, index: usize, bits: u64) {
        if let Some(word) = self.words.get_mut(index).filter(|word| **word & bits != 0) {
            self.len -= count(*word & bits);
            *word &= !bits;
            if *word == 0 {
                self.forget_word(index);
            }
        }
    }

    /// Adds each of these slots.
    pub fn insert_range(&mut self, slots: Range<usize>) {
        if slots.is_empty() {
            return;
        }
        let (first, last) = (slots.start / 64, (slots.end - 1) / 64);
        // The last first, so that the set grows once.
        self.insert_word(last, word_of_range(last, &slots));
        self.insert_word(first, word_of_range(first, &slots));
        let between = first + 1..last;
        let Some(words) = self.words.get_mut(between.clone()).filter(|words| !words.is_empty()) else { return };
        self.len += 64 * words.len() - words.iter().map(|word| word.count_ones() as usize).sum::<usize>();
        words.fill(u64::MAX);
        for index in between.start / 64..between.end.div_ceil(64) {
            self.summary[index] |= word_of_range(index, &between);
            self.top[index / 64] |= bit(index);
        }
    }

    /// Adds the slots of another set.
    pub fn insert_all(&mut self, other: &Self) {
        other.nonzero_words().for_each(|(index, word)| self.insert_word(index, word));
    }

    /// Moves every slot into `other`.
    pub fn drain_into(&mut self, other: &mut Self) {
        if other.is_empty() && other.words.len() >= self.words.len() {
            std::mem::swap(self, other);
        } else {
            other.insert_all(self);
            self.clear();
        }
    }

    #[inline]
    fn set_bits(&mut self, index: usize, bits: u64) -> u64 {
        if index >= self.words.len() {
            self.grow(index + 1);
        }
        let before = self.words[index];
        self.words[index] = before | bits;
        if before == 0 {
            self.summary[index / 64] |= bit(index);
            self.top[index / 4096] |= bit(index / 64);
        }
        before
    }

    #[cold]
    fn grow(&mut self, words: usize) {
        let words = words.next_multiple_of(16);
        self.words.resize(words, 0);
        self.summary.resize(words.div_ceil(64), 0);
        self.top.resize(words.div_ceil(4096), 0);
    }

    /// Returns whether the slot was held.
    #[inline(always)]
    pub fn remove(&mut self, slot: u32) -> bool {
        let (index, bit) = (slot as usize / 64, bit(slot as usize));
        let Some(word) = self.words.get_mut(index).filter(|word| **word & bit != 0) else { return false };
        *word &= !bit;
        self.len -= 1;
        if *word == 0 {
            self.forget_word(index);
        }
        true
    }

    fn forget_word(&mut self, index: usize) {
        self.summary[index / 64] &= !bit(index);
        if self.summary[index / 64] == 0 {
            self.top[index / 4096] &= !bit(index / 64);
        }
        if self.len == 0 {
            self.end = 0;
        }
    }

    /// Costs what the set holds, and keeps its memory.
    pub fn clear(&mut self) {
        if self.len == 0 {
            return;
        }
        for (upper, top) in self.top.iter_mut().enumerate() {
            for middle in slots_in(upper, std::mem::take(top)) {
                // Zeroing a few idle words costs less than finding out which are in use.
                let used = std::mem::take(&mut self.summary[middle as usize]);
                let first = middle as usize * 64;
                self.words[first + used.trailing_zeros() as usize..first + 64 - used.leading_zeros() as usize].fill(0);
            }
        }
        (self.len, self.end) = (0, 0);
    }

    /// The index of the first word at or after `from` that is not zero.
    #[inline]
    pub fn next_word(&self, from: usize) -> Option<usize> {
        match from_bit(*self.summary.get(from / 64)?, from) {
            0 => self.first_word_of_summaries(from / 64 + 1),
            rest => Some(from / 64 * 64 + rest.trailing_zeros() as usize),
        }
    }

    #[inline]
    fn first_word_of_summaries(&self, from: usize) -> Option<usize> {
        let mut upper = from / 64;
        let mut top = from_bit(*self.top.get(upper)?, from);
        while top == 0 {
            upper += 1;
            top = *self.top.get(upper)?;
        }
        let middle = upper * 64 + top.trailing_zeros() as usize;
        Some(middle * 64 + self.summary[middle].trailing_zeros() as usize)
    }

    /// The lowest slot.
    #[inline]
    pub fn first(&self) -> Option<u32> {
        let index = self.first_word_of_summaries(0)?;
        Some(index as u32 * 64 + self.words[index].trailing_zeros())
    }

    /// The lowest slot that is at least `from`.
    pub fn first_from(&self, from: u32) -> Option<u32> {
        let index = from as usize / 64;
        match from_bit(self.word(index), from as usize) {
            0 => self.next_word(index + 1).map(|index| index as u32 * 64 + self.words[index].trailing_zeros()),
            rest => Some(index as u32 * 64 + rest.trailing_zeros()),
        }
    }

    /// Makes [`end`](Self::end) exact.
    pub fn tighten(&mut self) {
        self.end = self.exact_end();
    }

    /// One above the highest slot.
    pub fn exact_end(&self) -> usize {
        let used = &self.words[..self.end.div_ceil(64)];
        used.iter()
            .rposition(|&word| word != 0)
            .map_or(0, |index| index * 64 + 64 - used[index].leading_zeros() as usize)
    }

    /// The words that hold a slot, each after its index, ascending.
    #[inline]
    pub fn nonzero_words(&self) -> impl Iterator<Item = (usize, u64)> {
        let mut from = 0;
        std::iter::from_fn(move || {
            let index = self.next_word(from)?;
            from = index + 1;
            Some((index, self.words[index]))
        })
    }

    /// The slots, ascending.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = u32> {
        // Not `flat_map`, whose many functions a debug build would compile for each caller's adapters.
        let (mut index, mut word, mut from) = (0, 0u64, 0);
        std::iter::from_fn(
            #[cfg_attr(not(debug_assertions), inline(always))]
            move || {
                if word == 0 {
                    index = self.next_word(from)?;
                    (word, from) = (self.words[index], index + 1);
                }
                let offset = word.trailing_zeros();
                word &= word - 1;
                Some(index as u32 * 64 + offset)
            },
        )
    }

    /// The longest ranges of consecutive slots, ascending.
    pub fn runs(&self) -> impl Iterator<Item = Range<usize>> {
        let mut from = 0;
        std::iter::from_fn(move || {
            let start = match from_bit(self.word(from / 64), from) {
                0 => self
                    .next_word(from / 64 + 1)
                    .map(|index| index * 64 + self.words[index].trailing_zeros() as usize)?,
                rest => from / 64 * 64 + rest.trailing_zeros() as usize,
            };
            let mut index = start / 64;
            let mut holes = from_bit(!self.word(index), start);
            while holes == 0 {
                index += 1;
                holes = !self.word(index);
            }
            from = index * 64 + holes.trailing_zeros() as usize;
            Some(start..from)
        })
    }

    /// Removes the slots that `keep` refuses.
    pub fn retain(&mut self, mut keep: impl FnMut(u32) -> bool) {
        self.retain_words(|index, word| {
            slots_in(index, word).fold(0, |kept, slot| kept | u64::from(keep(slot)) << (slot % 64))
        });
    }

    /// Keeps the bits that `keep` returns for each word in use.
    #[inline]
    pub fn retain_words(&mut self, mut keep: impl FnMut(usize, u64) -> u64) {
        let mut from = 0;
        while let Some(index) = self.next_word(from) {
            self.remove_word(index, !keep(index, self.words[index]));
            from = index + 1;
        }
    }
}

impl Clone for BitSet {
    fn clone(&self) -> Self {
        let mut copy = Self::new();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        self.words.clone_from(&source.words);
        self.summary.clone_from(&source.summary);
        self.top.clone_from(&source.top);
        (self.len, self.end) = (source.len, source.end);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::base::{Chunk, Rng};

    #[test]
    fn agrees_with_a_btree_set() {
        for (seed, span) in [(1, 70), (2, 5_000), (3, 700_000)] {
            let mut rng = Rng::new(seed);
            let (mut bits, mut model) = (BitSet::new(), BTreeSet::new());
            for _ in 0..400 {
                let slot: u32 = rng.range(0..span);
                match rng.range(0..40) {
                    0 => (bits.clear(), model.clear()).0,
                    1 => (bits.retain(|slot| slot % 3 == 0), model.retain(|slot| slot % 3 == 0)).0,
                    2..5 => {
                        let end = slot + rng.range(0..200);
                        bits.insert_range(slot as usize..end as usize);
                        model.extend(slot..end);
                    }
                    5..10 => (bits.mark(slot), model.insert(slot)).0,
                    10..22 => assert_eq!(bits.insert(slot), model.insert(slot)),
                    _ => {
                        let held = model.range(slot..).next().copied().unwrap_or(slot);
                        assert_eq!(bits.remove(held), model.remove(&held));
                    }
                }
                assert!(bits.iter().eq(model.iter().copied()));
                assert!(bits.runs().flatten().eq(model.iter().map(|&slot| slot as usize)));
                let mut copy = BitSet::new();
                Chunk::all_of(&bits).for_each(|chunk| chunk.add_to(&mut copy));
                assert!(copy.iter().eq(model.iter().copied()));
                assert_eq!((copy.len(), copy.end()), (bits.len(), bits.exact_end()));
                assert_eq!((bits.len(), bits.first()), (model.len(), model.first().copied()));
                assert_eq!(bits.exact_end(), model.last().map_or(0, |&last| last as usize + 1));
                assert!(!bits.is_solid() || bits.exact_end() == bits.len());
            }
        }
    }
}
