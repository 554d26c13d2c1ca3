//! The files of a journal. It knows states and saves as rows and bytes, and nothing of how a world makes them.

mod database;
mod files;
mod flusher;
mod head;
mod saves;
mod schema;
mod states;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use database::Database;
pub use saves::Save;
pub use states::{Origin, State};

use crate::error::{JournalError, Result};
use files::{Files, Found};
use flusher::Flusher;
use head::{Head, HeadFile};

/// A journal's files, locked against any other `Store`.
pub struct Store {
    /// Absent only after the file was closed, or could not be opened again after `replace`.
    session: Option<Session>,
    /// After `session`, so that the lock outlasts the database.
    head_file: HeadFile,
    files: Files,
    syncs: bool,
}

/// One database from its opening to its closing.
struct Session {
    /// Present from the first write on. Until then the files stay as they were found, with any sign of damage.
    flusher: Option<Flusher>,
    database: Arc<Database>,
    /// The newest state. Its number is 0 if there is none.
    head: Head,
    /// Why the file must not be written to, nor its newest state be taken for the last.
    damage: Option<String>,
    /// Whether a write has failed, which may still have left rows past the head.
    may_have_strays: bool,
}

impl Session {
    fn open(files: &Files, head_file: &mut HeadFile, syncs: bool) -> Result<Self> {
        let Found { len, has_log } = files.prepare().map_err(|cause| files.storage_error(cause))?;
        let noted = if len.is_some() { head_file.read() } else { head_file.clear().map(|()| None) };
        let noted = noted.map_err(|cause| files.storage_error(cause))?;
        // SQLite would take either for a new database, and delete its log.
        if len == Some(1) || len == Some(0) && noted.is_some() {
            return Err(JournalError::Damaged { path: files.database.clone(), reason: "it was cut short".into() });
        }

        let (database, header) = Database::open(&files.database, syncs, has_log)?;
        let noted = noted.filter(|noted| noted.id == database.id);
        let promised = noted.filter(|noted| noted.number > header.head.number).unwrap_or(header.head);
        let newest = database.newest_state();
        let head = *newest.as_ref().unwrap_or(&promised);
        let damage = match newest.and_then(|_| database.check_structure()) {
            Err(JournalError::Damaged { reason, .. }) => Some(reason),
            Err(other) => return Err(other),
            Ok(()) if head.number < promised.number => {
                Some(format!("it has lost its end, which reached tick {}", promised.tick))
            }
            Ok(()) if header.is_open && noted.is_none() && !has_log => {
                Some("it was not closed, and its `-wal` file with the newest ticks is missing".into())
            }
            Ok(()) => None,
        };
        Ok(Self { flusher: None, database: Arc::new(database), head, damage, may_have_strays: false })
    }
}

impl Store {
    pub fn open(path: &Path, syncs: bool) -> Result<Self> {
        let files = Files::at(path).map_err(|cause| JournalError::Storage { path: path.to_owned(), cause })?;
        let head_file = HeadFile::lock(&files.head).map_err(|cause| files.storage_error(cause))?;
        let mut head_file = head_file.ok_or_else(|| JournalError::InUse { path: files.database.clone() })?;
        let session = Some(Session::open(&files, &mut head_file, syncs)?);
        Ok(Self { session, head_file, files, syncs })
    }

    pub fn path(&self) -> &Path {
        &self.files.database
    }

    fn session(&self) -> Result<&Session> {
        self.session.as_ref().ok_or_else(|| self.files.closed_error())
    }

    pub fn database(&self) -> Result<&Arc<Database>> {
        Ok(&self.session()?.database)
    }

    /// The number of the newest state, or 0 if there is none.
    pub fn newest(&self) -> u64 {
        self.session.as_ref().map_or(0, |session| session.head.number)
    }

    /// Whether it holds states, and nothing has been written since it was opened.
    pub fn holds_earlier_run(&self) -> bool {
        self.session.as_ref().is_some_and(|session| session.head.number > 0 && session.flusher.is_none())
    }

    /// Fails if damage was found on opening.
    pub fn check_whole(&self) -> Result<()> {
        let Session { damage, database, .. } = self.session()?;
        damage.as_ref().map_or(Ok(()), |reason| Err(database.damaged(reason)))
    }

    /// Notes in the files that the journal is in use, so that a lost log is noticed later.
    fn begin_writing(&mut self) -> Result<(&mut Session, &mut HeadFile)> {
        self.check_whole()?;
        let session = self.session.as_mut().ok_or_else(|| self.files.closed_error())?;
        if session.flusher.is_none() {
            let noted = self.head_file.write(session.head).and_then(|()| self.head_file.sync());
            noted.and_then(|()| self.files.sync_folder()).map_err(|cause| self.files.storage_error(cause))?;
            session.database.write_header(session.head, true)?;
            session.database.checkpoint()?;
            session.flusher = Some(Flusher::start(&session.database, &self.files.log)?);
        }
        if session.may_have_strays {
            session.database.remove_after(session.head.number)?;
            session.may_have_strays = false;
        }
        Ok((session, &mut self.head_file))
    }

    /// Writes the bytes of a save, for the state that will come this many after the newest.
    pub fn write_parts(&mut self, states_ahead: u64, bytes: &[u8]) -> Result<Save> {
        let (Session { database, head, .. }, _) = self.begin_writing()?;
        if states_ahead == 1 {
            database.remove_unfinished_saves()?;
        }
        database.write_parts(head.number + states_ahead, bytes)
    }

    /// Stores the next states and their saves, all or none.
    pub fn append(&mut self, states: &[State], saves: &[Save]) -> Result<()> {
        let (session, head_file) = self.begin_writing()?;
        let numbered: Vec<(u64, &State)> = (session.head.number + 1..).zip(states).collect();
        session.database.commit(&numbered, saves).inspect_err(|_| session.may_have_strays = true)?;
        if let Some(&(number, state)) = numbered.last() {
            session.head = Head { number, tick: state.tick, ..session.head };
        }
        // The states are safe without the note, so its error is not theirs.
        let noted = head_file.write(session.head).map_err(|cause| session.database.storage_error(cause));
        session.database.hold_error(noted);
        Ok(())
    }

    /// Sets the database aside, and puts in its place one that holds only this state. Returns where the old one is.
    pub fn replace(&mut self, state: &State, save: &[u8]) -> Result<PathBuf> {
        self.files.remove_replacement().map_err(|cause| self.files.storage_error(cause))?;
        let mut new = Self::open(&self.files.replacement, self.syncs)?;
        let save = new.write_parts(1, save)?;
        new.append(std::slice::from_ref(state), &[save])?;
        new.close()?;
        drop(new);

        self.session = None;
        let set_aside = self.files.set_aside().map_err(|cause| self.files.storage_error(cause));
        self.session = Some(Session::open(&self.files, &mut self.head_file, self.syncs)?);
        // The note is of the old database, so it would be ignored even if it stayed.
        set_aside.inspect(|_| _ = self.head_file.clear())
    }

    /// If anything was written, leaves the journal on the disk as one file.
    pub fn close(&mut self) -> Result<()> {
        let Some(Session { flusher: Some(flusher), database, head, .. }) = self.session.take() else { return Ok(()) };
        drop(flusher);
        database.write_header(head, false)?;
        database.empty_log()?;
        self.head_file.clear().map_err(|cause| self.files.storage_error(cause))
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        // After an error the files are as a crash would leave them, which loses nothing.
        _ = self.close();
    }
}
