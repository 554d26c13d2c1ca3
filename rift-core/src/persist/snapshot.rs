use std::borrow::Cow;
use std::fmt;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use super::contents::{Contents, cloner_of};
use super::install::Origin;
use super::save::{save_atomically, unsealed_save};
use crate::base::{FirstPanic, Result, ToList};
use crate::storage::{Entities, Incoming, NewPools, PackShape, PoolId};
use crate::types::TypeInfo;
use crate::world::{Claim, Data, World};

/// A copy of a world in memory, for rollback and undo. The default is that of an empty world.
///
/// ```
/// use rift::prelude::*;
///
/// #[rift::component] struct Vase;
///
/// let mut world = World::new();
/// let vase = world.spawn(Vase);
/// let before: Snapshot = world.snapshot()?;
///
/// world.despawn(vase)?;
/// world.restore(&before)?;
/// assert!(world.has::<Vase>(vase));
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Default)]
pub struct Snapshot(Box<Taken>);

#[derive(Default)]
struct Taken {
    contents: Contents,
    /// The packs whose order the pools are in, so that a restore need not sort them again.
    packs: Vec<PackShape>,
    pack_types: Vec<(PoolId, &'static TypeInfo)>,
    claim: Option<Arc<Claim>>,
}

impl World {
    /// Copies everything that affects the future. It costs a `clone` of each value.
    ///
    /// # Errors
    ///
    /// If a value is neither `Clone` nor `transient`, or inside a tick.
    #[cfg_attr(debug_assertions, inline)]
    pub fn snapshot(&self) -> Result<Snapshot> {
        let mut snapshot = Snapshot::default();
        self.snapshot_into(&mut snapshot)?;
        Ok(snapshot)
    }

    /// Like [`snapshot`](Self::snapshot), reusing the memory of an old one.
    ///
    /// # Errors
    ///
    /// As for `snapshot`, and the old one is then unchanged. If a `clone` panics, it is left as the default.
    #[cfg_attr(debug_assertions, inline)]
    pub fn snapshot_into(&self, snapshot: &mut Snapshot) -> Result<()> {
        self.check_between_ticks("take a snapshot")?;
        let mut tracking = self.lock_tracking();
        let contents = self.contents(&mut tracking);
        contents.check_cloneable()?;

        // The old values go first and one by one, so that a `Drop` that panics leaks none of them, nor any new one.
        let Taken { contents: Contents { entities, pools, surroundings }, claim, .. } =
            std::mem::take(&mut *snapshot.0);
        let (mut pools, mut panics) = (pools.into_iter().map(|(_, pool)| pool).to_list(), FirstPanic::default());
        pools.iter_mut().for_each(|pool| _ = panics.catch(|| pool.clear()));
        surroundings.discard(&mut panics);
        panics.drop_each(claim);

        let Data { storage, keepsakes, .. } = self.data();
        *snapshot.0 = Taken {
            contents: contents.copy(entities, pools),
            packs: storage.pack_shapes(),
            pack_types: storage.pack_types(),
            claim: Some(Arc::new(keepsakes.claim(&storage.entities))),
        };
        panics.resume();
        Ok(())
    }

    /// Makes this world go on as the snapshot's would have. No hook fires.
    ///
    /// Transient resources stay, and so do the transient components of entities whose handle and id both match. An
    /// entity that this world has despawned since gets back those that it had then.
    ///
    /// # Errors
    ///
    /// Inside a tick. The world is unchanged then, and also if a `clone` panics.
    #[cfg_attr(debug_assertions, inline)]
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.check_between_ticks("restore a snapshot")?;
        let Taken { contents, packs, pack_types, claim } = &*snapshot.0;
        let pools = contents.pools.iter().map(|(id, pool)| match cloner_of(pool.info()) {
            cloner if cloner.is_bitwise() => (*id, Incoming::Plain(pool)),
            cloner => (*id, Incoming::Owned(pool.cloned(cloner))),
        });
        let pools = NewPools { entities: Cow::Borrowed(&contents.entities), pools: pools.to_list(), packs, pack_types };
        self.install(pools, contents.borrowed().copy_surroundings(), Origin::Snapshot(claim.as_deref()));
        Ok(())
    }
}

impl Snapshot {
    /// Writes what [`World::save`] would have when this was taken. Any thread can do so while the world goes on.
    ///
    /// # Errors
    ///
    /// As for `World::save`.
    pub fn save(&self, writer: impl Write) -> Result<()> {
        unsealed_save(&self.0.contents.borrowed())?.seal(writer)
    }

    /// The same to a file, atomically, as [`World::save_to_path`] does.
    ///
    /// # Errors
    ///
    /// As for `World::save`.
    pub fn save_to_path(&self, path: impl AsRef<Path>) -> Result<()> {
        save_atomically(path.as_ref(), |file| self.save(file))
    }
}

impl Clone for Snapshot {
    #[cfg_attr(debug_assertions, inline)]
    fn clone(&self) -> Self {
        let Taken { contents, packs, pack_types, claim } = &*self.0;
        let contents = contents.borrowed().copy(Entities::default(), Vec::new());
        Self(Box::new(Taken { contents, packs: packs.clone(), pack_types: pack_types.clone(), claim: claim.clone() }))
    }
}

impl fmt::Debug for Snapshot {
    #[cfg_attr(debug_assertions, inline)]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").field("entities", &self.0.contents.entities.alive().len()).finish_non_exhaustive()
    }
}
