//! Packs keep the entities that match a signature at the front of its pools, in one order.

use smallvec::SmallVec;

use super::{Pool, PoolId, Storage};
use crate::base::{ToList, sort_by};

pub type PoolList = SmallVec<[PoolId; 6]>;

/// Which entities a pack holds. Both lists are sorted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[doc(hidden)]
pub struct PackRule {
    required: PoolList,
    excluded: PoolList,
}

impl PackRule {
    pub(crate) fn new(required: &[PoolId], excluded: &[PoolId]) -> Self {
        let sorted = |pools| {
            let mut sorted = PoolList::from_slice(pools);
            sort_by(&mut sorted, PoolId::cmp);
            sorted.dedup();
            sorted
        };
        Self { required: sorted(required), excluded: sorted(excluded) }
    }

    pub fn required(&self) -> &[PoolId] {
        &self.required
    }

    pub fn excluded(&self) -> &[PoolId] {
        &self.excluded
    }

    pub fn pools(&self) -> impl Iterator<Item = PoolId> {
        self.required.iter().chain(&self.excluded).copied()
    }
}

/// A pack as a snapshot remembers it: the first `len` rows of the copied pools are in its order already.
#[derive(Clone)]
pub struct PackShape {
    rule: PackRule,
    len: usize,
}

/// Names a pack. It never comes to mean another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PackId {
    number: u32,
    serial: u64,
}

pub(super) struct Pack {
    serial: u64,
    rule: PackRule,
    /// The required pools that hold data. There is at least one.
    owned: PoolList,
    len: usize,
}

impl Pack {
    fn holds(&self, pools: &[Pool], slot: u32) -> bool {
        pools[self.owned[0].index()].row_of(slot).is_some_and(|row| row < self.len)
    }

    fn admits(&self, pools: &[Pool], slot: u32) -> bool {
        let has = |pool: &PoolId| pools[pool.index()].members.contains(slot);
        self.rule.required.iter().all(has) && !self.rule.excluded.iter().any(has)
    }

    /// Tells its pools that they are part of the pack with this index.
    fn claim(&self, pools: &mut [Pool], index: usize) {
        for pool in &self.owned {
            pools[pool.index()].lay_out(false);
            pools[pool.index()].is_packed = true;
        }
        for pool in self.rule.pools() {
            pools[pool.index()].packs.push(index as u32);
            pools[pool.index()].forget_simple_rows();
        }
    }

    /// Brings every entity that the rule admits to the front.
    fn gather(&mut self, pools: &mut [Pool]) {
        let mut admitted = pools[self.owned[0].index()].members.clone();
        admitted.retain_words(|index, _| {
            let word_of = |pool: &PoolId| pools[pool.index()].members.word(index);
            let required = self.rule.required.iter().fold(u64::MAX, |word, pool| word & word_of(pool));
            self.rule.excluded.iter().fold(required, |word, pool| word & !word_of(pool))
        });
        self.len = 0;
        for slot in admitted.iter() {
            self.move_to_edge(pools, slot);
            self.len += 1;
        }
    }

    /// Moves `slot` to the row where the pack and the rest meet.
    fn move_to_edge(&self, pools: &mut [Pool], slot: u32) {
        for pool in &self.owned {
            pools[pool.index()].move_to_row(slot, self.len);
        }
    }

    fn put(&mut self, pools: &mut [Pool], slot: u32, inside: bool) {
        match (self.holds(pools, slot), inside) {
            (false, true) => {
                self.move_to_edge(pools, slot);
                self.len += 1;
            }
            (true, false) => {
                self.len -= 1;
                self.move_to_edge(pools, slot);
            }
            _ => {}
        }
    }
}

impl Storage {
    /// Forms a pack, unless the rule requires no data or one of its pools is packed already.
    pub fn pack(&mut self, rule: &PackRule) -> Option<PackId> {
        let mut owned = rule.required.clone();
        owned.retain(|pool| !self.pool(*pool).is_marker());
        if owned.is_empty() || owned.iter().any(|&pool| self.pool(pool).is_packed) {
            return None;
        }
        let number = self.packs.iter().position(Option::is_none).unwrap_or_else(|| {
            self.packs.push(None);
            self.packs.len() - 1
        });
        self.packs_formed += 1;
        let mut pack = Pack { serial: self.packs_formed, rule: rule.clone(), owned, len: 0 };
        pack.claim(&mut self.pools, number);
        pack.gather(&mut self.pools);
        self.packs[number] = Some(pack);
        Some(PackId { number: number as u32, serial: self.packs_formed })
    }

    #[cfg_attr(debug_assertions, inline)]
    pub fn pack_shapes(&self) -> Vec<PackShape> {
        self.packs.iter().flatten().map(|pack| PackShape { rule: pack.rule.clone(), len: pack.len }).to_list()
    }

    /// Makes every pack hold again, after the pools were replaced. `ready` are the packs whose order the new pools have.
    pub(super) fn renew_packs(&mut self, ready: &[PackShape]) {
        for (number, pack) in self.packs.iter_mut().enumerate() {
            let Some(pack) = pack else { continue };
            // A transient pool was not replaced with the others, so its order and theirs may disagree.
            let is_lasting = pack.rule.pools().all(|pool| !self.pools[pool.index()].info.transient);
            pack.claim(&mut self.pools, number);
            match ready.iter().find(|shape| is_lasting && shape.rule == pack.rule) {
                Some(shape) => pack.len = shape.len,
                None => pack.gather(&mut self.pools),
            }
        }
    }

    pub fn unpack(&mut self, id: PackId) {
        let Some(pack) =
            self.packs.get_mut(id.number as usize).and_then(|pack| pack.take_if(|pack| pack.serial == id.serial))
        else {
            return;
        };
        for pool in pack.rule.pools() {
            self.pools[pool.index()].packs.retain(|number| *number != id.number);
        }
        for pool in &pack.owned {
            self.pools[pool.index()].is_packed = false;
            self.pools[pool.index()].tidy();
        }
    }

    pub fn packs(&self) -> impl Iterator<Item = (PackId, &PackRule)> {
        let packs = (0..).zip(&self.packs).filter_map(|(number, pack)| Some((number, pack.as_ref()?)));
        packs.map(|(number, pack)| (PackId { number, serial: pack.serial }, &pack.rule))
    }

    /// The slots of a pack in row order, or `None` if it has been dissolved.
    #[inline]
    pub fn packed_slots(&self, id: PackId) -> Option<&[u32]> {
        let pack = self.packs.get(id.number as usize)?.as_ref().filter(|pack| pack.serial == id.serial)?;
        Some(&self.pool(pack.owned[0]).owners()?[..pack.len])
    }

    /// Puts `slot` on the right side of each pack that names `pool`, after that pool gained or lost it.
    #[inline(never)]
    pub(super) fn repack(&mut self, pool: PoolId, slot: u32) {
        for index in 0..self.pool(pool).packs.len() {
            let number = self.pools[pool.index()].packs[index];
            if let Some(pack) = &mut self.packs[number as usize] {
                let inside = pack.admits(&self.pools, slot);
                pack.put(&mut self.pools, slot, inside);
            }
        }
    }

    /// Takes `slot` out of each pack that names `pool`, before that pool loses it.
    #[inline(never)]
    pub(super) fn evict(&mut self, pool: PoolId, slot: u32) {
        for index in 0..self.pool(pool).packs.len() {
            let number = self.pools[pool.index()].packs[index];
            if let Some(pack) = &mut self.packs[number as usize] {
                pack.put(&mut self.pools, slot, false);
            }
        }
    }
}
