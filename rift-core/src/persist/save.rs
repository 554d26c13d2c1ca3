//! The calls that read and write a save.

use std::borrow::Cow;
use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use super::contents::{Borrowed, Contents};
use super::decode::decode;
use super::encode::{Detail, Sorted};
use super::envelope::{Envelope, Unsealed};
use super::install::Origin;
use super::types::{Dropped, Finder};
use crate::base::{Error, Result, SaveFault, ToList, check_operating_system};
use crate::storage::{Incoming, NewPools};
use crate::world::World;

const SAVE: Envelope = Envelope { magic: b"RIFTSAVE", newest_version: 2, stranger: SaveFault::NotASave };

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
        bytes.seal(writer)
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
        let (version, bytes) = SAVE.open(&mut reader)?;
        let finder = Finder::new(self, retired);
        let Contents { entities, pools, surroundings } = decode(bytes.body(), version, &finder)?;
        drop(bytes);
        let pools = pools.into_iter().map(|(id, pool)| (id, Incoming::Owned(pool))).to_list();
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
        check_operating_system("load_from_path", "pass the bytes to `load`")?;
        let file = File::open(path.as_ref()).map_err(Error::Io);
        file.and_then(|file| self.load(file)).map_err(|error| naming(path.as_ref(), error))
    }
}

pub(super) fn unsealed_save(contents: &Borrowed<'_>) -> Result<Unsealed> {
    let sorted = Sorted::of(contents)?;
    let save = SAVE.fill(|out| sorted.write(out, Detail::Whole))?;
    sorted.check_indexes(save.body().len()).map(|()| save)
}

pub(super) fn save_atomically(path: &Path, save: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    check_operating_system("save_to_path", "`save` into a `Vec`, and let the host store that")?;
    write_atomically(path, save).map_err(|error| naming(path, error))
}

#[cfg_attr(debug_assertions, inline)]
fn naming(path: &Path, error: Error) -> Error {
    match error {
        Error::Io(error) => std::io::Error::new(error.kind(), format!("{}: {error}", path.display())).into(),
        other => other,
    }
}

/// Where a write to `path` would land, even if nothing is there yet. Renaming over a link would replace the link.
#[cfg_attr(debug_assertions, inline)]
pub fn behind_links(path: &Path) -> std::io::Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let Ok(target) = path.read_link() else { return Ok(path) };
        path.set_file_name(target);
    }
    Err(std::io::Error::other("its links lead in a circle"))
}

/// A file that is removed if an error or a panic comes before it is renamed. `tempfile` and its dependencies would
/// add seconds to every first build.
struct Draft<'p> {
    file: File,
    name: Option<&'p Path>,
}

impl Drop for Draft<'_> {
    fn drop(&mut self) {
        if let Some(name) = self.name {
            _ = std::fs::remove_file(name);
        }
    }
}

/// A new file with a random name. The children of a `fork` draw the same names, so one may be taken.
#[cfg_attr(debug_assertions, inline)]
fn create_draft(folder: &Path) -> std::io::Result<(File, PathBuf)> {
    loop {
        let name = folder.join(format!(".rift{:016x}", RandomState::new().hash_one(())));
        match File::create_new(&name) {
            Err(error) if error.kind() == std::io::ErrorKind::AlreadyExists => {}
            created => return created.map(|file| (file, name)),
        }
    }
}

/// Fills a new file beside `path`, and renames it over `path` once it is on the disk.
fn write_atomically(path: &Path, fill: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    let path = behind_links(path)?;
    let folder = path.parent().unwrap_or(&path);
    let (file, name) = create_draft(folder)?;
    let mut draft = Draft { file, name: Some(&name) };
    if let Ok(old) = path.metadata() {
        // This comes first, since a process may be allowed to give a file away and yet not to change another's.
        draft.file.set_permissions(old.permissions())?;
        // Only root may give a file away, and a member of its group may still keep that. A save must be atomic, so it goes
        // on whichever is refused.
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            let file = &draft.file;
            _ = fchown(file, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(file, None, Some(old.gid())));
        }
    }
    fill(&mut draft.file)?;
    draft.file.sync_all()?;
    std::fs::rename(&name, &path)?;
    draft.name = None;
    #[cfg(unix)]
    File::open(folder)?.sync_all()?;
    Ok(())
}
