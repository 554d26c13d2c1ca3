use std::any::Any;

use super::{AnyIndex, Buckets, Filing, Filter, Index, Key, Scan};
use crate::base::{BitSet, Chunk};
use crate::change::{ChangeLog, Cursor, Interest};
use crate::selection::{Presence, Selection};
use crate::space::{Coordinates, Space};
use crate::storage::{PoolId, Storage};

/// One group in one world.
pub struct GroupState {
    filter: Filter,
    /// The pool of each term. A missing one is looked for again whenever the world has met new types.
    pools: Vec<Option<PoolId>>,
    pools_in_world: usize,
    selection: Selection,
    /// In the logs of the pools that decide membership by who has them, and of those that do by their values.
    membership_cursors: Vec<Cursor>,
    value_cursors: Vec<Cursor>,
    /// Only a group that requires nothing, so that a bare spawn joins it, reads spawns and despawns.
    lives_reader: Option<usize>,
    members: BitSet,
    indexes: Vec<Box<dyn AnyIndex>>,
    /// The slots to look at again, and those of them that pass the filter.
    dirty: BitSet,
    passing: BitSet,
    /// Set while user code files keys. If a panic leaves it set, an index may be half changed, and all are built anew.
    is_filing: bool,
    /// The slots where an entity may have joined or left since this was last emptied.
    pub turnover: BitSet,
}

impl GroupState {
    pub fn new(filter: Filter, storage: &Storage, changes: &mut ChangeLog) -> Self {
        let requires_nothing = filter.terms.iter().all(|term| term.presence != Presence::Required);
        let mut group = Self {
            pools: vec![None; filter.terms.len()],
            pools_in_world: 0,
            selection: Selection::default(),
            membership_cursors: vec![changes.follow(storage, PoolId::INACTIVE, Interest::Membership)],
            value_cursors: Vec::new(),
            lives_reader: requires_nothing.then(|| changes.follow_lives(&storage.entities)),
            members: BitSet::new(),
            indexes: filter.new_indexes(),
            dirty: BitSet::new(),
            passing: BitSet::new(),
            is_filing: false,
            turnover: BitSet::new(),
            filter,
        };
        group.follow_new_pools(storage, changes);
        group
    }

    /// Current after `refresh`.
    #[inline]
    pub fn members(&self) -> &BitSet {
        &self.members
    }

    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    #[cold]
    fn follow_new_pools(&mut self, storage: &Storage, changes: &mut ChangeLog) {
        let pools = self.filter.pools(storage);
        for (index, term) in self.filter.terms.iter().enumerate() {
            if let (None, Some(pool)) = (self.pools[index], pools[index]) {
                self.membership_cursors.push(changes.follow(storage, pool, Interest::Membership));
                if self.filter.reads_values() && term.presence != Presence::Excluded {
                    self.value_cursors.push(changes.follow(storage, pool, Interest::Values));
                }
            }
        }
        (self.selection, self.pools, self.pools_in_world) =
            (self.filter.selection(&pools), pools, storage.pool_count());
    }

    /// Looks again at whatever the change log names. After a panic in `where` or `key`, the next call does it over.
    #[inline]
    pub fn refresh(&mut self, storage: &Storage, changes: &mut ChangeLog) {
        if self.pools_in_world != storage.pool_count() {
            self.follow_new_pools(storage, changes);
        }
        let mut take_moves = |unread: &mut BitSet| {
            if !unread.is_empty() {
                // The slot may hold another entity now, which is a leave and a join even if both are members.
                unread
                    .nonzero_words()
                    .for_each(|(index, word)| self.turnover.insert_word(index, word & self.members.word(index)));
                unread.drain_into(&mut self.dirty);
            }
        };
        for &cursor in &self.membership_cursors {
            take_moves(changes.unread(storage, cursor));
        }
        if let Some(reader) = self.lives_reader {
            take_moves(changes.unread_lives(reader));
        }
        for &cursor in &self.value_cursors {
            let unread = changes.unread(storage, cursor);
            if !unread.is_empty() {
                unread.drain_into(&mut self.dirty);
            }
        }
        if !self.dirty.is_empty() {
            self.sift(storage);
        }
    }

    fn sift(&mut self, storage: &Storage) {
        if self.is_filing {
            self.dirty.insert_all(&self.members);
            self.indexes = self.filter.new_indexes();
        }
        let (matches, scan) =
            (self.selection.matches(storage), Scan { terms: &self.filter.terms, pools: &self.pools, storage });
        self.passing.clear();
        for dirty in Chunk::all_of(&self.dirty) {
            dirty.among(matches.words_from(dirty.first_word())).add_to(&mut self.passing);
        }
        for predicate in &self.filter.predicates {
            predicate.retain(scan, &mut self.passing);
        }

        self.is_filing = true;
        for index in &mut self.indexes {
            index.file(scan, &self.passing);
        }
        for dirty in Chunk::all_of(&self.dirty) {
            let flipped = dirty.within(&self.members).either(dirty.within(&self.passing));
            if flipped.is_empty() {
                continue;
            }
            flipped.add_to(&mut self.turnover);
            let left = flipped.within(&self.members);
            for index in &mut self.indexes {
                left.with_slots(|slots| index.remove(slots));
            }
            flipped.either(left).add_to(&mut self.members);
            for (index, word) in left.words() {
                self.members.remove_word(index, word);
            }
        }
        for index in &mut self.indexes {
            index.settle();
        }
        self.is_filing = false;
        self.dirty.clear();
    }

    #[inline]
    fn filing<F: Filing>(&self) -> &F {
        let index = self.indexes.iter().find_map(|index| (&**index as &dyn Any).downcast_ref::<Index<F>>());
        &index.expect("only `group!` should implement `KeyedBy` and `PositionedBy`").filing
    }

    #[inline]
    pub fn buckets<K: Key>(&self) -> &Buckets<K> {
        self.filing()
    }

    #[inline]
    pub fn space<P: Coordinates>(&self) -> &Space<P> {
        self.filing()
    }
}
