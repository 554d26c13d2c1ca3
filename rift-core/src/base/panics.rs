//! Finishing an operation although user code panicked in the middle of it.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Mutex, PoisonError};

/// Holds a panic of user code back until an operation has finished.
#[derive(Default)]
#[doc(hidden)]
pub struct FirstPanic(Option<Box<dyn Any + Send>>);

impl FirstPanic {
    /// Runs `user_code`, and returns its result unless it panicked.
    #[inline(always)]
    pub fn catch<R>(&mut self, user_code: impl FnOnce() -> R) -> Option<R> {
        match catch_unwind(AssertUnwindSafe(user_code)) {
            Ok(result) => Some(result),
            Err(payload) => {
                self.hold(payload);
                None
            }
        }
    }

    /// Drops the items one by one. Within one `drop`, a second panic would abort the process.
    pub fn drop_each<T>(&mut self, items: impl IntoIterator<Item = T>) {
        let mut items = items.into_iter();
        self.finish(&mut || {
            for item in &mut items {
                drop(item);
            }
        });
    }

    /// Calls `work` again after each panic, until it returns.
    fn finish(&mut self, work: &mut dyn FnMut()) {
        while self.catch(&mut *work).is_none() {}
    }

    #[cold]
    fn hold(&mut self, payload: Box<dyn Any + Send>) {
        self.0.get_or_insert(payload);
    }

    #[inline(always)]
    pub fn is_held(&self) -> bool {
        self.0.is_some()
    }

    /// Takes over the panic of `later`, unless this has one already.
    pub fn merge(&mut self, later: Self) {
        self.0 = self.0.take().or(later.0);
    }

    /// Lets the panic unwind, if there was one.
    #[inline(always)]
    pub fn resume(self) {
        if let Some(payload) = self.0 {
            resume_unwind(payload);
        }
    }
}

/// Makes a value `Sync` by giving it out only through `&mut`. The mutex is never locked.
#[derive(Default)]
pub struct Unshared<T>(Mutex<T>);

impl<T> Unshared<T> {
    #[inline(always)]
    pub fn get(&mut self) -> &mut T {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}
