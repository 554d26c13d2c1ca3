//! One message on the bus: a piece of the sender's stream, and a receipt for the other direction.

use bytes::Bytes;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::identity::Identity;
use crate::letter::Position;

/// The first byte of a frame.
const VERSION: u8 = 1;

/// The most bytes that a frame has besides its `data`.
pub const OVERHEAD: usize = 320;

#[derive(Serialize, Deserialize)]
pub struct Frame {
    pub from: String,
    pub sender: Identity,
    pub to: String,
    /// The journal that the sender takes `to` to be, once it has heard from it.
    pub recipient: Option<Identity>,
    pub receipt: Receipt,
    /// The offset up to which the sender has dropped its letters as confirmed.
    pub confirmed: u64,
    /// The offset of `data` in the sender's stream. Without data, it tells how far the sender has got.
    pub start: u64,
    pub data: Bytes,
}

/// How much of a stream its receiver has.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Receipt {
    /// What is in its journal.
    pub committed: Position,
    /// The offset that it has reached in memory, which may be in the middle of a letter.
    pub held: u64,
    /// Whether it has seen that bytes after `held` were sent, and lacks them.
    pub has_gap: bool,
}

impl Frame {
    pub fn end(&self) -> u64 {
        self.start.saturating_add(self.data.len() as u64)
    }

    pub fn to_bytes(&self) -> Bytes {
        let mut bytes = Vec::with_capacity(OVERHEAD + self.data.len());
        bytes.push(VERSION);
        let mut bytes = postcard::to_extend(self, bytes).expect("postcard writes any value of a known length");
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes.into()
    }

    /// The error says why the bytes are passed over.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, String> {
        let damaged = || "a message on the bus is damaged, or is not from a zone".to_owned();
        let whole = bytes.split_last_chunk().filter(|(body, hash)| xxh3_64(body).to_le_bytes() == **hash);
        match whole.and_then(|(body, _)| body.split_first()).ok_or_else(damaged)? {
            (&VERSION, body) => postcard::from_bytes(body).map_err(|_| damaged()),
            (version, _) => {
                Err(format!("a zone speaks version {version} of the frames, and this one {VERSION}; upgrade"))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::LONGEST_NAME;

    #[test]
    fn the_longest_header_is_within_the_overhead_and_any_changed_byte_is_noticed() {
        let (name, identity) = ("z".repeat(LONGEST_NAME), Identity { era: u64::MAX, random: u64::MAX });
        let committed = Position { offset: u64::MAX, chain: u64::MAX };
        let frame = Frame {
            from: name.clone(),
            sender: identity,
            to: name,
            recipient: Some(identity),
            receipt: Receipt { committed, held: u64::MAX, has_gap: true },
            confirmed: u64::MAX,
            start: u64::MAX,
            data: vec![7; 300].into(),
        };
        let bytes = frame.to_bytes();
        assert!(bytes.len() <= OVERHEAD + 300);
        assert_eq!(Frame::from_bytes(&bytes).unwrap().data, frame.data);
        for index in 0..bytes.len() {
            let mut changed = bytes.to_vec();
            changed[index] ^= 1;
            assert!(Frame::from_bytes(&changed).is_err() && Frame::from_bytes(&bytes[..index]).is_err());
        }
    }
}
