//! `World::checksum`: a save in which every long part is replaced by a hash that the change log keeps current.

use xxhash_rust::xxh3::xxh3_64;

use super::encode::{Detail, Sorted};
use super::wire::Writer;
use crate::base::Result;
use crate::world::{Data, World};

impl World {
    /// A hash of everything that a save would hold, in which the order of a map or a hash set does not count. Equal worlds
    /// give the same one on every machine, within one release of Rift.
    ///
    /// The first call looks at the whole world. Later ones cost what has changed since, and the live events.
    ///
    /// # Errors
    ///
    /// If a value is neither `serializable` nor `transient`, or the world holds two types with its saved name.
    #[cfg_attr(debug_assertions, inline)]
    pub fn checksum(&self) -> Result<u64> {
        let Data { storage, resources, .. } = self.data();
        let tracking = &mut *self.lock_tracking();
        let mut pools = vec![0; storage.pool_count()];
        for (id, _) in self.lasting_pools() {
            pools[id.index()] = tracking.digests.of_pool(&mut tracking.changes, storage, id)?;
        }
        let entities = tracking.digests.of_entities(&mut tracking.changes, &storage.entities);
        let timers = tracking.timers.digest()?;

        let mut out = Writer::default();
        let detail = Detail::Digests { entities, timers, pools: &pools, resources, most_events: usize::MAX };
        Sorted::of(&self.contents(tracking))?.write(&mut out, detail)?;
        Ok(xxh3_64(&out.bytes))
    }
}
