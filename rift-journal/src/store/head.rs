//! A small file beside the database that is its lock, and that notes how far it has got.
//!
//! SQLite drops a log from its first bad byte on without a word. Only a note outside the log can tell that ticks are missing.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use xxhash_rust::xxh3::xxh3_64;

use super::files::unless_missing;

/// The newest state of a journal.
#[derive(Clone, Copy)]
pub struct Head {
    /// The journal's own random number, which tells it from another that was at the same path.
    pub id: u64,
    pub number: u64,
    pub tick: u64,
}

/// A hash of some numbers and then some bytes.
pub fn hash_of(numbers: &[u64], bytes: &[u8]) -> u64 {
    xxh3_64(&numbers.iter().flat_map(|number| number.to_le_bytes()).chain(bytes.iter().copied()).collect::<Vec<u8>>())
}

pub struct HeadFile {
    file: File,
    path: PathBuf,
}

impl HeadFile {
    /// `None` if someone else holds the lock.
    pub fn lock(path: &Path) -> io::Result<Option<Self>> {
        loop {
            let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => return Ok(None),
                other => other?,
            }
            // The last holder may have removed the file after it was opened here, and a lock on that keeps nobody out.
            if unless_missing(Handle::from_path(path))? == Some(Handle::from_file(file.try_clone()?)?) {
                return Ok(Some(Self { file, path: path.to_owned() }));
            }
        }
    }

    /// `None` if there is no note, or it is damaged.
    pub fn read(&mut self) -> io::Result<Option<Head>> {
        let mut bytes = Vec::new();
        self.file.rewind()?;
        (&self.file).take(32).read_to_end(&mut bytes)?;
        let Ok(words) = <[[u8; 8]; 4]>::try_from(bytes.as_chunks().0) else { return Ok(None) };
        let [id, number, tick, hash] = words.map(u64::from_le_bytes);
        Ok((hash == hash_of(&[id, number, tick], &[])).then_some(Head { id, number, tick }))
    }

    pub fn write(&mut self, Head { id, number, tick }: Head) -> io::Result<()> {
        self.file.rewind()?;
        self.file.write_all([id, number, tick, hash_of(&[id, number, tick], &[])].map(u64::to_le_bytes).as_flattened())
    }

    pub fn sync(&self) -> io::Result<()> {
        self.file.sync_all()
    }

    pub fn clear(&self) -> io::Result<()> {
        self.file.set_len(0)
    }
}

impl Drop for HeadFile {
    fn drop(&mut self) {
        if self.file.metadata().is_ok_and(|metadata| metadata.len() == 0) {
            _ = fs::remove_file(&self.path);
        }
        // Closing is not enough while a child process that is being started shares the descriptor.
        _ = self.file.unlock();
    }
}
