//! The tables of a journal, and the row that says which journal it is.

use std::hash::{BuildHasher, RandomState};

use rusqlite::{Connection, OptionalExtension};

use super::database::Fault;
use super::head::{Head, hash_of};

/// `RIFJ`, in the header of the file.
const APPLICATION_ID: i32 = 0x5249_464A;
pub const VERSION: u32 = 1;

const TABLES: &str = "
    CREATE TABLE journal (id INTEGER, is_open INTEGER, newest INTEGER, tick INTEGER, hash INTEGER);
    CREATE TABLE states (
        number INTEGER PRIMARY KEY, origin INTEGER, tick INTEGER, game_loop TEXT, is_sampled INTEGER, checksum INTEGER,
        inputs_hash INTEGER, hash INTEGER, inputs BLOB
    );
    CREATE TABLE saves (number INTEGER PRIMARY KEY, hash INTEGER);
    CREATE TABLE parts (id INTEGER PRIMARY KEY, bytes BLOB);
";

pub struct Header {
    /// As of the last opening or closing.
    pub head: Head,
    /// Whether it has been written to and not closed, so that its log belongs to it.
    pub is_open: bool,
}

/// Makes the tables if the database is empty, and reads the header. It changes no database that is not a journal.
pub fn prepare(connection: &mut Connection) -> Result<Header, Fault> {
    let pragma = |name| connection.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
    match (pragma("application_id")?, pragma("user_version")?.cast_unsigned(), pragma("page_count")?) {
        (0, 0, 0) => create(connection)?,
        (APPLICATION_ID, VERSION, _) => {}
        (APPLICATION_ID, 0, _) => return Err(Fault::damaged("it has no format version")),
        (APPLICATION_ID, version, _) => return Err(Fault::NewerFormat(version)),
        _ => return Err(Fault::NotAJournal),
    }
    let row = connection.query_row("SELECT id, is_open, newest, tick, hash FROM journal", [], |row| {
        <(i64, i64, i64, i64, i64)>::try_from(row).map(|row| <[i64; 5]>::from(row).map(i64::cast_unsigned))
    });
    match row.optional()? {
        Some([id, is_open, number, tick, hash]) if hash == hash_of(&[id, is_open, number, tick], &[]) => {
            Ok(Header { head: Head { id, number, tick }, is_open: is_open == 1 })
        }
        _ => Err(Fault::damaged("its header does not match its hash")),
    }
}

fn create(connection: &mut Connection) -> Result<(), Fault> {
    let transaction = connection.transaction()?;
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    transaction.pragma_update(None, "user_version", VERSION)?;
    transaction.execute_batch(TABLES)?;
    let id = RandomState::new().hash_one(std::time::SystemTime::now());
    write_header(&transaction, Head { id, number: 0, tick: 0 }, false)?;
    Ok(transaction.commit()?)
}

pub fn write_header(connection: &Connection, Head { id, number, tick }: Head, is_open: bool) -> Result<(), Fault> {
    let hash = hash_of(&[id, is_open.into(), number, tick], &[]);
    let sql = "REPLACE INTO journal (rowid, id, is_open, newest, tick, hash) VALUES (1, ?, ?, ?, ?, ?)";
    connection.execute(sql, [id, is_open.into(), number, tick, hash].map(u64::cast_signed))?;
    Ok(())
}
