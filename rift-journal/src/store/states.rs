//! The table of states: one row for each tick, and one for each change from outside.

use rift_core::__journalling::Fingerprint;
use rift_core::World;
use rusqlite::{OptionalExtension, Row, params};
use xxhash_rust::xxh3::xxh3_64;

use super::database::{Database, Fault, LOG_TARGET};
use super::head::{Head, hash_of};
use super::saves::Save;
use crate::error::{JournalError, Result};

/// A tick waits for a checkpoint only if the flusher has fallen this far behind.
const LOG_LIMIT: u64 = 8 * LOG_TARGET;

const COLUMNS: &str = "number, origin, tick, game_loop, is_sampled, checksum, inputs_hash, hash";

/// How a state came from the one before it.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// By a change from outside. The state has a save.
    Outside = 0,
    /// By a tick with the stored inputs.
    Tick = 1,
    /// It is as a tick left it, but only its save leads there.
    UnreplayableTick = 2,
}

/// A world at one moment.
pub struct State {
    pub origin: Origin,
    /// `world.time().tick`.
    pub tick: u64,
    /// This and the rest are empty unless the origin is `Tick`.
    pub game_loop: String,
    pub fingerprint: Fingerprint,
    pub inputs: Vec<u8>,
}

impl State {
    pub fn replayable(world: &World, game_loop: String, fingerprint: Fingerprint, inputs: Vec<u8>) -> Self {
        Self { origin: Origin::Tick, tick: world.time().tick, game_loop, fingerprint, inputs }
    }

    pub fn saved(origin: Origin, world: &World) -> Self {
        let fingerprint = Fingerprint { is_sampled: false, hash: 0 };
        Self { origin, tick: world.time().tick, game_loop: String::new(), fingerprint, inputs: Vec::new() }
    }

    /// It covers the journal's id and the row's number, so that no row can pass for another.
    fn hash(&self, id: u64, number: u64, inputs_hash: u64) -> u64 {
        let Fingerprint { is_sampled, hash } = self.fingerprint;
        let numbers = [id, number, self.origin as u64, self.tick, is_sampled.into(), hash, inputs_hash];
        hash_of(&numbers, self.game_loop.as_bytes())
    }
}

/// A row without its inputs, which are long and have a hash of their own.
struct Summary {
    number: u64,
    state: State,
    inputs_hash: u64,
}

impl Summary {
    /// The row begins with [`COLUMNS`].
    fn read(id: u64, row: &Row<'_>) -> Result<Self, Fault> {
        let word = |column: usize| row.get(column).map(i64::cast_unsigned);
        let (number, inputs_hash) = (word(0)?, word(6)?);
        let mismatch = || Fault::damaged(format!("row {number} of its ticks does not match its hash"));
        let origins = [Origin::Outside, Origin::Tick, Origin::UnreplayableTick];
        let origin = *origins.get(row.get::<_, u32>(1)? as usize).ok_or_else(mismatch)?;
        let fingerprint = Fingerprint { is_sampled: row.get(4)?, hash: word(5)? };
        let state = State { origin, tick: word(2)?, game_loop: row.get(3)?, fingerprint, inputs: Vec::new() };
        if state.hash(id, number, inputs_hash) == word(7)? {
            Ok(Self { number, state, inputs_hash })
        } else {
            Err(mismatch())
        }
    }
}

impl Database {
    /// Stores states under their numbers, and makes saves count, in one transaction.
    pub fn commit(&self, states: &[(u64, &State)], saves: &[Save]) -> Result<()> {
        self.write(states.iter().map(|(_, state)| state.inputs.len()).sum(), LOG_LIMIT, |connection| {
            let mut insert = connection.prepare_cached("INSERT INTO states VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
            for &(number, state) in states {
                let inputs_hash = xxh3_64(&state.inputs);
                insert.execute(params![
                    number.cast_signed(),
                    state.origin as u8,
                    state.tick.cast_signed(),
                    state.game_loop,
                    state.fingerprint.is_sampled,
                    state.fingerprint.hash.cast_signed(),
                    inputs_hash.cast_signed(),
                    state.hash(self.id, number, inputs_hash).cast_signed(),
                    state.inputs,
                ])?;
            }
            saves.iter().try_for_each(|save| save.insert(connection))
        })
    }

    /// Removes what a commit may have stored although it failed.
    pub(super) fn remove_after(&self, number: u64) -> Result<()> {
        self.write(0, LOG_LIMIT, |connection| {
            connection.execute("DELETE FROM states WHERE number > ?", [number.cast_signed()])?;
            connection.execute("DELETE FROM saves WHERE number > ?", [number.cast_signed()])?;
            Ok(())
        })
    }

    pub(super) fn newest_state(&self) -> Result<Head> {
        self.with(|connection| {
            let sql = format!("SELECT {COLUMNS} FROM states ORDER BY number DESC LIMIT 1");
            let newest = connection.query_row(&sql, [], |row| Ok(Summary::read(self.id, row))).optional()?;
            let (number, tick) = newest.transpose()?.map_or((0, 0), |newest| (newest.number, newest.state.tick));
            Ok(Head { id: self.id, number, tick })
        })
    }

    pub fn read_state(&self, number: u64) -> Result<State> {
        self.with(|connection| {
            let mut select =
                connection.prepare_cached(&format!("SELECT {COLUMNS}, inputs FROM states WHERE number = ?"))?;
            let mut rows = select.query([number.cast_signed()])?;
            let row = rows.next()?.ok_or_else(|| missing(number))?;
            let (summary, inputs) = (Summary::read(self.id, row)?, row.get::<_, Vec<u8>>(8)?);
            if summary.number != number {
                return Err(missing(number));
            } else if xxh3_64(&inputs) != summary.inputs_hash {
                return Err(Fault::damaged(format!(
                    "the events of tick {} do not match their hash",
                    summary.state.tick
                )));
            }
            Ok(State { inputs, ..summary.state })
        })
    }

    /// The number of the newest state in which a tick left the clock at `tick`, or else in which it stood there.
    pub fn find_tick(&self, tick: u64, newest: u64) -> Result<u64> {
        let (mut changed, mut kept) = (None, None);
        let found = self.with(|connection| {
            // A crash while old rows were removed may have left some that no save leads to.
            let sql = "FROM states WHERE number >= (SELECT min(number) FROM saves) ORDER BY number DESC";
            let mut select = connection.prepare(&format!("SELECT {COLUMNS} {sql}"))?;
            let (mut rows, mut expected) = (select.query([])?, newest);
            while let Some(row) = rows.next()? {
                let Summary { number, state, .. } = Summary::read(self.id, row)?;
                if number != expected {
                    return Err(missing(expected));
                } else if state.tick == tick && state.origin != Origin::Outside {
                    return Ok(Some(number));
                }
                changed = changed.or(Some(number).filter(|_| state.tick == tick));
                kept = Some((state.tick, kept.map_or(state.tick, |(_, newest)| newest)));
                expected = expected.wrapping_sub(1);
            }
            Ok(changed)
        })?;
        found.ok_or(JournalError::NotKept { tick, kept })
    }
}

fn missing(number: u64) -> Fault {
    Fault::damaged(format!("row {number} of its ticks is missing"))
}
