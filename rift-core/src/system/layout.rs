//! What the loop crate needs to choose packs. No choice made through it can change an outcome.

use super::{BoundSystem, Context, Scratch};
use crate::base::is_oversized;
use crate::storage::{PackId, PackRule, PoolId, Storage};
use crate::world::World;

/// A world's pools and packs.
#[doc(hidden)]
pub struct Layout<'w>(pub(super) &'w mut Storage);

/// What the cost of walking a pool depends on.
#[derive(Clone, Copy)]
pub struct PoolFacts {
    pub len: usize,
    /// No member's slot is this high.
    pub end: usize,
    pub is_marker: bool,
    pub is_direct: bool,
    pub is_packed: bool,
    /// Insertions and removals so far.
    pub churn: u64,
}

impl Layout<'_> {
    pub fn pool_ids(&self) -> impl ExactSizeIterator<Item = PoolId> {
        self.0.pools().map(|(id, _)| id)
    }

    pub fn pool(&self, id: PoolId) -> PoolFacts {
        let (pool, members) = (self.0.pool(id), self.0.pool(id).members());
        let (is_marker, is_direct, is_packed) = (pool.is_marker(), pool.is_direct(), pool.is_packed());
        PoolFacts { len: members.len(), end: members.end(), is_marker, is_direct, is_packed, churn: pool.churn() }
    }

    pub fn packs(&self) -> impl Iterator<Item = (PackId, &PackRule)> {
        self.0.packs()
    }

    pub fn pack(&mut self, rule: &PackRule) {
        self.0.pack(rule);
    }

    pub fn unpack(&mut self, pack: PackId) {
        self.0.unpack(pack);
    }
}

/// What a walk in entity order meets.
#[derive(Clone, Copy, Default)]
#[doc(hidden)]
pub struct Load {
    pub matches: f32,
    /// The matches outside full words, which cannot be zipped.
    pub scattered: f32,
    /// The words that are not full.
    pub words: f32,
}

impl BoundSystem {
    /// The pack that would serve its signature, if it may visit in any order.
    pub fn pack_rule(&self) -> Option<&PackRule> {
        self.plan.pack_rule.as_ref()
    }

    /// Walks the world's pack with its rule from now on, if there is one.
    pub fn find_pack(&mut self, world: &World) {
        self.plan.assert_is_for(world);
        let pack_with = |wanted| world.data().storage.packs().find(|&(_, rule)| rule == wanted).map(|(id, _)| id);
        self.plan.pack = self.plan.pack_rule.as_ref().and_then(pack_with);
    }

    /// Frees the room for an order that is far longer than its last one.
    pub fn release_memory(&mut self) {
        let Scratch { order, keys, .. } = &mut self.scratch;
        if is_oversized(order.capacity(), order.len(), size_of::<u32>()) {
            (*order, *keys) = (Vec::new(), None);
        }
    }

    /// The pools that its signature binds, if it has one.
    pub fn walked_pools(&self) -> impl Iterator<Item = PoolId> {
        self.plan.signature.as_ref().map_or(&[][..], |signature| &signature.terms).iter().map(|term| term.pool)
    }

    pub fn viewed_pools(&self) -> impl Iterator<Item = PoolId> {
        self.plan.views().flat_map(|view| &view.terms).map(|term| term.pool)
    }

    /// That of its signature, or else of its first view, which is where a system without a signature does its work.
    /// It needs no links, so it leaves out `added` and `changed` and takes a group as it was last read.
    pub fn load(&self, world: &mut World) -> Load {
        let (context, _) = Context::of(world, &self.plan);
        let mut load = Load::default();
        let Some(terms) = self.plan.signature.iter().chain(self.plan.views()).next() else { return load };
        let mut matches = terms.selection.matches(context.storage);
        if let Some(group) = terms.group {
            matches.require(context.groups.get(group).members());
        }
        for (index, _) in matches.leader().nonzero_words() {
            let count = matches.word(index).count_ones() as f32;
            load.matches += count;
            if count < 64.0 {
                load.scattered += count;
                load.words += 1.0;
            }
        }
        load
    }
}
