//! What a zone has sent and received. It is a resource, so the journal commits it with the entities that it accounts for.

mod outbox;
mod unhashed;

use std::collections::BTreeMap;

use bytes::Bytes;
pub use outbox::Outbox;
use rift_macros::Resource;
use serde::{Deserialize, Serialize};
use unhashed::Unhashed;

use crate::identity::Identity;
use crate::letter::{HEADER_LEN, LARGEST_CARGO, Letter, Position};

/// The most zones that one zone deals with.
pub const MOST_LINKS: usize = 4096;

#[derive(Resource, Clone, Serialize, Deserialize)]
#[resource(crate = rift_loop, serializable, name = "rift.ledger")]
pub struct Ledger {
    pub name: String,
    pub identity: Identity,
    /// It decides what a tick does, so a replay must find the one that held then.
    pub outbox_bytes: u64,
    /// Grows with every change, so that a world which was put back to an earlier state is noticed.
    pub revision: u64,
    /// By the other zone's name.
    pub links: BTreeMap<String, Link>,
    /// Each came in a letter, and the links have a hash of all those.
    pub stranded: Unhashed<Vec<Stranded>>,
}

/// Both streams between this zone and another.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Link {
    /// Unknown until that zone has been heard from.
    pub peer: Option<Identity>,
    /// How much of its stream this world has taken in.
    pub received: Position,
    pub outbox: Outbox,
}

/// A parcel that came back to its sender, which could not import it either. The zone keeps it, and tries again now and then.
///
/// ```
/// # use rift::prelude::*;
/// # use rift::zones::*;
/// # game_loop! { Game {} }
/// # let folder = tempfile::tempdir()?;
/// let zone = Zone::<Game>::open("west", folder.path().join("west.db"), Bus::local(), World::new())?;
/// let reasons: Vec<&str> = zone.stranded().iter().map(|stranded| &*stranded.obstacle).collect();
/// assert!(reasons.is_empty());
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stranded {
    /// The zone that it was sent to.
    pub to: String,
    /// Why that zone sent it back.
    pub reason: String,
    /// Why this zone cannot import it, such as that one of its names has been given to another entity.
    pub obstacle: String,
    pub(crate) parcel: Bytes,
}

impl Stranded {
    /// The parcel, for `Parcel::from_bytes`.
    pub fn as_bytes(&self) -> &[u8] {
        &self.parcel
    }
}

impl Link {
    /// Begins both streams anew, because one of the two zones has forgotten a part of them.
    pub fn restart(&mut self) {
        self.received = Position::default();
        self.outbox.renumber();
    }
}

impl Ledger {
    pub fn new(name: &str, outbox_bytes: u64) -> Self {
        let (links, stranded) = Default::default();
        Self { name: name.to_owned(), identity: Identity::new(), outbox_bytes, revision: 0, links, stranded }
    }

    pub fn link_mut(&mut self, zone: &str) -> &mut Link {
        self.revision += 1;
        if !self.links.contains_key(zone) {
            self.links.insert(zone.to_owned(), Link::default());
        }
        self.links.get_mut(zone).expect("it was just made")
    }

    /// Says why there is no room for a parcel or an event of this many bytes.
    pub fn check_room(&self, zone: &str, cargo_len: usize) -> Result<(), String> {
        let waiting = self.links.get(zone).map(|link| link.outbox.bytes());
        if cargo_len > LARGEST_CARGO {
            Err(format!("it has {cargo_len} bytes, and the limit is {LARGEST_CARGO}; send it in parts"))
        } else if waiting.is_none() && self.links.len() >= MOST_LINKS {
            Err(format!("this zone deals with {MOST_LINKS} others already; check the name `{zone}`"))
        } else if waiting.unwrap_or(0) + (HEADER_LEN + cargo_len) as u64 > self.outbox_bytes {
            Err(format!(
                "the outbox for `{zone}` has no room for {cargo_len} more bytes; start that zone, or raise \
                 `ZoneOptions::outbox_bytes` from {}",
                self.outbox_bytes
            ))
        } else {
            Ok(())
        }
    }

    pub fn post(&mut self, zone: &str, letter: &Letter) {
        self.link_mut(zone).outbox.push(&letter.to_bytes());
    }

    pub fn in_transit(&self) -> usize {
        self.links.values().map(|link| link.outbox.count()).sum()
    }
}
