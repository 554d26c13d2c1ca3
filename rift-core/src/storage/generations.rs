//! The generation of each slot, which tells a handle of its present entity from those of earlier ones.

use std::hint::select_unpredictable;
use std::num::NonZeroU32;
use std::ops::Deref;

use crate::base::{Entity, ToList, release_spare};

#[derive(Default)]
pub struct Generations {
    all: Vec<NonZeroU32>,
    /// Each generation again, or 0 where it takes more than a byte. Checking a handle at random mostly waits for memory,
    /// and this table stays in the cache where the other would not.
    short: Vec<u8>,
}

#[inline]
fn shortened(generation: NonZeroU32) -> u8 {
    generation.get().try_into().unwrap_or(0)
}

impl Generations {
    pub fn new(all: Vec<NonZeroU32>) -> Self {
        Self { short: all.iter().copied().map(shortened).to_list(), all }
    }

    #[inline]
    pub fn set(&mut self, slot: u32, generation: NonZeroU32) {
        (self.all[slot as usize], self.short[slot as usize]) = (generation, shortened(generation));
    }

    /// Adds slots in their first generation.
    #[inline]
    pub fn add(&mut self, count: usize) {
        self.all.resize(self.all.len() + count, NonZeroU32::MIN);
        self.short.resize(self.short.len() + count, shortened(NonZeroU32::MIN));
    }

    #[inline(always)]
    pub fn checker(&self) -> HandleChecker<'_> {
        HandleChecker { short: &self.short, generations: self }
    }

    /// Both tables, which have one length.
    #[inline(always)]
    pub fn raw_parts(&self) -> (*const NonZeroU32, *const u8) {
        (self.all.as_ptr(), self.short.as_ptr())
    }

    pub fn copy_from(&mut self, source: &Self) {
        self.all.clone_from(&source.all);
        self.short.clone_from(&source.short);
    }

    pub fn release_memory(&mut self) {
        release_spare(&mut self.all, 0);
        release_spare(&mut self.short, 0);
    }
}

impl Deref for Generations {
    type Target = [NonZeroU32];

    #[inline(always)]
    fn deref(&self) -> &[NonZeroU32] {
        &self.all
    }
}

/// What a loop keeps in registers to check handles.
#[derive(Clone, Copy)]
pub struct HandleChecker<'w> {
    short: &'w [u8],
    generations: &'w Generations,
}

/// Knows that a handle is its slot's latest if that takes one look, and else leaves the question open.
#[derive(Clone, Copy, Default)]
pub struct QuickChecker<'w>(&'w [u8]);

impl QuickChecker<'_> {
    #[inline(always)]
    pub fn vouches_for(self, Entity { slot, generation }: Entity) -> bool {
        self.0.get(slot as usize).is_some_and(|&short| u32::from(short) == generation.get())
    }
}

impl<'w> HandleChecker<'w> {
    pub fn quick(self) -> QuickChecker<'w> {
        QuickChecker(self.short)
    }

    /// Whether the handle's slot has not been reused since.
    #[inline(always)]
    pub fn is_latest(self, Entity { slot, generation }: Entity) -> bool {
        let Some(&short) = self.short.get(slot as usize) else { return false };
        u32::from(short) == generation.get() || {
            std::hint::cold_path();
            short == 0 && self.generations.get(slot as usize) == Some(&generation)
        }
    }
}

/// Where one slot's generation lies in both tables. Nothing is fetched until it is asked for.
#[derive(Clone, Copy)]
pub struct LazyGeneration<'w> {
    pub full: &'w NonZeroU32,
    pub short: &'w u8,
}

impl LazyGeneration<'_> {
    pub const FIRST: Self = Self { full: &NonZeroU32::MIN, short: &1 };

    /// For a slot here and there. A loop that asks for every slot does better with `full`.
    #[inline(always)]
    pub fn get(self) -> NonZeroU32 {
        // Choosing the address takes no branch, and touches the long table only where the short one has no answer.
        let long = select_unpredictable(*self.short == 0, self.full, &NonZeroU32::MIN);
        (*long).max(NonZeroU32::new((*self.short).into()).unwrap_or(NonZeroU32::MIN))
    }
}
