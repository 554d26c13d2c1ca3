//! The members of a group that share one key.

use std::collections::{BTreeSet, btree_set};
use std::hint::select_unpredictable;
use std::mem::replace;

/// So many fit in the room that a list takes, beside the tag.
const FEW: usize = 7;
/// Fills the places of `Few` that are not in use. No entity has this slot, and it sorts last.
const VACANT: u32 = u32::MAX;
/// Up to this length, one loop that steps through a list beats a search and a call to move its tail.
const MOST_TO_STEP_THROUGH: usize = 24;
/// A tree takes over from a longer list when one slot comes or goes, since moving the list's tail would cost too much.
const MOST_IN_A_LIST: usize = 4096;

/// Ascending slots.
pub(super) enum Bucket {
    /// Each edit rewrites all its places, and so takes no branch on how many are in use.
    Few([u32; FEW]),
    List(Vec<u32>),
    Tree(BTreeSet<u32>),
}

#[inline(always)]
fn count_of(few: &[u32; FEW]) -> usize {
    few.iter().map(|&slot| usize::from(slot != VACANT)).sum()
}

/// Puts `slot` in its place, and returns the highest, which that pushes out.
#[inline(always)]
fn shift_in(slots: &mut [u32], slot: u32) -> u32 {
    slots.iter_mut().fold(slot, |carried, other| carried.max(replace(other, carried.min(*other))))
}

/// Closes the gap of `slot`, and puts `last` at the end.
#[inline(always)]
fn shift_out(slots: &mut [u32], slot: u32, last: u32) {
    slots.iter_mut().rfold(last, |next, other| replace(other, select_unpredictable(*other < slot, *other, next)));
}

impl Bucket {
    pub const EMPTY: Self = Self::Few([VACANT; FEW]);

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        match self {
            Self::Few(slots) => slots[0] == VACANT,
            Self::List(slots) => slots.is_empty(),
            Self::Tree(slots) => slots.is_empty(),
        }
    }

    #[inline(always)]
    pub fn slots(&self) -> BucketSlots<'_> {
        match self {
            Self::Few(slots) => BucketSlots { list: slots[..count_of(slots)].iter(), tree: None },
            Self::List(slots) => BucketSlots { list: slots.iter(), tree: None },
            Self::Tree(slots) => BucketSlots { list: [].iter(), tree: Some(Box::new(slots.iter())) },
        }
    }

    /// Returns whether it keeps memory of its own, which a list that has used it well is likely to need again.
    #[inline(always)]
    pub fn clear(&mut self) -> bool {
        match self {
            Self::List(slots) if slots.capacity() <= 4 * slots.len() => slots.clear(),
            _ => *self = Self::EMPTY,
        }
        matches!(self, Self::List(_))
    }

    /// Adds a slot that is higher than all the others.
    #[inline(always)]
    pub fn push(&mut self, slot: u32) {
        match self {
            Self::List(slots) => slots.push(slot),
            _ => self.insert(slot),
        }
    }

    #[inline(always)]
    pub fn insert(&mut self, slot: u32) {
        match self {
            Self::Few(slots) if slots[FEW - 1] == VACANT => _ = shift_in(slots, slot),
            _ => self.insert_among_many(slot),
        }
    }

    /// It holds the slot. Returns whether it is now empty.
    #[inline(always)]
    pub fn remove(&mut self, slot: u32) -> bool {
        let Self::Few(slots) = self else { return self.remove_among_many(slot) };
        shift_out(slots, slot, VACANT);
        slots[0] == VACANT
    }

    // Inline, so that in a debug build only a program with a keyed group compiles the tree.
    #[cfg_attr(debug_assertions, inline)]
    fn insert_among_many(&mut self, slot: u32) {
        match self {
            Self::Few(few) => {
                let highest = shift_in(few, slot);
                let mut slots = Vec::with_capacity(2 * FEW);
                slots.extend(few.iter().chain([&highest]));
                *self = Self::List(slots);
            }
            Self::List(slots) if slots.len() < MOST_TO_STEP_THROUGH => {
                let highest = shift_in(slots, slot);
                slots.push(highest);
            }
            Self::List(slots) if slots.len() <= MOST_IN_A_LIST => {
                slots.insert(slots.partition_point(|&other| other < slot), slot);
            }
            Self::List(slots) => *self = Self::Tree(slots.iter().copied().chain([slot]).collect()),
            Self::Tree(slots) => _ = slots.insert(slot),
        }
    }

    #[cfg_attr(debug_assertions, inline)]
    fn remove_among_many(&mut self, slot: u32) -> bool {
        match self {
            Self::Few(slots) => shift_out(slots, slot, VACANT),
            Self::List(slots) if slots.len() < MOST_TO_STEP_THROUGH => {
                let last = slots.pop().unwrap_or_default();
                shift_out(slots, slot, last);
                // Some way below what would fit, so that one that hovers there does not allocate each time.
                if slots.len() < FEW - 1 {
                    *self = Self::Few(std::array::from_fn(|place| slots.get(place).copied().unwrap_or(VACANT)));
                }
            }
            Self::List(slots) if slots.len() <= MOST_IN_A_LIST => {
                slots.remove(slots.partition_point(|&other| other < slot));
            }
            Self::List(slots) => *self = Self::Tree(slots.iter().copied().filter(|&other| other != slot).collect()),
            Self::Tree(slots) => _ = slots.remove(&slot),
        }
        self.is_empty()
    }
}

/// The slots of a bucket. A tree's iterator is large and rare, so it stays out of the loops that read lists.
#[derive(Default)]
pub struct BucketSlots<'b> {
    list: std::slice::Iter<'b, u32>,
    tree: Option<Box<btree_set::Iter<'b, u32>>>,
}

impl Iterator for BucketSlots<'_> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        match (self.list.next(), &mut self.tree) {
            (Some(&slot), _) => Some(slot),
            (None, None) => None,
            (None, Some(tree)) => {
                std::hint::cold_path();
                tree.next().copied()
            }
        }
    }
}
