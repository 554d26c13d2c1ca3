use std::time::Duration;

/// The limits of a [`Zone`](crate::Zone), and how it keeps its journal. They may differ each time that it is opened.
///
/// ```
/// use rift::prelude::*;
/// use rift::zones::*;
///
/// game_loop! { Game {} }
/// # let folder = tempfile::tempdir()?;
/// let options = ZoneOptions::new().outbox_bytes(16 << 20).journal(rift::journal::Options::new().keep_saves(10));
/// let zone = Zone::<Game>::open_with("west", folder.path().join("west.db"), Bus::local(), World::new(), options)?;
/// assert!(zone.recovered().is_new);
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct ZoneOptions {
    pub(crate) outbox_bytes: u64,
    pub(crate) ticket_lifetime: Duration,
    sync_every_tick: bool,
    journal: rift_journal::Options,
}

impl ZoneOptions {
    /// The options of `Zone::open`.
    pub fn new() -> Self {
        let (ticket_lifetime, journal) = (Duration::from_secs(60), rift_journal::Options::new());
        Self { outbox_bytes: 256 << 20, ticket_lifetime, sync_every_tick: true, journal }
    }

    /// The most bytes that may wait for one other zone. Past it, what is sent there is handed back. The default is 256 MiB.
    pub fn outbox_bytes(self, outbox_bytes: u64) -> Self {
        Self { outbox_bytes, ..self }
    }

    /// How long a client has to follow its entity here, in the loop's own time. The default is a minute.
    pub fn ticket_lifetime(self, ticket_lifetime: Duration) -> Self {
        Self { ticket_lifetime, ..self }
    }

    /// Whether each tick waits for the disk before other zones hear of it. The default is yes. Without it a killed process
    /// still loses nothing, but after a power cut the zone may have to be [reinstated](crate::Zone::reinstate).
    pub fn sync_every_tick(self, sync_every_tick: bool) -> Self {
        Self { sync_every_tick, ..self }
    }

    /// The journal's other options. Its own `sync_every_tick` is not used.
    pub fn journal(self, journal: rift_journal::Options) -> Self {
        Self { journal, ..self }
    }

    pub(crate) fn for_journal(&self) -> rift_journal::Options {
        self.journal.clone().sync_every_tick(self.sync_every_tick)
    }
}

impl Default for ZoneOptions {
    fn default() -> Self {
        Self::new()
    }
}
