//! Comparing a pool with its copy and bringing the copy up to date, in code made for its type.

use serde::Serialize;

use super::Baselines;
use crate::base::{BitSet, Chunk, Result, slots_in};
use crate::storage::{Pool, with_wide_registers};
use crate::types::{Cloner, Equal, Slice, digest_of, saves_alike};

/// Keeps the slots of a chunk whose values may differ between two pools. It may keep more, since every reader looks at
/// the values again.
type KeepDifferent = fn(&mut Chunk, &Pool, &Pool);
type BoxedKeepDifferent = Box<dyn Fn(&mut Chunk, &Pool, &Pool) + Send + Sync>;

/// `difference` is 0 for values that are the same.
#[inline(always)]
fn keep_different<T: 'static>(chunk: &mut Chunk, values: &Pool, copy: &Pool, difference: impl Fn(&T, &T) -> u32) {
    // Patterns and plain loops, since a debug build compiles each closure and adapter here for every component.
    let differs = |slot| match (values.get(slot), copy.get(slot)) {
        (Some(value), Some(copy)) => difference(value, copy) != 0,
        _ => true,
    };
    let of_word = std::convert::identity(
        #[cfg_attr(not(debug_assertions), inline(always))]
        |index, word: u64| {
            // With few slots, looking up each is quicker than comparing the whole block.
            let blocks =
                if word.count_ones() >= 16 { (values.block::<T>(index), copy.block(index)) } else { (None, None) };
            let mut kept = 0;
            let (Some(values), Some(copies)) = blocks else {
                for slot in slots_in(index, word) {
                    kept |= u64::from(differs(slot)) << (slot % 64);
                }
                return kept;
            };
            // A pass mostly changes nearly all of a block or none of it, and both are quick to tell.
            let difference_at = |row: usize| difference(&values[row], &copies[row]);
            if difference_at(0) != 0 && difference_at(21) != 0 && difference_at(42) != 0 && difference_at(63) != 0 {
                return word;
            }
            let mut any = 0;
            for row in 0..64 {
                any |= difference_at(row);
            }
            for row in 0..if any == 0 { 0 } else { 64 } {
                kept |= u64::from(difference_at(row) != 0) << row;
            }
            word & kept
        },
    );
    with_wide_registers(
        #[cfg_attr(not(debug_assertions), inline(always))]
        || chunk.update(of_word),
    );
}

fn keep_unequal<T: PartialEq + 'static>(chunk: &mut Chunk, values: &Pool, copy: &Pool) {
    keep_different::<T>(chunk, values, copy, |a, b| u32::from(a != b));
}

/// A type's `Clone`, for many values at once.
#[derive(Clone, Copy)]
pub(super) struct Copier {
    pub cloner: Cloner,
    /// Makes the copy hold what the pool does for these slots, be it a value or none.
    pub update: fn(&[u32], &Pool, &mut Pool),
    /// The same for all the slots of one word, if their values lie side by side. Returns whether they do.
    pub update_block: fn(usize, &Pool, &mut Pool) -> bool,
    /// Adds the copy's values for those of these slots that are not in the set, and have no baseline yet.
    pub keep_baselines: fn(&[u32], &BitSet, &Pool, &mut Baselines),
}

impl Copier {
    fn of<T: Clone + 'static>() -> Self {
        Self {
            cloner: Cloner::of::<T>(),
            update: |slots, values, copy| {
                for &slot in slots {
                    match (values.get::<T>(slot), copy.get_mut::<T>(slot)) {
                        (Some(value), Some(copy)) => copy.clone_from(value),
                        (Some(value), None) => _ = copy.insert(slot, value.clone()),
                        (None, _) => copy.discard_unpacked(slot),
                    }
                }
            },
            update_block: |index, values, copy| {
                let (Some(values), Some(copies)) = (values.block::<T>(index), copy.block_mut::<T>(index)) else {
                    return false;
                };
                copies.clone_from_slice(values);
                true
            },
            keep_baselines: |slots, unseen, copy, baselines| {
                for &slot in slots {
                    if let (false, Some(old)) = (unseen.contains(slot) | baselines.has(slot), copy.get::<T>(slot)) {
                        baselines.push(slot, old.clone());
                    }
                }
            },
        }
    }

    /// Like `update`, by whole blocks where it can.
    pub fn update_chunk(&self, chunk: Chunk, values: &Pool, copy: &mut Pool) {
        self.update_blocks_if(|word| word == u64::MAX, chunk, values, copy);
    }

    /// The same, if the chunk's other values are exactly their copies. A whole block is quicker to copy than a few of it.
    pub fn update_chunk_among_equals(&self, chunk: Chunk, values: &Pool, copy: &mut Pool) {
        self.update_blocks_if(|word| word.count_ones() >= 8, chunk, values, copy);
    }

    fn update_blocks_if(&self, is_worth_it: impl Fn(u64) -> bool, mut chunk: Chunk, values: &Pool, copy: &mut Pool) {
        chunk
            .update(|index, word| if is_worth_it(word) && (self.update_block)(index, values, copy) { 0 } else { word });
        chunk.with_slots(|slots| (self.update)(slots, values, copy));
    }
}

/// A type's `Clone` and `PartialEq`, as `changed` needs them.
#[derive(Clone, Copy)]
pub struct Differ {
    pub(super) copier: Copier,
    pub(super) keep_unequal: KeepDifferent,
    /// Takes out the slots whose value is equal to its baseline.
    pub(super) drop_equal: fn(&Baselines, &Pool, &mut BitSet),
    pub(super) equal: Equal,
}

impl Differ {
    pub fn of<T: Clone + PartialEq + 'static>() -> Self {
        Self {
            copier: Copier::of::<T>(),
            keep_unequal: keep_unequal::<T>,
            drop_equal: |baselines, values, changed| {
                for (slot, before) in baselines.typed::<T>() {
                    if values.get(slot) == Some(before) {
                        changed.remove(slot);
                    }
                }
            },
            equal: |a, b| a.of::<T>() == b.of::<T>(),
        }
    }
}

/// Attached to a plain type whose every bit the derive can compare. A value that passes has not changed for any reader.
pub struct ExactForm {
    pub(super) copier: Copier,
    pub(super) keep_different: BoxedKeepDifferent,
    /// Whether the comparison sees into every field. It needs a value to tell.
    pub(super) is_exact: Box<dyn Fn(Slice<'_>) -> bool + Send + Sync>,
}

impl ExactForm {
    pub fn of<T: Clone + PartialEq + 'static>(
        of_fields: impl Fn(&T, &T) -> Option<u32> + Copy + Send + Sync + 'static,
    ) -> Self {
        // A value that is not equal to itself, such as NaN, counts as changed whenever it is borrowed mutably.
        #[expect(clippy::eq_op, reason = "see above")]
        let difference = move |value: &T, copy: &T| of_fields(value, copy).unwrap_or(1) | u32::from(value != value);
        Self {
            copier: Copier::of::<T>(),
            keep_different: Box::new(move |chunk, values, copy| keep_different(chunk, values, copy, difference)),
            is_exact: Box::new(move |values| {
                values.of().first().is_some_and(|value| of_fields(value, value).is_some())
            }),
        }
    }
}

type DigestWord = fn(&Pool, usize, u64, Option<&[u64; 64]>, &mut [u64; 64]) -> Result<u64, String>;

/// Attached to a serializable type. It sees what a save does, which `PartialEq` may not: `0.0 == -0.0`.
pub struct SavedForm {
    pub(super) copier: Copier,
    pub(super) keep_different: KeepDifferent,
    pub(super) digest_word: DigestWord,
}

impl SavedForm {
    pub fn of<T: Clone + Serialize + 'static>() -> Self {
        Self {
            copier: Copier::of::<T>(),
            keep_different: |chunk, values, copy| {
                keep_different::<T>(chunk, values, copy, |a, b| u32::from(!saves_alike(a, b)));
            },
            digest_word: digest_word::<T>,
        }
    }

    /// For a type whose values are equal just if they are saved alike.
    pub fn by_equality<T: Clone + Eq + Serialize + 'static>() -> Self {
        Self { copier: Copier::of::<T>(), keep_different: keep_unequal::<T>, digest_word: digest_word::<T> }
    }
}

/// Hashes these members of word `index`. Returns those whose digest may differ from the `known` one, and writes each of
/// theirs to its position in `digests`.
fn digest_word<T: Serialize + 'static>(
    values: &Pool,
    index: usize,
    word: u64,
    known: Option<&[u64; 64]>,
    digests: &mut [u64; 64],
) -> Result<u64, String> {
    let (Some(block), Some(known), u64::MAX) = (values.block::<T>(index), known, word) else {
        for slot in slots_in(index, word) {
            digests[slot as usize % 64] = if let Some(value) = values.get::<T>(slot) { digest_of(value)? } else { 0 };
        }
        return Ok(word);
    };
    let mut differing = 0;
    // Few differ as a rule, so four at a time share one branch.
    for group in 0..16 {
        let (first, mut new, mut unlike) = (4 * group, [0; 4], 0);
        for offset in 0..4 {
            new[offset] = digest_of(&block[first + offset])?;
            unlike |= new[offset] ^ known[first + offset];
        }
        if unlike != 0 {
            digests[first..first + 4].copy_from_slice(&new);
            for offset in 0..4 {
                differing |= u64::from(new[offset] != known[first + offset]) << (first + offset);
            }
        }
    }
    Ok(differing)
}
