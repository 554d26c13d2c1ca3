//! Changing a file, one process at a time.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

use super::Replacement;
use crate::text::read_text;
use crate::{Result, SceneError};

/// The lock lasts until this is dropped.
pub struct LockedFile {
    handle: Handle,
    /// With links followed, so that a link stays a link.
    path: PathBuf,
}

impl LockedFile {
    pub fn open(path: &Path) -> Result<(Self, String)> {
        let file = Self::lock(path).map_err(SceneError::io(path))?;
        let text = read_text(file.handle.as_file(), path)?;
        Ok((file, text))
    }

    fn lock(path: &Path) -> io::Result<Self> {
        let path = fs::canonicalize(path)?;
        loop {
            let file = File::options().read(true).write(true).open(&path)?;
            file.lock()?;
            // Whoever held the lock may have put another file in this one's place.
            let handle = Handle::from_file(file)?;
            if handle == Handle::from_path(&path)? {
                return Ok(Self { handle, path });
            }
        }
    }

    pub fn replace(self, text: &str) -> Result<()> {
        let (file, path) = (self.handle.as_file(), &self.path);
        Replacement::prepare(file, path, text).and_then(|new| new.commit(file, path)).map_err(SceneError::io(path))
    }
}

pub fn create(path: &Path, text: &str) -> Result<()> {
    let draft = fs::create_dir_all(folder_of(path)).and_then(|()| draft_beside(path, text));
    draft.map_err(SceneError::io(path))?.persist_noclobber(path).map(drop).map_err(|error| match error.error.kind() {
        io::ErrorKind::AlreadyExists => SceneError::AlreadyExists { path: path.to_owned() },
        _ => SceneError::io(path)(error.error),
    })
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Made as any new file is, and not private as a temporary one would be.
fn draft_beside(path: &Path, text: &str) -> io::Result<NamedTempFile> {
    let mut draft = tempfile::Builder::new().make_in(folder_of(path), |draft| File::create_new(draft))?;
    draft.write_all(text.as_bytes())?;
    draft.as_file().sync_all()?;
    Ok(draft)
}
