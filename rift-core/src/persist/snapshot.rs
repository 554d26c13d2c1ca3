use std::fmt;

use super::contents::Contents;
use super::install::TransientComponents;
use crate::{Result, World};

/// A copy of a world in memory, for rollback and undo. The default is that of an empty world.
#[derive(Default)]
pub struct Snapshot(Box<Contents>);

impl World {
    /// Copies everything that affects the future. It costs a `clone` of each value.
    ///
    /// # Errors
    ///
    /// If a value is neither `Clone` nor `transient`, or inside a tick.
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
    pub fn snapshot_into(&self, snapshot: &mut Snapshot) -> Result<()> {
        self.check_between_ticks("take a snapshot")?;
        let tracker = self.tracker.lock();
        let contents = self.contents(&tracker);
        contents.check_cloneable()?;
        *snapshot.0 = contents.copy(std::mem::take(&mut snapshot.0))?;
        Ok(())
    }

    /// Makes this world go on as the snapshot's would have. No hook fires.
    ///
    /// Transient resources stay, and so do the transient components of entities whose handle and id both match.
    ///
    /// # Errors
    ///
    /// Inside a tick. The world is unchanged then, and also if a `clone` panics.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.check_between_ticks("restore a snapshot")?;
        self.install(*snapshot.clone().0, TransientComponents::KeepOnTheSameEntities);
        Ok(())
    }
}

impl Clone for Snapshot {
    fn clone(&self) -> Self {
        Self(Box::new(self.0.borrowed().copy(Contents::default()).expect("a snapshot holds only what it can copy")))
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").field("entities", &self.0.entities.alive().len()).finish_non_exhaustive()
    }
}
