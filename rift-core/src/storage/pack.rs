//! Packs keep the entities that match a signature at the front of its pools, in one order.

use smallvec::SmallVec;

use super::{Pool, PoolId, Storage};

pub type PoolList = SmallVec<[PoolId; 6]>;

/// Which entities a pack holds. Both lists are sorted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PackRule {
    pub required: PoolList,
    pub excluded: PoolList,
}

/// Names a pack. It never comes to mean another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PackId {
    place: u32,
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
        pools[self.owned[0].place()].row_of(slot).is_some_and(|row| row < self.len)
    }

    fn admits(&self, pools: &[Pool], slot: u32) -> bool {
        let has = |pool: &PoolId| pools[pool.place()].members.contains(slot);
        self.rule.required.iter().all(has) && !self.rule.excluded.iter().any(has)
    }

    /// Moves `slot` to the row where the pack and the rest meet.
    fn move_to_edge(&self, pools: &mut [Pool], slot: u32) {
        self.owned.iter().for_each(|pool| pools[pool.place()].move_to_row(slot, self.len));
    }

    fn place(&mut self, pools: &mut [Pool], slot: u32, inside: bool) {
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
        let owned: PoolList = rule.required.iter().copied().filter(|&pool| !self.pool(pool).is_marker()).collect();
        if owned.is_empty() || owned.iter().any(|&pool| self.pool(pool).is_packed) {
            return None;
        }
        let place = self.packs.iter().position(Option::is_none).unwrap_or_else(|| {
            self.packs.push(None);
            self.packs.len() - 1
        });
        for pool in &owned {
            self.pools[pool.place()].lay_out(false);
            self.pools[pool.place()].is_packed = true;
        }
        for pool in rule.required.iter().chain(&rule.excluded) {
            self.pools[pool.place()].packs.push(place as u32);
        }
        self.packs_formed += 1;
        let mut pack = Pack { serial: self.packs_formed, rule: rule.clone(), owned, len: 0 };
        let candidates: Vec<u32> = self.pool(pack.owned[0]).members.iter().collect();
        for slot in candidates {
            let inside = pack.admits(&self.pools, slot);
            pack.place(&mut self.pools, slot, inside);
        }
        self.packs[place] = Some(pack);
        Some(PackId { place: place as u32, serial: self.packs_formed })
    }

    pub fn unpack(&mut self, id: PackId) {
        let Some(pack) =
            self.packs.get_mut(id.place as usize).and_then(|pack| pack.take_if(|pack| pack.serial == id.serial))
        else {
            return;
        };
        for pool in pack.rule.required.iter().chain(&pack.rule.excluded) {
            self.pools[pool.place()].packs.retain(|place| *place != id.place);
        }
        for pool in &pack.owned {
            self.pools[pool.place()].is_packed = false;
            self.pools[pool.place()].tidy();
        }
    }

    pub fn packs(&self) -> impl Iterator<Item = (PackId, &PackRule)> {
        let packs = (0..).zip(&self.packs).filter_map(|(place, pack)| Some((place, pack.as_ref()?)));
        packs.map(|(place, pack)| (PackId { place, serial: pack.serial }, &pack.rule))
    }

    /// The slots of a pack in row order, or `None` if it has been dissolved.
    #[inline]
    pub fn packed_slots(&self, id: PackId) -> Option<&[u32]> {
        let pack = self.packs.get(id.place as usize)?.as_ref().filter(|pack| pack.serial == id.serial)?;
        Some(&self.pool(pack.owned[0]).owners()?[..pack.len])
    }

    /// Puts `slot` on the right side of each pack that names `pool`, after that pool gained or lost it.
    #[inline(never)]
    pub(super) fn repack(&mut self, pool: PoolId, slot: u32) {
        for index in 0..self.pool(pool).packs.len() {
            let place = self.pools[pool.place()].packs[index];
            if let Some(pack) = &mut self.packs[place as usize] {
                let inside = pack.admits(&self.pools, slot);
                pack.place(&mut self.pools, slot, inside);
            }
        }
    }

    /// Takes `slot` out of each pack that names `pool`, before that pool loses it.
    #[inline(never)]
    pub(super) fn evict(&mut self, pool: PoolId, slot: u32) {
        for index in 0..self.pool(pool).packs.len() {
            let place = self.pools[pool.place()].packs[index];
            if let Some(pack) = &mut self.packs[place as usize] {
                pack.place(&mut self.pools, slot, false);
            }
        }
    }
}
