//! Replacing the entities and every lasting pool at once. No user code runs here.

use std::borrow::Cow;
use std::ops::Deref;

use super::{Entities, PackShape, Pool, PoolId, Storage};
use crate::types::TypeInfo;

/// A pool on its way into a world.
#[expect(clippy::large_enum_variant, reason = "there is one for each pool, and only during a restore")]
pub enum Incoming<'a> {
    Owned(Pool),
    /// Of a `Copy` type. Copying it cannot fail, so it can wait and go straight into the memory of the old pool.
    Plain(&'a Pool),
}

impl Deref for Incoming<'_> {
    type Target = Pool;

    fn deref(&self) -> &Pool {
        match self {
            Self::Owned(pool) => pool,
            Self::Plain(pool) => pool,
        }
    }
}

/// What [`Storage::replace`] puts in.
pub struct NewPools<'a> {
    pub entities: Cow<'a, Entities>,
    /// Each with the id that the entities' footprints and `packs` know it by, if any.
    pub pools: Vec<(Option<PoolId>, Incoming<'a>)>,
    pub packs: &'a [PackShape],
    /// The type of each pool that `packs` name.
    pub pack_types: &'a [(PoolId, &'static TypeInfo)],
}

impl Storage {
    /// The type of each pool that a pack names.
    #[cfg_attr(debug_assertions, inline)]
    pub fn pack_types(&self) -> Vec<(PoolId, &'static TypeInfo)> {
        let mut types = Vec::new();
        for (_, rule) in self.packs() {
            for id in rule.pools() {
                types.push((id, self.pool(id).info));
            }
        }
        types
    }

    /// Transient pools and all packs stay. Returns the old pools, to be dropped when that is safe.
    pub fn replace(&mut self, new: NewPools<'_>) -> Vec<Pool> {
        self.entities.replace(new.entities);
        let mut old = Vec::new();
        for pool in &mut self.pools {
            pool.packs.clear();
            pool.is_packed = false;
            match pool.info.shape.needs_drop() {
                _ if pool.info.transient || pool.members.is_empty() => {}
                true => old.push(pool.exchange(Pool::new(pool.info, None))),
                false => pool.clear(),
            }
        }
        let mut footprints_hold = true;
        for (known_as, incoming) in new.pools {
            let id = self.register_info(incoming.info, incoming.label.as_ref());
            footprints_hold &= known_as == Some(id);
            let pool = &mut self.pools[id.index()];
            match incoming {
                Incoming::Owned(incoming) => old.push(pool.exchange(incoming)),
                Incoming::Plain(incoming) => pool.copy_from(incoming, &incoming.info.cloner.expect("it is `Copy`")),
            }
        }
        if !footprints_hold {
            self.entities.forget_footprints();
        }
        for (index, pool) in (0..).zip(&self.pools) {
            assert!(pool.members.exact_end() <= self.entities.ids().len(), "a component has no entity");
            if !footprints_hold || pool.info.transient {
                for slot in pool.members.iter() {
                    self.entities.footprint(slot).add(PoolId(index));
                }
            }
        }
        let is_known_here = |&(id, info): &(PoolId, &TypeInfo)| self.find_type(info.id()) == Some(id);
        let ready = if new.pack_types.iter().all(is_known_here) { new.packs } else { &[] };
        self.renew_packs(ready);
        old
    }
}

impl Pool {
    /// Takes over the values of `other`, and returns its own. Who follows the pool stays as it is.
    fn exchange(&mut self, mut other: Self) -> Self {
        assert!(self.id == other.id);
        self.forget_simple_rows();
        other.forget_simple_rows();
        std::mem::swap(&mut self.values, &mut other.values);
        std::mem::swap(&mut self.members, &mut other.members);
        std::mem::swap(&mut self.index, &mut other.index);
        other
    }
}
