//! The pieces that a save is made of. All numbers are little-endian.

use std::fmt::{Debug, Display};
use std::num::NonZeroU32;
use std::time::Duration;

use crate::base::{BitSet, Entity, Error, Result, SaveFault};
use crate::types::{Extensions, Slice, TypeInfo};

/// The most rows in one table of a save: types, loops, watchers, readers and so on.
pub const MAX_ROWS: usize = 1 << 16;
const ROW_LIMIT: SaveFault = SaveFault::TooLarge { limit: "65,536 rows in a table of types, loops or systems" };

#[derive(Default)]
pub struct Writer {
    pub bytes: Vec<u8>,
    /// Of all the values so far.
    pub extensions: Extensions,
}

impl Writer {
    pub fn u8(&mut self, value: u8) {
        self.bytes.push(value);
    }

    pub fn flag(&mut self, value: bool) {
        self.u8(value.into());
    }

    pub fn u32(&mut self, value: u32) {
        self.bytes.extend_from_slice(&value.to_le_bytes());
    }

    pub fn u64(&mut self, value: u64) {
        self.bytes.extend_from_slice(&value.to_le_bytes());
    }

    pub fn arrays<const N: usize>(&mut self, arrays: impl ExactSizeIterator<Item = [u8; N]>) {
        let start = self.bytes.len();
        self.bytes.resize(start + arrays.len() * N, 0);
        for (place, array) in self.bytes[start..].as_chunks_mut().0.iter_mut().zip(arrays) {
            *place = array;
        }
    }

    pub fn entity(&mut self, entity: Entity) {
        self.u32(entity.slot);
        self.u32(entity.generation.get());
    }

    pub fn duration(&mut self, value: Duration) {
        self.u64(value.as_secs());
        self.u32(value.subsec_nanos());
    }

    pub fn text(&mut self, text: &str) {
        self.u64(text.len() as u64);
        self.bytes.extend_from_slice(text.as_bytes());
    }

    pub fn optional_text(&mut self, text: Option<&str>) {
        self.flag(text.is_some());
        if let Some(text) = text {
            self.text(text);
        }
    }

    pub fn slots(&mut self, slots: &BitSet) {
        self.u32(slots.nonzero_words().count() as u32);
        for (index, word) in slots.nonzero_words() {
            self.u32(index as u32);
            self.u64(word);
        }
    }

    /// Values of one type after their length, if each will come back as it is.
    pub fn values<'a>(&mut self, info: &TypeInfo, slices: impl IntoIterator<Item = Slice<'a>>) -> Result<()> {
        let start = self.begin_block();
        if info.encode(slices, &mut self.bytes)? == Extensions::Used {
            self.extensions = Extensions::Used;
        }
        self.end_block(start);
        Ok(())
    }

    /// Leaves room for a length, and returns where the bytes that it counts begin.
    pub fn begin_block(&mut self) -> usize {
        self.u64(0);
        self.bytes.len()
    }

    pub fn end_block(&mut self, start: usize) {
        let len = (self.bytes.len() - start) as u64;
        self.bytes[start - 8..start].copy_from_slice(&len.to_le_bytes());
    }

    /// Begins a table, whose rows the caller must then write.
    pub fn table<'r, T>(&mut self, rows: &'r [T]) -> Result<&'r [T]> {
        self.row_count(rows.len())?;
        Ok(rows)
    }

    fn row_count(&mut self, count: usize) -> Result<()> {
        if count > MAX_ROWS {
            return Err(ROW_LIMIT.into());
        }
        self.u32(count as u32);
        Ok(())
    }
}

/// Allocates nothing for a count before the bytes to back it have been seen.
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn bytes(&mut self, len: u64) -> Result<&'a [u8]> {
        let split = usize::try_from(len).ok().and_then(|len| self.0.split_at_checked(len));
        let (bytes, rest) = split.ok_or_else(|| SaveFault::inconsistent("a count reaches past its end"))?;
        self.0 = rest;
        Ok(bytes)
    }

    pub fn arrays<const N: usize>(&mut self, count: u64) -> Result<&'a [[u8; N]]> {
        Ok(self.bytes(count.saturating_mul(N as u64))?.as_chunks().0)
    }

    pub fn u8(&mut self) -> Result<u8> {
        Ok(self.bytes(1)?[0])
    }

    pub fn flag(&mut self) -> Result<bool> {
        match self.u8()? {
            flag @ (0 | 1) => Ok(flag == 1),
            _ => Err(SaveFault::inconsistent("a flag is neither 0 nor 1").into()),
        }
    }

    pub fn u32(&mut self) -> Result<u32> {
        Ok(u32::from_le_bytes(self.arrays(1)?[0]))
    }

    pub fn u64(&mut self) -> Result<u64> {
        Ok(u64::from_le_bytes(self.arrays(1)?[0]))
    }

    pub fn entity(&mut self) -> Result<Entity> {
        let (slot, generation) = (self.u32()?, NonZeroU32::new(self.u32()?));
        Ok(Entity { slot, generation: generation.ok_or_else(|| SaveFault::inconsistent("a handle has generation 0"))? })
    }

    pub fn duration(&mut self) -> Result<Duration> {
        match (self.u64()?, self.u32()?) {
            (seconds, nanoseconds @ ..1_000_000_000) => Ok(Duration::new(seconds, nanoseconds)),
            _ => Err(SaveFault::inconsistent("a duration has more than a second of nanoseconds").into()),
        }
    }

    pub fn block(&mut self) -> Result<&'a [u8]> {
        let len = self.u64()?;
        self.bytes(len)
    }

    pub fn text(&mut self) -> Result<&'a str> {
        str::from_utf8(self.block()?).map_err(|_| SaveFault::inconsistent("a name is not UTF-8").into())
    }

    pub fn optional_text(&mut self) -> Result<Option<&'a str>> {
        self.flag()?.then(|| self.text()).transpose()
    }

    /// A set of slots, of which `allowed` gives the words that may be used.
    pub fn slots(&mut self, what: &dyn Display, allowed: &dyn Fn(usize) -> u64) -> Result<BitSet> {
        let (mut slots, mut next) = (BitSet::new(), 0);
        for _ in 0..self.u32()? {
            let (index, word) = (self.u32()? as usize, self.u64()?);
            if index < next || word == 0 {
                return Err(SaveFault::inconsistent(format!("{what} names an entity twice or out of order")).into());
            } else if word & !allowed(index) != 0 {
                let slot = index as u64 * 64 + u64::from((word & !allowed(index)).trailing_zeros());
                return Err(
                    SaveFault::inconsistent(format!("{what} names slot {slot}, which holds no such entity")).into()
                );
            }
            slots.insert_word(index, word);
            next = index + 1;
        }
        Ok(slots)
    }

    fn row_count(&mut self) -> Result<usize> {
        match self.u32()? as usize {
            count @ ..=MAX_ROWS => Ok(count),
            _ => Err(ROW_LIMIT.into()),
        }
    }

    /// A table whose rows keep the order that they were written in, without those that `read` passes over.
    pub fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Result<Option<T>>) -> Result<Vec<T>> {
        let mut rows = Vec::new();
        for _ in 0..self.row_count()? {
            if let Some(row) = read(self)? {
                rows.push(row);
            }
        }
        Ok(rows)
    }

    /// Rows that ascend by the key that `read` gives with each, without those that it passes over.
    pub fn table<K: Ord + Debug, T>(
        &mut self,
        mut read: impl FnMut(&mut Self) -> Result<(K, Option<T>)>,
    ) -> Result<Vec<T>> {
        let (mut rows, mut last) = (Vec::new(), None);
        for _ in 0..self.row_count()? {
            let (key, row) = read(self)?;
            if matches!(&last, Some(last) if *last >= key) {
                return Err(out_of_order(&key));
            }
            last = Some(key);
            if let Some(row) = row {
                rows.push(row);
            }
        }
        Ok(rows)
    }
}

fn out_of_order(key: &dyn Debug) -> Error {
    SaveFault::inconsistent(format!("{key:?} is listed twice or out of order")).into()
}
