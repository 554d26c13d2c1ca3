//! What a group keeps beside its members so that it can find them: by key, or by position.

use std::any::Any;
use std::sync::Arc;

use super::Scan;
use crate::base::BitSet;
use crate::space::{Coordinates, Space};
use crate::storage::Pool;

/// Slots, each filed under a value that user code gives.
pub trait Filing: Send + Sync + 'static {
    type Key: PartialEq + 'static;

    /// What each slot is filed under.
    fn filed(&self) -> &Pool;

    fn set(&mut self, slot: u32, key: Self::Key);

    fn remove(&mut self, slot: u32);

    /// Lets lookups see what has been set and removed.
    fn settle(&mut self);
}

/// A group's `key` or `position`, in a loop that is made for it.
pub trait KeySource<F>: Send + Sync {
    /// Calls [`Filing::set`] for each of these members whose key may not be the filed one.
    fn file(&self, scan: Scan<'_>, slots: &BitSet, filing: &mut F);
}

pub struct Index<F> {
    pub source: Arc<dyn KeySource<F>>,
    pub filing: F,
}

/// An [`Index`] without its type.
pub trait AnyIndex: Any + Send + Sync {
    /// Files these members under their present keys.
    fn file(&mut self, scan: Scan<'_>, slots: &BitSet);
    fn remove(&mut self, slots: &[u32]);
    fn settle(&mut self);
}

impl<F: Filing> AnyIndex for Index<F> {
    fn file(&mut self, scan: Scan<'_>, slots: &BitSet) {
        self.source.file(scan, slots, &mut self.filing);
    }

    fn remove(&mut self, slots: &[u32]) {
        slots.iter().for_each(|&slot| self.filing.remove(slot));
    }

    fn settle(&mut self) {
        self.filing.settle();
    }
}

impl<P: Coordinates> Filing for Space<P> {
    type Key = P;

    #[inline(always)]
    fn filed(&self) -> &Pool {
        self.positions()
    }

    #[inline(always)]
    fn set(&mut self, slot: u32, position: P) {
        self.set(slot, position);
    }

    fn remove(&mut self, slot: u32) {
        self.remove(slot);
    }

    fn settle(&mut self) {
        self.settle();
    }
}
