//! Reading and writing a pool's values by whole words of slots, and without their type.

use super::Pool;
use crate::types::{Slice, Values};

/// Whether the processor runs code that is compiled with `avx2,bmi1,bmi2,popcnt` on x86-64, and as usual elsewhere.
#[inline(always)]
pub fn has_wide_registers() -> bool {
    #[cfg(all(target_arch = "x86_64", not(debug_assertions)))]
    {
        use std::arch::is_x86_feature_detected as has;
        has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt")
    }
    #[cfg(not(all(target_arch = "x86_64", not(debug_assertions))))]
    true
}

/// Runs a loop over blocks with AVX2 where the processor has it. The closure must be `inline(always)` to gain from that.
#[inline(always)]
pub fn with_wide_registers<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(all(target_arch = "x86_64", not(debug_assertions), not(target_feature = "avx2")))]
    if has_wide_registers() {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: the processor has all four, as just checked.
        return unsafe { with_avx2(work) };
    }
    work()
}

impl Pool {
    /// Whether all 64 slots of word `index` are members, and lie side by side.
    #[inline(always)]
    fn is_block(&self, index: usize) -> bool {
        self.is_direct() && self.members.word(index) == u64::MAX
    }

    /// The values of all 64 slots of word `index`, if they lie side by side.
    #[inline(always)]
    pub fn block<T: 'static>(&self, index: usize) -> Option<&[T; 64]> {
        self.assert_holds::<T>();
        // SAFETY: the pool holds `T`, those 64 rows are filled, and `self` stays borrowed.
        self.is_block(index).then(|| unsafe { &*self.values.start().cast::<T>().add(index * 64).cast() })
    }

    /// Every value in slot order: a block where there is one, and else one value at a time.
    pub fn stretches(&self) -> impl Iterator<Item = Slice<'_>> {
        let (mut words, mut index, mut singles) = (self.members.nonzero_words(), 0, 0u64);
        std::iter::from_fn(move || {
            if singles == 0 {
                (index, singles) = words.next()?;
                if self.is_block(index) {
                    singles = 0;
                    // SAFETY: those 64 rows are filled with values of the pool's type, and `self` stays borrowed.
                    return Some(unsafe { Slice::new(self.values.row(index * 64), 64, self.id) });
                }
            }
            let slot = index as u32 * 64 + singles.trailing_zeros();
            singles &= singles - 1;
            self.value(slot)
        })
    }

    #[inline(always)]
    pub fn block_mut<T: 'static>(&mut self, index: usize) -> Option<&mut [T; 64]> {
        self.assert_holds::<T>();
        // SAFETY: the pool holds `T`, those 64 rows are filled, and `self` stays borrowed mutably.
        self.is_block(index).then(|| unsafe { &mut *self.values.start().cast::<T>().add(index * 64).cast() })
    }

    /// Like `insert`, with the last of `values`.
    pub(super) fn insert_untyped(&mut self, slot: u32, values: &mut Values) -> Option<Values> {
        assert!(values.info().id() == self.id);
        let value = values.forget_last();
        let (row, is_new) = self.admit(slot);
        // SAFETY: `values` has given up a value of the pool's type, and stays borrowed. An old member's row is filled until it
        // is taken here, and a new one's is vacant and within the capacity.
        unsafe {
            let old = if is_new { None } else { Some(Values::take_one(self.info, self.values.row(row))) };
            self.values.copy_in(row, value, 1);
            old
        }
    }

    /// The slot must be outside the pack, if there is one.
    pub(super) fn take_untyped(&mut self, slot: u32) -> Option<Values> {
        let (row, last) = self.release_row(slot)?;
        // SAFETY: both rows held values. After the swap, the one to take lies in a row that counts as vacant.
        unsafe {
            self.values.swap(row, last);
            Some(Values::take_one(self.info, self.values.row(last)))
        }
    }
}

/// Asks the processor to bring an address into its cache.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is a hint, and is harmless at any address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    _ = address;
}
