use std::marker::PhantomData;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Remembers the process-wide number of the component `T`, so that finding its pool needs no hashing.
#[doc(hidden)]
pub struct TypeKey<T> {
    index: AtomicU32,
    marker: PhantomData<fn(T) -> T>,
}

impl<T> TypeKey<T> {
    #[expect(clippy::new_without_default, reason = "it is only made in a `static`")]
    pub const fn new() -> Self {
        Self { index: AtomicU32::new(u32::MAX), marker: PhantomData }
    }

    /// Past the end of every table until it is set.
    #[inline]
    pub(super) fn index(&self) -> usize {
        self.index.load(Relaxed) as usize
    }

    pub(super) fn set(&self, index: u32) {
        self.index.store(index, Relaxed);
    }
}
