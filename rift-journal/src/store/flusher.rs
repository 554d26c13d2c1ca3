//! The thread that waits for the disk, so that ticks need not.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::database::{Database, LOG_TARGET};
use crate::error::Result;

/// How often the log is synced, which bounds what a power cut can lose.
const SYNC_EVERY: Duration = Duration::from_secs(1);

pub struct Flusher {
    stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Flusher {
    pub fn start(database: &Arc<Database>, log: &Path) -> Result<Self> {
        // SQLite syncs its log only in a checkpoint. It takes no lock on that file, so a second descriptor does no harm.
        let log = File::options().write(true).open(log).map_err(|cause| database.storage_error(cause))?;
        let stop = Arc::new(AtomicBool::new(false));
        let (shared, is_stopped) = (database.clone(), stop.clone());
        let flush = move || {
            loop {
                thread::park_timeout(SYNC_EVERY);
                if is_stopped.load(Relaxed) {
                    return;
                }
                shared.hold_error(log.sync_data().map_err(|cause| shared.storage_error(cause)));
                shared.hold_error(shared.checkpoint_from(LOG_TARGET));
            }
        };
        let thread = thread::Builder::new().name("rift-journal-flush".into()).spawn(flush);
        let thread = thread.map_err(|cause| database.storage_error(cause))?;
        _ = database.flusher.set(thread.thread().clone());
        Ok(Self { stop, thread: Some(thread) })
    }
}

impl Drop for Flusher {
    fn drop(&mut self) {
        self.stop.store(true, Relaxed);
        if let Some(thread) = self.thread.take() {
            thread.thread().unpark();
            _ = thread.join();
        }
    }
}
