//! The names of a journal's files, and replacing them so that a crash at any moment leaves a whole journal.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use rift_core::__journalling::behind_links;

use crate::error::JournalError;

pub struct Files {
    pub database: PathBuf,
    /// SQLite's write-ahead log.
    pub log: PathBuf,
    pub head: PathBuf,
    /// Where the database that will take this one's place is written.
    pub replacement: PathBuf,
}

/// The files before SQLite touches them.
pub struct Found {
    /// The length of the database, if there is one.
    pub len: Option<u64>,
    pub has_log: bool,
}

impl Files {
    /// Links are followed, even to a file that is not there yet, so that every path to one journal leads to one lock.
    pub fn at(path: &Path) -> io::Result<Self> {
        let database = behind_links(path)?;
        if database.is_dir() {
            return Err(ErrorKind::IsADirectory.into());
        }
        let [log, head, replacement] = ["-wal", "-head", "-replacement"].map(|suffix| with_suffix(&database, suffix));
        Ok(Self { database, log, head, replacement })
    }

    pub fn storage_error(&self, cause: io::Error) -> JournalError {
        JournalError::Storage { path: self.database.clone(), cause }
    }

    pub fn closed_error(&self) -> JournalError {
        self.storage_error(io::Error::other("an earlier error has closed it, so open it again"))
    }

    /// Moves a replacement in if the database has made way for it, and else removes it. Tells what is there then.
    pub fn prepare(&self) -> io::Result<Found> {
        if self.database.try_exists()? {
            self.remove_replacement()?;
        } else if self.replacement.try_exists()? {
            remove_companions(&self.database, &["-wal", "-shm"])?;
            self.sync_folder()?;
            fs::rename(&self.replacement, &self.database)?;
            self.sync_folder()?;
        }
        Ok(Found { len: len_of(&self.database)?, has_log: len_of(&self.log)?.is_some_and(|len| len > 0) })
    }

    pub fn remove_replacement(&self) -> io::Result<()> {
        remove_companions(&self.replacement, &["", "-wal", "-shm", "-head", "-journal"])
    }

    /// Moves the database to a free name, with copies of what belongs to it. `prepare` does the rest.
    pub fn set_aside(&self) -> io::Result<PathBuf> {
        let mut names = (1u32..).map(|number| with_suffix(&self.database, &format!(".old-{number}")));
        let aside = names.find(|name| !name.exists()).expect("a folder has fewer files than there are numbers");
        if len_of(&self.log)?.is_some() {
            let copy = with_suffix(&aside, "-wal");
            fs::copy(&self.log, &copy)?;
            File::options().write(true).open(copy)?.sync_all()?;
        }
        fs::rename(&self.database, &aside)?;
        Ok(aside)
    }

    /// Makes new names survive a power cut.
    pub fn sync_folder(&self) -> io::Result<()> {
        match self.database.parent() {
            Some(folder) if cfg!(unix) => File::open(folder)?.sync_all(),
            _ => Ok(()),
        }
    }
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn len_of(path: &Path) -> io::Result<Option<u64>> {
    unless_missing(path.metadata().map(|metadata| metadata.len()))
}

fn remove_companions(path: &Path, suffixes: &[&str]) -> io::Result<()> {
    suffixes.iter().try_for_each(|suffix| unless_missing(fs::remove_file(with_suffix(path, suffix))).map(drop))
}

pub fn unless_missing<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}
