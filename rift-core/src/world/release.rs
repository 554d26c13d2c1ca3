//! Giving back the memory that a world needed when it held more.

use super::{Data, Tracking, World};
use crate::base::{release_spare, release_spare_entries};

impl World {
    /// Its cost is spread over the despawns that it takes to thin the world.
    #[inline]
    pub(crate) fn release_memory_if_thinned(&mut self) {
        if self.data.storage.entities.has_thinned() {
            self.release_memory();
        }
    }

    #[cold]
    fn release_memory(&mut self) {
        self.data.storage.release_memory();
        self.release_books();
        // While a tick runs, tickets to the timers may be out.
        if self.timers().ticking.is_none() {
            self.timers().release_memory();
        }
    }

    /// Before a tick's first system: fits the pools to what they hold, and frees what has long lain unused.
    pub(crate) fn tidy(&mut self) {
        self.data.storage.tidy();
        self.data.events.release_memory();
        self.release_books();
        self.timers().release_memory();
    }

    fn release_books(&mut self) {
        let entities = self.len();
        release_spare(&mut self.deferred.doomed, entities);
        self.deferred.hooks.release_memory();
        let (Data { storage, names, .. }, Tracking { changes, rosters, digests, .. }) = self.parts_mut();
        release_spare_entries(names);
        changes.release_memory(storage);
        digests.release_memory(storage);
        rosters.release_memory();
    }
}
