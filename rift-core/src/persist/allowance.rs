//! The limit on the memory that a save can make `load` spend on indexes.

use crate::base::{BitSet, Result, SaveFault};

const BYTES_PER_BYTE: u64 = 256;
const FREE_BYTES: u64 = 64 << 20;
const BYTES_PER_SLOT: u64 = 5;

/// A few bytes of a save can ask for a table by slot: one for each labelled component and each watcher.
pub struct Allowance(u64);

impl Allowance {
    pub fn of(body_len: usize) -> Self {
        Self(FREE_BYTES + BYTES_PER_BYTE * body_len as u64)
    }

    pub fn charge(&mut self, members: &BitSet) -> Result<()> {
        let limit = "256 bytes of indexes in memory for each of its bytes";
        self.0 =
            self.0.checked_sub(members.exact_end() as u64 * BYTES_PER_SLOT).ok_or(SaveFault::TooLarge { limit })?;
        Ok(())
    }
}
