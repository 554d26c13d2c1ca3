//! The envelope of a save, and the calls that read and write one.

use std::borrow::Cow;
use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use super::contents::{Borrowed, Contents};
use super::decode::decode;
use super::encode::{Detail, Sorted};
use super::install::Origin;
use super::types::{Dropped, Finder};
use super::wire::Writer;
use crate::base::{Error, Result, SaveFault};
use crate::storage::{Incoming, NewPools};
use crate::world::World;

const MAGIC: &[u8; 8] = b"RIFTSAVE";
const NEWEST_VERSION: u32 = 2;
const HEADER_LEN: usize = 20;
const MAX_BODY_LEN: u64 = 4 << 30;
const TOO_LARGE: SaveFault = SaveFault::TooLarge { limit: "4 GiB" };

impl World {
    pub(super) fn with_sorted_contents<R>(&self, read: impl FnOnce(&Sorted<'_>) -> Result<R>) -> Result<R> {
        read(&Sorted::of(&self.contents(&mut self.lock_tracking()))?)
    }

    /// Writes everything that affects the future. Equal worlds give equal bytes, but for the order of their hash maps.
    ///
    /// # Errors
    ///
    /// As for [`checksum`](Self::checksum), if a value would not load as it is, or inside a tick. Nothing is written then.
    /// Also if `writer` fails.
    pub fn save(&self, writer: impl Write) -> Result<()> {
        self.check_between_ticks("save")?;
        // The writer is the user's, and may look at the world, so the lock has gone by then.
        let bytes = unsealed_save(&self.contents(&mut self.lock_tracking()))?;
        seal(&bytes, writer)
    }

    /// Saves to a file atomically: after a crash or a full disk, the path holds the old save or the new one, whole.
    ///
    /// # Errors
    ///
    /// As for [`save`](Self::save).
    pub fn save_to_path(&self, path: impl AsRef<Path>) -> Result<()> {
        save_atomically(path.as_ref(), |file| self.save(file))
    }

    /// Makes this world go on as the saved one would have. It reads `reader` to its end. No hook fires.
    ///
    /// Transient resources stay, and no entity keeps its transient components or pairs.
    ///
    /// # Errors
    ///
    /// If the save is bad or cannot be read, or inside a tick. The world is unchanged then.
    pub fn load(&mut self, reader: impl Read) -> Result<()> {
        self.load_dropping(reader, &[]).map(drop)
    }

    /// Loads a save that may hold types which the program no longer has. `retired` are their saved names. Returns what it
    /// has left out, by name.
    ///
    /// # Errors
    ///
    /// As for [`load`](Self::load), so any other unknown type still is one.
    pub fn load_dropping(&mut self, mut reader: impl Read, retired: &[&str]) -> Result<Vec<Dropped>> {
        self.check_between_ticks("load")?;
        let (version, bytes) = read_checked(&mut reader)?;
        let finder = Finder::new(self, retired);
        let Contents { entities, pools, surroundings } = decode(&bytes[HEADER_LEN..], version, &finder)?;
        drop(bytes);
        let pools = pools.into_iter().map(|(id, pool)| (id, Incoming::Owned(pool))).collect();
        let pools = NewPools { entities: Cow::Owned(entities), pools, packs: &[], pack_types: &[] };
        self.install(pools, surroundings, Origin::Save);
        Ok(finder.dropped())
    }

    /// Loads a file.
    ///
    /// # Errors
    ///
    /// As for [`load`](Self::load).
    pub fn load_from_path(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let file = File::open(path.as_ref()).map_err(Error::Io);
        file.and_then(|file| self.load(file)).map_err(|error| naming(path.as_ref(), error))
    }
}

/// A save without the hash at its end.
pub(super) fn unsealed_save(contents: &Borrowed<'_>) -> Result<Vec<u8>> {
    let (sorted, mut version) = (Sorted::of(contents)?, 0);
    let mut out = Writer { bytes: MAGIC.to_vec(), ..Writer::default() };
    out.u32(version);
    out.block(|out| sorted.write(out, Detail::Whole).map(|used| version = used))?;
    out.bytes[MAGIC.len()..][..4].copy_from_slice(&version.to_le_bytes());
    let body_len = out.bytes.len() - HEADER_LEN;
    sorted.check_indexes(body_len)?;
    if body_len as u64 > MAX_BODY_LEN { Err(TOO_LARGE.into()) } else { Ok(out.bytes) }
}

pub(super) fn seal(bytes: &[u8], mut writer: impl Write) -> Result<()> {
    writer.write_all(bytes)?;
    writer.write_all(&xxh3_64(bytes).to_le_bytes())?;
    Ok(writer.flush()?)
}

pub(super) fn save_atomically(path: &Path, save: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    write_atomically(path, save).map_err(|error| naming(path, error))
}

fn naming(path: &Path, error: Error) -> Error {
    match error {
        Error::Io(error) => std::io::Error::new(error.kind(), format!("{}: {error}", path.display())).into(),
        other => other,
    }
}

/// The format version, and the header and the body, once the checksum has been found to match.
fn read_checked(reader: &mut dyn Read) -> Result<(u32, Vec<u8>)> {
    let mut bytes = Vec::new();
    reader.take(HEADER_LEN as u64).read_to_end(&mut bytes)?;
    if !MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())]) {
        return Err(SaveFault::NotASave.into());
    }
    let mut header = super::wire::Reader(bytes.get(MAGIC.len()..HEADER_LEN).ok_or(SaveFault::Truncated)?);
    let (version, body_len) = match (header.u32()?, header.u64()?) {
        (0, _) => return Err(SaveFault::Corrupt.into()),
        (version @ ..=NEWEST_VERSION, len @ ..=MAX_BODY_LEN) => (version, len),
        (..=NEWEST_VERSION, _) => return Err(TOO_LARGE.into()),
        (version, _) => return Err(SaveFault::NewerFormat { version }.into()),
    };
    // One byte more than is due, to notice any that follow.
    if (reader.take(body_len + 9).read_to_end(&mut bytes)? as u64) < body_len + 8 {
        return Err(SaveFault::Truncated.into());
    }
    let checksum = bytes.split_off(HEADER_LEN + body_len as usize);
    if checksum == xxh3_64(&bytes).to_le_bytes() { Ok((version, bytes)) } else { Err(SaveFault::Corrupt.into()) }
}

/// Where a write to `path` would land, even if nothing is there yet. Renaming over a link would replace the link.
fn behind_links(path: &Path) -> std::io::Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let Ok(target) = path.read_link() else { return Ok(path) };
        path.set_file_name(target);
    }
    Err(std::io::Error::other("its links lead in a circle"))
}

/// Fills a new file beside `path`, and renames it over `path` once it is on the disk.
fn write_atomically(path: &Path, fill: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    let path = behind_links(path)?;
    let folder = path.parent().unwrap_or(&path);
    let mut file = tempfile::Builder::new().prefix(".rift").make_in(folder, |path| File::create_new(path))?;
    if let Ok(old) = path.metadata() {
        file.as_file().set_permissions(old.permissions())?;
    }
    fill(file.as_file_mut())?;
    file.as_file().sync_all()?;
    file.persist(&path).map_err(|error| error.error)?;
    #[cfg(unix)]
    File::open(folder)?.sync_all()?;
    Ok(())
}
