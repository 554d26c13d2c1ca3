//! What one zone tells another.
//!
//! The letters from one zone to another form a stream of bytes, and a letter's sequence number is its offset there. So a
//! large letter can be cut anywhere, and small ones share a frame. `docs/zones.md` describes the format.

use bytes::{BufMut, Bytes};
use rift_net::{ClientId, Follow};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::Ticket;

/// A letter's length and its chained hash come before it.
pub const HEADER_LEN: usize = 16;

/// The most bytes in a parcel or an event.
pub const LARGEST_CARGO: usize = 256 << 20;

/// The most bytes in a letter. It leaves room for the reason with which a cargo goes back.
pub const LARGEST_LETTER: u64 = LARGEST_CARGO as u64 + 4096;

/// Outboxes are saved as bytes, so the variants must keep their order and their fields.
#[derive(Serialize, Deserialize)]
pub enum Letter {
    Parcel(Bytes),
    Event(Bytes),
    ReturnedParcel {
        parcel: Bytes,
        reason: String,
    },
    ReturnedEvent {
        event: Bytes,
        reason: String,
    },
    /// The entities of this follower have arrived, and here is how it can come after them.
    Invitation {
        follower: Follower,
        follow: Follow,
    },
}

/// Whom an entity belongs to, as its sender knows them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Follower {
    Client(ClientId),
    /// The entity has moved on before its client had caught up with it.
    Ticket(Ticket),
}

impl Letter {
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_allocvec(self).expect("postcard writes any value of a known length")
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        postcard::from_bytes(bytes).ok()
    }
}

/// A place between two letters of a stream.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    pub offset: u64,
    /// A hash of every letter before it. Two zones that agree on it agree on all that has passed, so one that has gone back
    /// in time cannot pass new letters off as old ones.
    pub chain: u64,
}

impl Position {
    /// Where a letter that begins here ends.
    pub fn after(self, letter: &[u8]) -> Self {
        Self { offset: self.offset + (HEADER_LEN + letter.len()) as u64, chain: xxh3_64_with_seed(letter, self.chain) }
    }
}

/// Puts the header before a letter that ends at `end`.
pub fn with_header(letter: &[u8], end: Position) -> Bytes {
    let mut bytes = Vec::with_capacity(HEADER_LEN + letter.len());
    bytes.put_u64_le(letter.len() as u64);
    bytes.put_u64_le(end.chain);
    bytes.put_slice(letter);
    bytes.into()
}

/// The length and the chained hash of the letter that some bytes begin with, if they reach that far.
pub fn read_header(bytes: &[u8]) -> Option<(u64, u64)> {
    let (len, rest) = bytes.split_first_chunk()?;
    Some((u64::from_le_bytes(*len), u64::from_le_bytes(*rest.first_chunk()?)))
}
