//! The tables of saves and their parts, and removing what is too old to keep.
//!
//! SQLite has one writer at a time, so a save is written and removed in short transactions, with ticks between them.

use rusqlite::{Connection, OptionalExtension, params};
use xxhash_rust::xxh3::xxh3_64;

use super::database::{Database, Fault, LOG_TARGET};
use super::head::hash_of;
use crate::error::{JournalError, Result};

const PART_LEN: usize = 256 << 10;

/// The id of a part is its save's number shifted by this, plus its index. A save of 4 GiB has 2¹⁴ parts.
const INDEX_BITS: u32 = 16;

/// Lower than the limit for ticks, so that a save waits for the disk long before they must.
const LOG_LIMIT: u64 = 2 * LOG_TARGET;

/// How many rows one transaction removes. SQLite reads all their pages to do so.
const REMOVED_AT_ONCE: u32 = 16;

/// A save whose parts have been written. It counts once it is committed.
pub struct Save {
    /// That of its state.
    number: u64,
    hash: u64,
}

impl Save {
    pub(super) fn insert(&self, connection: &Connection) -> Result<(), Fault> {
        connection.execute("INSERT INTO saves VALUES (?, ?)", [self.number, self.hash].map(u64::cast_signed))?;
        Ok(())
    }
}

fn first_part(number: u64) -> i64 {
    (number << INDEX_BITS).cast_signed()
}

impl Database {
    fn hash_of_save(&self, number: u64, bytes: &[u8]) -> u64 {
        hash_of(&[self.id, number, xxh3_64(bytes)], &[])
    }

    /// Writes the save of the state with this number, which has none yet.
    pub fn write_parts(&self, number: u64, bytes: &[u8]) -> Result<Save> {
        let (first, end) = (first_part(number), first_part(number + 1));
        let remove = || self.remove_rows("parts", &format!("id >= {first} AND id < {end}"));
        remove()?;
        let written = (first..).zip(bytes.chunks(PART_LEN)).try_for_each(|(id, part)| {
            self.write(part.len(), LOG_LIMIT, |connection| {
                connection.prepare_cached("INSERT INTO parts VALUES (?, ?)")?.execute(params![id, part])?;
                Ok(())
            })
        });
        // On a full disk, the ticks need the room more.
        written.inspect_err(|_| _ = remove())?;
        Ok(Save { number, hash: self.hash_of_save(number, bytes) })
    }

    pub fn read_save(&self, number: u64) -> Result<Vec<u8>> {
        self.with(|connection| {
            let sql = "SELECT hash FROM saves WHERE number = ?";
            let hash = connection.query_row(sql, [number.cast_signed()], |row| row.get(0)).map(i64::cast_unsigned)?;
            let mut select = connection.prepare("SELECT bytes FROM parts WHERE id >= ? AND id < ? ORDER BY id")?;
            let (mut rows, mut bytes) = (select.query([number, number.wrapping_add(1)].map(first_part))?, Vec::new());
            while let Some(row) = rows.next()? {
                bytes.append(&mut row.get(0)?);
            }
            let is_whole = hash == self.hash_of_save(number, &bytes);
            if is_whole { Ok(bytes) } else { Err(Fault::damaged("a save does not match its hash")) }
        })
    }

    /// The number of the newest state up to this one that has a save.
    pub fn save_at_or_before(&self, number: u64) -> Result<Option<u64>> {
        self.with(|connection| {
            let sql = "SELECT number FROM saves WHERE number <= ? ORDER BY number DESC LIMIT 1";
            let bound = i64::try_from(number).unwrap_or(i64::MAX);
            let found = connection.query_row(sql, [bound], |row| row.get(0)).optional()?.map(i64::cast_unsigned);
            if found > Some(number) { Err(Fault::damaged("its saves are out of order")) } else { Ok(found) }
        })
    }

    pub fn newest_whole_save(&self) -> Result<u64> {
        let mut bound = Some(u64::MAX);
        while let Some(number) = bound.map(|bound| self.save_at_or_before(bound)).transpose()?.flatten() {
            match self.read_save(number) {
                Err(JournalError::Damaged { .. }) => bound = number.checked_sub(1),
                other => return other.map(|_| number),
            }
        }
        Err(self.damaged("none of its saves is whole, so not even `salvage` can help"))
    }

    /// Removes the parts that a crash or an error has left. No save may be under way, nor wait for its commit.
    pub fn remove_unfinished_saves(&self) -> Result<()> {
        self.remove_rows("parts", &format!("id >> {INDEX_BITS} NOT IN (SELECT number FROM saves)"))
    }

    /// Removes all but the newest saves, and the states before the oldest of those.
    pub fn prune(&self, keep_saves: u32) -> Result<()> {
        let sql = "SELECT number FROM saves ORDER BY number DESC LIMIT 1 OFFSET ?";
        let oldest =
            self.with(|connection| Ok(connection.query_row(sql, [keep_saves - 1], |row| row.get(0)).optional()?))?;
        let Some(oldest) = oldest.map(i64::cast_unsigned) else { return Ok(()) };
        // The saves go first, so that a crash leaves none without its parts or its ticks.
        self.remove_rows("saves", &format!("number < {oldest}"))?;
        self.remove_rows("parts", &format!("id < {}", first_part(oldest)))?;
        self.remove_rows("states", &format!("number < {oldest}"))
    }

    fn remove_rows(&self, table: &str, condition: &str) -> Result<()> {
        let rows = format!("SELECT rowid FROM {table} WHERE {condition} LIMIT {REMOVED_AT_ONCE}");
        let sql = format!("DELETE FROM {table} WHERE rowid IN ({rows})");
        while self.write(0, LOG_LIMIT, |connection| Ok(connection.execute(&sql, [])?))? == REMOVED_AT_ONCE as usize {}
        Ok(())
    }
}
