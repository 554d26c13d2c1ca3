//! What a despawn must do for each pool besides dropping a value.

use super::component::DetachHook;
use super::pairs::ListPools;
use super::{Placing, RelationInfo};
use crate::base::sort_by;
use crate::storage::{Footprint, Storage};

#[derive(Default)]
pub(super) struct PoolNotes {
    /// By pool, for the pools that have been looked at.
    pub on_detach: Vec<Option<DetachHook>>,
    pub has_any_on_detach: bool,
    /// Each relation with its pools of targets and of sources. The hierarchy comes first, and then the others by name, as
    /// the order of pools differs after a load.
    pub relations: Vec<(&'static RelationInfo, ListPools)>,
    /// Of all those pools.
    pub relation_footprint: Footprint,
}

impl PoolNotes {
    #[inline]
    pub fn keep_up_with(&mut self, storage: &Storage) {
        if self.on_detach.len() != storage.pool_count() {
            self.look_at_new_pools(storage);
        }
    }

    #[cold]
    fn look_at_new_pools(&mut self, storage: &Storage) {
        for (id, pool) in storage.pools().skip(self.on_detach.len()) {
            let hook = pool.info().attachment().and_then(|placing: &Placing| placing.on_detach);
            self.has_any_on_detach |= hook.is_some();
            self.on_detach.push(hook);
            if let Some(relation) = pool.info().relation_info() {
                self.relation_footprint.add(id);
                self.relations.retain(|(known, _)| (known.data)() != (relation.data)());
                self.relations.push((
                    relation,
                    [storage.find_type((relation.targets)().id()), storage.find_type((relation.sources)().id())],
                ));
                let key = |known: &RelationInfo| ((known.data)().role, (known.data)().full_name);
                sort_by(&mut self.relations, |a, b| key(a.0).cmp(&key(b.0)));
            }
        }
    }
}
