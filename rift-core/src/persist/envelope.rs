//! The header and the hash around the body of a save or a parcel.

use std::io::{Read, Write};

use xxhash_rust::xxh3::xxh3_64;

use super::wire::{Reader, Writer};
use crate::base::{Result, SaveFault};

const HEADER_LEN: usize = 20;
const HASH_LEN: usize = 8;
const MAX_BODY_LEN: u64 = 4 << 30;
const TOO_LARGE: SaveFault = SaveFault::TooLarge { limit: "4 GiB" };

/// One kind of stored data.
pub struct Envelope {
    pub magic: &'static [u8; 8],
    pub newest_version: u32,
    /// For bytes that begin otherwise.
    pub stranger: SaveFault,
}

/// A header and a body, without the hash.
pub struct Unsealed(Vec<u8>);

impl Envelope {
    /// `write_body` returns the version that it has used.
    pub fn fill(&self, write_body: impl FnOnce(&mut Writer) -> Result<u32>) -> Result<Unsealed> {
        let mut out = Writer { bytes: self.magic.to_vec(), ..Writer::default() };
        out.u32(0);
        let start = out.begin_block();
        let version = write_body(&mut out)?;
        out.end_block(start);
        out.bytes[self.magic.len()..][..4].copy_from_slice(&version.to_le_bytes());
        let unsealed = Unsealed(out.bytes);
        if unsealed.body().len() as u64 > MAX_BODY_LEN { Err(TOO_LARGE.into()) } else { Ok(unsealed) }
    }

    /// Reads to the end, and gives the version and the rest once the hash has been found to match.
    pub fn open(&self, reader: &mut dyn Read) -> Result<(u32, Unsealed)> {
        let mut bytes = Vec::new();
        reader.take(HEADER_LEN as u64).read_to_end(&mut bytes)?;
        if !self.magic.starts_with(&bytes[..bytes.len().min(self.magic.len())]) {
            return Err(self.stranger.clone().into());
        }
        let mut header = Reader(bytes.get(self.magic.len()..HEADER_LEN).ok_or(SaveFault::Truncated)?);
        let (version, body_len) = match (header.u32()?, header.u64()?) {
            (0, _) => return Err(SaveFault::Corrupt.into()),
            (version, _) if version > self.newest_version => return Err(SaveFault::NewerFormat { version }.into()),
            (version, len @ ..=MAX_BODY_LEN) => (version, len),
            _ => return Err(TOO_LARGE.into()),
        };
        // One byte more than is due, to notice any that follow.
        let due = body_len + HASH_LEN as u64;
        if (reader.take(due + 1).read_to_end(&mut bytes)? as u64) < due {
            return Err(SaveFault::Truncated.into());
        }
        let hash = bytes.split_off(HEADER_LEN + body_len as usize);
        if hash == xxh3_64(&bytes).to_le_bytes() {
            Ok((version, Unsealed(bytes)))
        } else {
            Err(SaveFault::Corrupt.into())
        }
    }

    /// The body of bytes that [`open`](Self::open) has accepted.
    pub fn body_of(sealed: &[u8]) -> &[u8] {
        &sealed[HEADER_LEN..sealed.len() - HASH_LEN]
    }
}

impl Unsealed {
    pub fn body(&self) -> &[u8] {
        &self.0[HEADER_LEN..]
    }

    /// It is one write, since a second would make a `Vec` grow and copy the first.
    pub fn seal(mut self, mut writer: impl Write) -> Result<()> {
        self.0.extend_from_slice(&xxh3_64(&self.0).to_le_bytes());
        writer.write_all(&self.0)?;
        Ok(writer.flush()?)
    }
}
