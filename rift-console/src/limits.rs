//! What bounds the memory, the threads and the time that peers can take. `docs/console.md` lists these.

use std::ops::RangeInclusive;
use std::time::Duration;

pub const TOKEN_BYTES: RangeInclusive<usize> = 16..=256;
/// Peers that have shown the token.
pub const SESSIONS: usize = 8;
/// Peers that have not shown it yet.
pub const STRANGERS: usize = 16;
pub const GREETING_BYTES: usize = 512;
pub const COMMAND_BYTES: usize = 64 << 10;
pub const ANSWER_BYTES: usize = 1 << 20;
/// Of the entities that a query lists, and of each list in `show`.
pub const ROWS: usize = 1_000;

/// For the whole greeting, however slowly its bytes come.
pub const GREETING_TIME: Duration = Duration::from_secs(5);
/// For the world to answer, and again for the peer to read that answer.
pub const ANSWER_TIME: Duration = Duration::from_secs(60);
/// Frees the place of a peer that has vanished without closing its connection.
pub const IDLE_TIME: Duration = Duration::from_secs(60 * 60);
