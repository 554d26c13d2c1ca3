//! Giving a file new text, while it keeps its owner, its group and its permissions.

use std::fs::{File, Metadata};
use std::io::{self, Seek, Write};
use std::path::Path;

use tempfile::NamedTempFile;

/// A file's new text, complete and on the disk beside it.
pub struct Replacement<'t> {
    draft: NamedTempFile,
    text: &'t str,
    can_take_its_place: bool,
}

impl<'t> Replacement<'t> {
    /// `file` is open for writing, and `path` leads to it through no link.
    pub fn prepare(file: &File, path: &Path, text: &'t str) -> io::Result<Self> {
        let (mut draft, old) = (NamedTempFile::new_in(path.parent().unwrap_or(path))?, file.metadata()?);
        draft.write_all(text.as_bytes())?;
        let can_take_its_place = give_to_owner(draft.as_file(), &old);
        draft.as_file().set_permissions(old.permissions())?;
        draft.as_file().sync_all()?;
        Ok(Self { draft, text, can_take_its_place })
    }

    /// Renames the draft over the file, which is atomic. Only root may give a file away, so another user writes over the
    /// old text instead, and the draft is then the copy that outlives a crash.
    pub fn commit(self, mut file: &File, path: &Path) -> io::Result<()> {
        if self.can_take_its_place {
            return self.draft.persist(path).map(drop).map_err(|error| error.error);
        }
        let mut overwrite = || {
            file.rewind()?;
            file.write_all(self.text.as_bytes())?;
            file.set_len(self.text.len() as u64)?;
            file.sync_all()
        };
        overwrite().or_else(|error| {
            let (_, copy) = self.draft.keep()?;
            Err(io::Error::new(error.kind(), format!("{error}; its whole new text is in {}", copy.display())))
        })
    }
}

/// Whether `new` has the owner and the group of `old` afterwards.
#[cfg(unix)]
fn give_to_owner(new: &File, old: &Metadata) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};
    // Some file systems refuse every change of owner, even one that changes nothing.
    new.metadata().is_ok_and(|new| (new.uid(), new.gid()) == (old.uid(), old.gid()))
        || fchown(new, Some(old.uid()), Some(old.gid())).is_ok()
}

#[cfg(not(unix))]
fn give_to_owner(_: &File, _: &Metadata) -> bool {
    true
}
