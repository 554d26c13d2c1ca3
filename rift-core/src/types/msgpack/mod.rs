//! Values as MessagePack, with two extensions that let every value come back as it was.
//!
//! General libraries write `Some(None)` as `None`, and do not count the levels of enums against a limit.

mod audit;
mod check;
mod integer;
mod packed;
mod plain;
mod read;
mod text;
mod write;

pub use check::{CheckedWriter, Extensions, write_each};
pub use packed::{Packed, items_of};
pub use plain::Plain;
pub use read::Reader;
pub use text::text_of;

use super::refusal::{MAX_DEPTH, Refusal};

const NIL: u8 = 0xc0;

/// Some `Some`s around a nil: an extension of 8 bytes and type `R`, whose last byte follows this and counts them.
const SOMES: &[u8; 9] = b"\xd7RRiftOpt";

/// A whole value in serde's form for people: `0xc9`, a `u32` length, this, and the value.
const READABLE: &[u8; 8] = b"RRiftTxt";
const EXT_32: u8 = 0xc9;

/// The name of a newtype around a type number and bytes, by which serde's MessagePack libraries mean an extension.
const EXTENSION: &str = "_ExtStruct";

/// How many `Some`s and newtypes may be open at once. They take no bytes, so only this ends a type that is made of them.
const MAX_WRAPPERS: usize = 4 * MAX_DEPTH;

/// How deep a writer or a reader is in one value.
#[derive(Default)]
struct Nesting {
    levels: usize,
    wrappers: usize,
}

impl Nesting {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn open(&mut self, levels: usize) -> Result<(), Refusal> {
        self.levels += levels;
        if self.levels > MAX_DEPTH { Err(Refusal::too_deep()) } else { Ok(()) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn wrap(&mut self) -> Result<(), Refusal> {
        self.wrappers += 1;
        if self.wrappers > MAX_WRAPPERS { Err(Refusal::too_deep()) } else { Ok(()) }
    }
}

/// How many `Some`s there are, if the bytes begin with that extension.
#[inline]
pub fn somes_at(bytes: &[u8]) -> Option<u8> {
    bytes.strip_prefix(SOMES)?.first().copied()
}

/// The value within, and the bytes that follow, if the first value is marked as being in the form for people.
#[inline]
pub fn split_readable(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (&len, marked) = bytes.strip_prefix(&[EXT_32])?.split_first_chunk()?;
    // The length leaves out the type, which is the first byte of the mark.
    let len = (u32::from_be_bytes(len) as usize).checked_sub(READABLE.len() - 1)?;
    marked.strip_prefix(READABLE)?.split_at_checked(len)
}

/// Marks the value that fills `out` from `start` on.
pub fn mark_readable(out: &mut Vec<u8>, start: usize) {
    let len = u32::try_from(out.len() - start + READABLE.len() - 1).unwrap_or(u32::MAX);
    let end = out.len();
    out.push(EXT_32);
    out.extend_from_slice(&len.to_be_bytes());
    out.extend_from_slice(READABLE);
    let mark_len = out.len() - end;
    out[start..].rotate_right(mark_len);
}
