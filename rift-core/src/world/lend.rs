//! Handing `&mut World` to user code in the middle of an operation.
//!
//! That code may panic or move the world away, so the marks live behind an `Arc` that a guard resets either way.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::World;
use crate::base::{Error, Result};

#[derive(Default)]
pub(super) struct Loans {
    lent: AtomicBool,
    applying_hooks: AtomicBool,
}

pub(super) struct Mark {
    loans: Arc<Loans>,
    flag: fn(&Loans) -> &AtomicBool,
    before: bool,
}

impl Drop for Mark {
    fn drop(&mut self) {
        (self.flag)(&self.loans).store(self.before, Relaxed);
    }
}

impl World {
    fn mark(&self, flag: fn(&Loans) -> &AtomicBool) -> Mark {
        let before = flag(&self.deferred.loans).load(Relaxed);
        flag(&self.deferred.loans).store(true, Relaxed);
        Mark { loans: self.deferred.loans.clone(), flag, before }
    }

    pub(crate) fn lend<R>(&mut self, user_code: impl FnOnce(&mut World) -> R) -> R {
        let _lent = self.mark(|loans| &loans.lent);
        user_code(self)
    }

    /// `None` if hooks' commands are being applied already.
    pub(super) fn mark_applying_hooks(&self) -> Option<Mark> {
        Some(self.mark(|loans| &loans.applying_hooks)).filter(|mark| !mark.before)
    }

    #[inline]
    pub(super) fn is_lent(&self) -> bool {
        self.deferred.loans.lent.load(Relaxed)
    }

    pub(crate) fn check_between_ticks(&self, action: &'static str) -> Result<()> {
        if self.is_lent() { Err(Error::InsideTick { action }) } else { Ok(()) }
    }
}
