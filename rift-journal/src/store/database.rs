//! The connections to SQLite, which the tick, the saver and the flusher share.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::Thread;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags};

use super::head::Head;
use super::schema::{self, Header};
use crate::error::{JournalError, Result};

/// At this size the flusher moves the log into the database.
pub const LOG_TARGET: u64 = 8 << 20;

/// About what a transaction adds to the log besides its blobs: the pages of the tree that it changes.
const TRANSACTION_OVERHEAD: u64 = 2 * 4096;

/// An error that does not know its file yet.
pub enum Fault {
    Sqlite(rusqlite::Error),
    Damaged(String),
    NotAJournal,
    NewerFormat(u32),
}

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Self {
        Self::Sqlite(error)
    }
}

impl Fault {
    pub fn damaged(reason: impl Into<String>) -> Self {
        Self::Damaged(reason.into())
    }

    fn at(self, path: &Path) -> JournalError {
        let path = path.to_owned();
        match self {
            Self::Damaged(reason) => JournalError::Damaged { path, reason },
            Self::NotAJournal => JournalError::NotAJournal { path },
            Self::NewerFormat(version) => JournalError::NewerFormat { path, version },
            Self::Sqlite(error) => match error.sqlite_error_code() {
                Some(ErrorCode::NotADatabase) => JournalError::NotAJournal { path },
                // The statements are fixed, so a missing column or a value of the wrong type is damage too.
                None | Some(ErrorCode::DatabaseCorrupt | ErrorCode::Unknown | ErrorCode::TooBig) => {
                    JournalError::Damaged { path, reason: error.to_string() }
                }
                Some(ErrorCode::DiskFull) => {
                    JournalError::Storage { path, cause: io::Error::new(io::ErrorKind::StorageFull, error) }
                }
                Some(_) => JournalError::Storage { path, cause: io::Error::other(error) },
            },
        }
    }
}

pub struct Database {
    path: PathBuf,
    pub(super) id: u64,
    /// Held while waiting for `connection`. A `Mutex` is not fair, and without this a save would starve the ticks.
    turnstile: Mutex<()>,
    connection: Mutex<Connection>,
    /// A second connection, so that a checkpoint can wait for the disk while ticks are written.
    checkpointer: Mutex<Connection>,
    /// About how many bytes the log has taken since it began anew.
    log_len: AtomicU64,
    pub(super) flusher: OnceLock<Thread>,
    /// The first error of work that had no caller to return it to.
    held_error: Mutex<Option<JournalError>>,
}

/// No code of the user's runs under these locks, and an open transaction rolls back as it unwinds.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn connect(path: &Path, keeps_log: bool) -> Result<Connection, Fault> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(path, flags)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, keeps_log)?;
    // On macOS a plain sync stops at the drive's cache.
    connection.execute_batch("PRAGMA fullfsync = ON; PRAGMA cell_size_check = ON")?;
    Ok(connection)
}

impl Database {
    /// A log that was found may be damaged, so with `has_log` only [`empty_log`](Self::empty_log) lets SQLite delete it.
    pub(super) fn open(path: &Path, syncs: bool, has_log: bool) -> Result<(Self, Header)> {
        let open = || {
            let mut connection = connect(path, has_log)?;
            let header = schema::prepare(&mut connection)?;
            connection.pragma_update(None, "journal_mode", "WAL")?;
            connection.pragma_update(None, "synchronous", if syncs { "FULL" } else { "NORMAL" })?;
            connection.pragma_update(None, "wal_autocheckpoint", 0)?;
            connection.pragma_update(None, "journal_size_limit", 2 * LOG_TARGET.cast_signed())?;
            Ok((connection, connect(path, has_log)?, header))
        };
        let (connection, checkpointer, header) = open().map_err(|fault: Fault| fault.at(path))?;
        let database = Self {
            path: path.to_owned(),
            id: header.head.id,
            turnstile: Mutex::new(()),
            connection: Mutex::new(connection),
            checkpointer: Mutex::new(checkpointer),
            log_len: AtomicU64::new(0),
            flusher: OnceLock::new(),
            held_error: Mutex::new(None),
        };
        Ok((database, header))
    }

    pub fn damaged(&self, reason: impl Into<String>) -> JournalError {
        Fault::damaged(reason).at(&self.path)
    }

    pub fn storage_error(&self, cause: io::Error) -> JournalError {
        JournalError::Storage { path: self.path.clone(), cause }
    }

    /// Keeps an error for the next tick to return.
    pub fn hold_error(&self, result: Result<()>) {
        if let Err(error) = result {
            lock(&self.held_error).get_or_insert(error);
        }
    }

    pub fn take_error(&self) -> Result<()> {
        lock(&self.held_error).take().map_or(Ok(()), Err)
    }

    /// A tick may have to wait for `work`, so keep it short.
    pub(super) fn with<R>(&self, work: impl FnOnce(&mut Connection) -> Result<R, Fault>) -> Result<R> {
        let turnstile = lock(&self.turnstile);
        let mut connection = lock(&self.connection);
        drop(turnstile);
        work(&mut connection).map_err(|fault| fault.at(&self.path))
    }

    /// Runs a transaction that writes about `len` bytes of blobs. If the log is past `log_limit`, it empties that first, so
    /// that a slow disk slows the writer and does not fill up.
    pub(super) fn write<R>(
        &self,
        len: usize,
        log_limit: u64,
        work: impl FnOnce(&Connection) -> Result<R, Fault>,
    ) -> Result<R> {
        self.checkpoint_from(log_limit)?;
        let written = self.with(|connection| {
            let transaction = connection.transaction()?;
            let result = work(&transaction)?;
            transaction.commit()?;
            Ok(result)
        });
        // After a failure the disk may be full, and a checkpoint lets the log reuse its room.
        let added = if written.is_ok() { len as u64 + TRANSACTION_OVERHEAD } else { LOG_TARGET };
        if self.log_len.fetch_add(added, Relaxed) + added >= LOG_TARGET {
            self.flusher.get().inspect(|flusher| flusher.unpark());
        }
        written
    }

    pub(super) fn write_header(&self, head: Head, is_open: bool) -> Result<()> {
        self.with(|connection| schema::write_header(connection, head, is_open))
    }

    /// Damage to a tree or to the list of free pages could make a later write destroy rows that are whole.
    pub(super) fn check_structure(&self) -> Result<()> {
        self.with(|connection| {
            match connection.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0))? {
                verdict if verdict == "ok" => Ok(()),
                verdict => Err(Fault::Damaged(verdict.replace('\n', " "))),
            }
        })
    }

    /// Moves the log into the database, and makes it begin anew.
    pub(super) fn checkpoint(&self) -> Result<()> {
        self.checkpoint_from(0)
    }

    /// The same, only if the log has reached `len`.
    pub(super) fn checkpoint_from(&self, len: u64) -> Result<()> {
        if self.log_len.load(Relaxed) < len {
            return Ok(());
        }
        let checkpointer = lock(&self.checkpointer);
        if self.log_len.load(Relaxed) < len {
            return Ok(());
        }
        // Each pass moves what was written during the one before, so the last, which ticks wait for, has little left.
        let pass = || checkpointer.execute_batch("PRAGMA wal_checkpoint(PASSIVE)").map_err(Fault::from);
        (0..3).try_for_each(|_| pass()).map_err(|fault| fault.at(&self.path))?;
        self.with(|connection| {
            pass()?;
            // The first write to a log that has been moved syncs its new header, which would otherwise fall to a tick.
            connection.pragma_update(None, "user_version", schema::VERSION)?;
            self.log_len.store(0, Relaxed);
            Ok(())
        })
    }

    /// Moves all of the log into the database, and lets SQLite delete it on closing.
    pub(super) fn empty_log(&self) -> Result<()> {
        let checkpointer = lock(&self.checkpointer);
        let is_blocked = self.with(|connection| {
            for connection in [&*connection, &checkpointer] {
                connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
            }
            Ok(connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?)
        })?;
        if is_blocked { Err(self.storage_error(io::Error::other("another program is reading it"))) } else { Ok(()) }
    }
}
