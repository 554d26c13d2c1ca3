use std::any::Any;

use super::filter::Presence;
use super::index::{AnyIndex, Index};
use super::{Filter, Key};
use crate::bitset::BitSet;
use crate::storage::{PoolId, Storage};

/// One group in one world.
pub struct GroupState {
    filter: Filter,
    pools: Vec<Option<PoolId>>,
    members: BitSet,
    index: Option<Box<dyn AnyIndex>>,
    /// The slots to look at again.
    pub dirty: BitSet,
}

impl GroupState {
    pub fn new(filter: Filter, storage: &Storage) -> Self {
        let (pools, index) = (filter.pools(storage), filter.new_index.as_ref().map(|new_index| new_index()));
        let mut group = Self { filter, pools, members: BitSet::new(), index, dirty: BitSet::new() };
        group.restart(storage);
        group
    }

    /// Current after `refresh`.
    #[inline]
    pub fn members(&self) -> &BitSet {
        &self.members
    }

    pub fn names_inactive(&self) -> bool {
        self.filter.names_inactive()
    }

    pub fn requires_nothing(&self) -> bool {
        self.filter.terms.iter().all(|term| term.presence != Presence::Required)
    }

    /// Looks for the pools that did not exist yet.
    pub fn resolve(&mut self, storage: &Storage) {
        if self.pools.contains(&None) {
            self.pools = self.filter.pools(storage);
        }
    }

    /// The pools that decide membership, each with whether its values do too.
    pub fn pools(&self) -> impl Iterator<Item = (PoolId, bool)> {
        let terms = self.filter.terms.iter().zip(&self.pools);
        let reads = |presence| self.filter.reads_values() && presence != Presence::Excluded;
        terms.filter_map(move |(term, pool)| Some(((*pool)?, reads(term.presence)))).chain([(PoolId::INACTIVE, false)])
    }

    /// Forgets the members, and marks every entity that could be one.
    pub fn restart(&mut self, storage: &Storage) {
        self.members.clear();
        self.dirty.clear();
        if let Some(index) = &mut self.index {
            index.clear();
        }
        self.filter.matches(&self.pools, storage).words().for_each(|(index, word)| self.dirty.insert_word(index, word));
    }

    pub fn refresh(&mut self, storage: &Storage) {
        let matches = self.filter.matches(&self.pools, storage);
        for (index, dirty) in self.dirty.nonzero_words() {
            let matching = matches.word(index);
            for slot in crate::bitset::slots_in(index, dirty) {
                let candidate = self.filter.candidate(&self.pools, storage, slot);
                if matching >> (slot % 64) & 1 != 0 && self.filter.accepts(&candidate) {
                    self.index.iter_mut().for_each(|index| index.file(slot, &candidate));
                    self.members.insert(slot);
                } else if self.members.remove(slot) {
                    self.index.iter_mut().for_each(|index| index.remove(slot));
                }
            }
        }
        self.dirty.clear();
    }

    #[inline]
    pub fn slots_at<'a, K: Key>(&'a self, key: &K) -> impl Iterator<Item = u32> + use<'a, K> {
        let index = self.index.as_deref().and_then(|index| (index as &dyn Any).downcast_ref::<Index<K>>());
        index.expect("only `group!` should implement `KeyedBy`").slots_at(key)
    }
}
