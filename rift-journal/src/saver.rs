//! Writing a save on another thread, while the ticks go on.

use std::panic::resume_unwind;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use rift_core::Snapshot;

use crate::error::{JournalError, Result};
use crate::store::Database;

/// At most one save is under way, which bounds the memory and the ticks that a recovery replays.
#[derive(Default)]
pub struct Saver(Option<JoinHandle<()>>);

impl Saver {
    /// Begins to write the snapshot as the save of the state with this number. The database holds on to an error.
    pub fn begin(&mut self, database: &Arc<Database>, number: u64, snapshot: Snapshot, keep_saves: u32) -> Result<()> {
        self.wait();
        let shared = database.clone();
        let save = move || {
            let mut bytes = Vec::new();
            let encoded = snapshot.save(&mut bytes).map_err(JournalError::World);
            drop(snapshot);
            let room = encoded.and_then(|()| shared.remove_unfinished_saves());
            let save = room.and_then(|()| shared.write_parts(number, &bytes));
            shared
                .hold_error(save.and_then(|save| shared.commit(&[], &[save])).and_then(|()| shared.prune(keep_saves)));
        };
        let thread = thread::Builder::new().name("rift-journal-save".into()).spawn(save);
        self.0 = Some(thread.map_err(|cause| database.storage_error(cause))?);
        Ok(())
    }

    /// Waits for the save that is under way. A panic in the user's `Serialize` goes on unwinding here.
    pub fn wait(&mut self) {
        if let Some(Err(panic)) = self.0.take().map(JoinHandle::join) {
            resume_unwind(panic);
        }
    }
}

impl Drop for Saver {
    fn drop(&mut self) {
        // The save is only a shortcut for the next recovery, so a panic in it has lost nothing.
        _ = self.0.take().map(JoinHandle::join);
    }
}
