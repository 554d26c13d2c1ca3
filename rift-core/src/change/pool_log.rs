//! The log of one pool.

use std::sync::Arc;

use super::compare::Copier;
use super::{Baselines, Differ, ExactForm, SavedForm, Watcher};
use crate::base::{Audience, BitSet, Chunk, FirstPanic, Listing, ToList};
use crate::storage::{Observers, Pool};
use crate::types::Equal;

/// What has been touched in one pool since its last sweep.
#[derive(Default)]
pub struct Marks {
    /// The slots that gained or lost the component. One that has it now has arrived.
    pub moved: BitSet,
    /// The slots whose value was borrowed mutably or replaced.
    pub written: BitSet,
}

/// Which changes a reader wants to hear of.
#[derive(Clone, Copy, PartialEq)]
pub enum Interest {
    /// Arrivals and departures.
    Membership,
    /// Changes of any bit of a value, since the reader runs user code on it. Not arrivals and departures.
    Values,
    /// Arrivals, departures, and changes of what a save holds of a value.
    Saved,
    /// Arrivals, departures and every mutable borrow, which takes no copy of the pool.
    Touches,
    /// Nothing for now, which costs nothing.
    Paused,
}

#[derive(Default)]
pub struct PoolLog {
    /// For each reader but the watchers: the slots that it has yet to look at.
    readers: Vec<(Interest, BitSet)>,
    pub(super) watchers: Vec<Watcher>,
    /// The values as of the last sweep. It is kept only where comparing with it is needed, or is exact and so saves work.
    copy: Option<Pool>,
    /// Unknown until a system with `changed` is linked, which after a load can be later than the first sweep.
    differ: Option<Differ>,
    /// The type's exact comparison, once a value has shown whether it has one.
    exact: Option<Option<&'static ExactForm>>,
    /// Whether the readers have changed since the last sweep, so that the next may have to make the copy.
    has_new_readers: bool,
}

impl PoolLog {
    pub fn watchers(&self) -> &[Watcher] {
        &self.watchers
    }

    fn compares(&self) -> bool {
        self.watchers.iter().any(|watcher| watcher.baselines.is_some())
    }

    fn follows_values(&self) -> bool {
        self.compares() || self.has_reader(|interest| matches!(interest, Interest::Values | Interest::Saved))
    }

    fn has_readers(&self) -> bool {
        self.has_reader(|interest| interest != Interest::Paused) || !self.watchers.is_empty()
    }

    fn has_reader(&self, is_wanted: impl Fn(Interest) -> bool) -> bool {
        self.readers.iter().any(|&(interest, _)| is_wanted(interest))
    }

    /// Tells the pool what to mark from now on, after the readers have changed.
    pub(super) fn subscribe(&mut self, values: &Pool) {
        self.has_new_readers = true;
        if self.follows_values() {
            return values.set_observers(Observers::VALUES);
        }
        values.set_observers(match self.has_readers() {
            _ if self.has_reader(|interest| interest == Interest::Touches) => Observers::VALUES,
            true => Observers::MEMBERSHIP,
            false => Observers::NONE,
        });
        // Nothing compares with it any more, so it would go stale.
        self.copy = None;
    }

    pub(super) fn follow(&mut self, interest: Interest, unread: BitSet) -> usize {
        self.readers.push((interest, unread));
        self.readers.len() - 1
    }

    #[cfg(feature = "journal")]
    pub(super) fn set_interest(&mut self, reader: usize, interest: Interest) {
        self.readers[reader].0 = interest;
    }

    #[inline]
    pub(super) fn unread(&mut self, reader: usize) -> &mut BitSet {
        &mut self.readers[reader].1
    }

    fn position_of(&self, listing: &Listing) -> Option<usize> {
        self.watchers.iter().position(|watcher| *watcher.listing == *listing)
    }

    pub(super) fn watch(&mut self, values: &Pool, listing: &Arc<Listing>, differ: Option<Differ>) -> usize {
        let index = self.position_of(listing).unwrap_or_else(|| {
            self.watchers.push(Watcher::new(listing.clone(), values.members().clone(), None));
            self.watchers.len() - 1
        });
        self.differ = self.differ.or(differ);
        let baselines = &mut self.watchers[index].baselines;
        *baselines = differ.map(|_| baselines.take().unwrap_or_else(|| Baselines::new(values.info())));
        index
    }

    pub(super) fn fork(&mut self, listing: &Listing, twin: &Arc<Listing>) {
        if let (Some(index), None) = (self.position_of(listing), self.position_of(twin)) {
            let mut fork = self.watchers[index].clone();
            fork.listing = twin.clone();
            self.watchers.push(fork);
        }
    }

    pub(super) fn find_changed(&mut self, watcher: usize, values: &Pool) {
        if let Some(differ) = &self.differ {
            self.watchers[watcher].find_changed(values, differ);
        }
    }

    /// The type's `PartialEq`, if a system with `changed` has shown it. A derive cannot see it for a generic type.
    pub fn equal(&self) -> Option<Equal> {
        self.differ.map(|differ| differ.equal)
    }

    /// `None` unless the log is to keep a copy.
    fn copier(&self, values: &Pool) -> Option<Copier> {
        match self.exact.flatten() {
            Some(exact) if self.follows_values() => Some(exact.copier),
            _ if !self.compares() => None,
            _ => self
                .differ
                .map(|differ| differ.copier)
                .or_else(|| Some(values.info().attachment::<SavedForm>()?.copier)),
        }
    }

    /// `is_writer` knows the watchers of a system that has just run, which need no baselines for its own writes.
    #[inline]
    pub(super) fn sweep(&mut self, marks: &mut Marks, values: &Pool, is_writer: &dyn Fn(usize) -> bool) {
        if !marks.moved.is_empty() || !marks.written.is_empty() || self.has_new_readers {
            self.sweep_marks(marks, values, is_writer);
        }
    }

    fn sweep_marks(&mut self, marks: &mut Marks, values: &Pool, is_writer: &dyn Fn(usize) -> bool) {
        if let (None, Some(value)) = (self.exact, values.members().first().and_then(|slot| values.value(slot))) {
            self.exact = Some(values.info().attachment::<ExactForm>().filter(|form| (form.is_exact)(value)));
        }
        let copier = self.copier(values);
        if copier.is_none() {
            self.copy = None;
        }
        if !marks.moved.is_empty() {
            self.log_moves(&marks.moved, values, copier.as_ref());
        }
        for written in Chunk::all_of(&marks.written) {
            self.log_writes(written.within(values.members()).outside(&marks.moved), values, copier.as_ref(), is_writer);
        }
        if let (None, Some(copier)) = (&self.copy, copier) {
            self.copy = Some(values.cloned(&values.info().cloner.unwrap_or(copier.cloner)));
        }
        marks.moved.clear();
        marks.written.clear();
        self.has_new_readers = false;
    }

    fn log_moves(&mut self, moved: &BitSet, values: &Pool, copier: Option<&Copier>) {
        let readers =
            self.readers.iter_mut().filter(|(interest, _)| !matches!(interest, Interest::Values | Interest::Paused));
        for (_, unread) in readers {
            unread.insert_all(moved);
        }
        for watcher in &mut self.watchers {
            watcher.log_moves(moved, values.members());
        }
        let (Some(copy), Some(copier)) = (&mut self.copy, copier) else { return };
        for moved in Chunk::all_of(moved) {
            copier.update_chunk(moved, values, copy);
        }
        copy.release_if_drained();
    }

    fn log_writes(
        &mut self,
        written: Chunk,
        values: &Pool,
        copier: Option<&Copier>,
        is_writer: &dyn Fn(usize) -> bool,
    ) {
        let changed = self.changed_among(written, values);
        // Only an exact comparison can tell a group that it need not look.
        let for_user_code = if let Some(Some(_)) = self.exact { changed } else { written };
        for (interest, unread) in &mut self.readers {
            match interest {
                Interest::Membership | Interest::Paused => {}
                Interest::Touches => written.add_to(unread),
                Interest::Values => for_user_code.add_to(unread),
                Interest::Saved => changed.add_to(unread),
            }
        }
        let (Some(copy), Some(copier), false) = (&mut self.copy, copier, changed.is_empty()) else { return };
        let lags = |index: usize, watcher: &Watcher| watcher.baselines.is_some() && !is_writer(index);
        if !(0..self.watchers.len()).any(|index| lags(index, &self.watchers[index])) {
            return match self.exact {
                Some(Some(_)) => copier.update_chunk_among_equals(changed, values, copy),
                _ => copier.update_chunk(changed, values, copy),
            };
        }
        changed.with_slots(|slots| {
            for (index, watcher) in self.watchers.iter_mut().enumerate() {
                if lags(index, watcher) {
                    watcher.keep_baselines(slots, copy, copier);
                }
            }
            (copier.update)(slots, values, copy);
        });
    }

    /// The written slots whose value may differ from the copy, for `changed` or in a save.
    fn changed_among(&self, written: Chunk, values: &Pool) -> Chunk {
        let mut changed = written;
        match (&self.copy, self.exact, &self.differ) {
            (Some(copy), Some(Some(exact)), _) => (exact.keep_different)(&mut changed, values, copy),
            (Some(copy), _, Some(differ)) => {
                (differ.keep_unequal)(&mut changed, values, copy);
                if let Some(saved) = values.info().attachment::<SavedForm>() {
                    let mut equal = written.either(changed);
                    (saved.keep_different)(&mut equal, values, copy);
                    changed = changed.either(equal);
                }
            }
            _ => {}
        }
        changed
    }

    pub fn discard(self, panics: &mut FirstPanic) {
        panics.drop_each(self.copy);
        panics.drop_each(self.watchers);
    }

    /// This log, which has just been swept, as it will be once `new` has replaced `old`. Its readers hear of the
    /// differences between the two as of any other changes, but `lasting` take the place of the tick's watchers.
    ///
    /// All the user code of a restore runs in here, while the world is still untouched.
    pub fn continued_in(&self, old: &Pool, new: &Pool, unlike: &BitSet, mut lasting: Vec<Watcher>) -> Self {
        let watchers = self.watchers.iter().filter(|watcher| watcher.listing.audience == Audience::Render);
        let mut log =
            Self { readers: self.readers.clone(), watchers: watchers.cloned().to_list(), copy: None, ..*self };
        let mut marks = Marks::default();
        if log.has_readers() {
            for (index, _) in old.members().nonzero_words().chain(new.members().nonzero_words()) {
                let (before, after) = (old.members().word(index), new.members().word(index));
                marks.moved.insert_word(index, (before ^ after) | (after & unlike.word(index)));
            }
        }
        if log.follows_values() {
            marks.written.clone_from(new.members());
            log.copy = self
                .copy
                .as_ref()
                .zip(self.copier(old))
                .map(|(copy, copier)| copy.cloned(&old.info().cloner.unwrap_or(copier.cloner)));
        }
        log.sweep(&mut marks, new, &|_| false);
        log.watchers.append(&mut lasting);
        log.has_new_readers = true;
        log.sweep(&mut marks, new, &|_| false);
        log
    }
}
