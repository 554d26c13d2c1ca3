/// How a [`Journal`](crate::Journal) trades speed against room and safety. None of it is stored, so it may differ each time.
///
/// ```
/// use rift::journal::{Journal, Options};
/// use rift::prelude::*;
///
/// system! { Idle { run {} } }
/// game_loop! { Game { main(Idle) } }
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("realm.db");
/// let mut journal = Journal::open_with(path, Options::new().sync_every_tick(true).keep_saves(10))?;
/// assert!(journal.recover::<Game>(&mut World::new())?.is_new);
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    pub(crate) save_every: u64,
    pub(crate) keep_saves: u32,
    pub(crate) sync_every_tick: bool,
    pub(crate) whole_checksums: bool,
    pub(crate) retired: Vec<String>,
}

impl Options {
    /// The options of `Journal::open`.
    pub fn new() -> Self {
        Self { save_every: 1000, keep_saves: 4, sync_every_tick: false, whole_checksums: false, retired: Vec::new() }
    }

    /// How many ticks lie between two saves, and so about how many a recovery replays at most. The default is 1,000, and 0
    /// counts as 1.
    pub fn save_every(self, ticks: u64) -> Self {
        Self { save_every: ticks.max(1), ..self }
    }

    /// How many saves are kept, with the ticks since the oldest. The default is 4, and 0 counts as 1.
    pub fn keep_saves(self, count: u32) -> Self {
        Self { keep_saves: count.max(1), ..self }
    }

    /// Whether each tick waits for the disk, so that a power cut loses none that has returned. The default is no, and a power
    /// cut can then lose about the last second.
    pub fn sync_every_tick(self, sync: bool) -> Self {
        Self { sync_every_tick: sync, ..self }
    }

    /// Whether every tick is stored with the world's whole checksum. The default is no, and a world of more than
    /// 32,768 components then gets a hash of a sample, which costs far less but can miss a difference in a few entities.
    pub fn whole_checksums(self, whole: bool) -> Self {
        Self { whole_checksums: whole, ..self }
    }

    /// The saved names of types that the program no longer has. Saves are loaded without them, as by `World::load_dropping`.
    pub fn retired(self, names: &[&str]) -> Self {
        Self { retired: names.iter().map(|&name| name.to_owned()).collect(), ..self }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}
