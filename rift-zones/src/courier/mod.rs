//! Moving letters between a ledger and a bus.
//!
//! The courier only reads the ledger. What comes in reaches the world as an event, and what goes out was committed first,
//! so all that the courier knows may be lost at any moment.

mod frame;
mod inflow;
mod outflow;
mod peer;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use frame::{Frame, OVERHEAD};
use outflow::Moment;
use peer::{Halt, Peer};

use crate::bus::{Endpoint, Status};
use crate::error::{Result, check_name};
use crate::ledger::{Ledger, Link, MOST_LINKS};
use crate::receiving::Delivery;
use crate::{Bus, ZoneError};

/// Larger frames would save nothing, and cost more when one is lost.
const LARGEST_FRAME: usize = 256 << 10;

pub struct Courier {
    /// A zone that must not go on leaves the bus, so that it takes no more frames from the rightful one.
    endpoint: Result<Box<dyn Endpoint>, Halt>,
    /// The session of the bus in which frames were last sent.
    session: Option<u64>,
    peers: BTreeMap<String, Peer>,
    now: Moment,
    /// Why a message was passed over in the last tick that had any.
    unreadable: Option<String>,
}

impl Courier {
    /// The ledger must be committed, or a crash would leave the name with an identity that no journal has.
    pub fn join(bus: &Bus, ledger: &Ledger) -> Result<Self> {
        let endpoint = Ok(bus.0.join(&ledger.name, ledger.identity)?);
        let now = Moment { tick: 0, time: Instant::now(), patience: Duration::ZERO };
        Ok(Self { endpoint, session: None, peers: BTreeMap::new(), now, unreadable: None })
    }

    /// What has come since the last tick.
    pub fn collect(&mut self, ledger: &Ledger, client_url: &str) -> Result<Vec<Delivery>> {
        (self.now.tick, self.now.time) = (self.now.tick + 1, Instant::now());
        if let Err(halt) = self.receive(ledger) {
            self.endpoint = Err(halt.clone());
            let zone = ledger.name.clone();
            return Err(match halt {
                Halt::NameTaken => ZoneError::NameTaken { zone },
                Halt::OutOfStep { peer } => ZoneError::OutOfStep { zone, peer },
            });
        }
        let (peers, no_link) = (self.peers.iter_mut(), Link::default());
        let link_to = |name| ledger.links.get(name).unwrap_or(&no_link);
        Ok(peers.filter_map(|(name, peer)| peer.take_delivery(name, link_to(name), client_url)).collect())
    }

    fn receive(&mut self, ledger: &Ledger) -> Result<(), Halt> {
        let endpoint = self.endpoint.as_mut().map_err(|halt| halt.clone())?;
        if matches!(endpoint.status(), Status::NameTaken) {
            return Err(Halt::NameTaken);
        }
        let read: Vec<_> = endpoint.receive().iter().map(|bytes| Frame::from_bytes(bytes)).collect();
        if !read.is_empty() {
            self.unreadable = read.iter().find_map(|frame| frame.as_ref().err().cloned());
        }
        let mut frames: Vec<Frame> = read.into_iter().flatten().collect();
        frames.retain(|frame| frame.to == ledger.name && check_name(&frame.from).is_ok());
        frames.sort_by_key(|frame| frame.start);

        let no_link = Link::default();
        for frame in frames {
            let link = ledger.links.get(&frame.from);
            if link.is_some() || self.peers.contains_key(&frame.from) || self.peers.len() < MOST_LINKS {
                let link = link.unwrap_or(&no_link);
                let peer = self.peers.entry(frame.from.clone()).or_insert_with(|| Peer::new(link));
                peer.accept(&frame, ledger.identity, link, self.now)?;
            }
        }
        Ok(())
    }

    /// Sends what is due. The ledger must be committed, with all that was collected.
    pub fn dispatch(&mut self, ledger: &Ledger) {
        let Ok(endpoint) = &mut self.endpoint else { return };
        endpoint.acknowledge();
        let Status::Up { session, largest_frame, patience } = endpoint.status() else { return };
        if self.session.replace(session).is_some_and(|last| last != session) {
            self.peers.values_mut().for_each(Peer::forget_what_was_sent);
        }
        self.now.patience = patience;
        let most_data = largest_frame.min(LARGEST_FRAME).saturating_sub(OVERHEAD).max(1) as u64;
        for (name, link) in &ledger.links {
            let peer = self.peers.entry(name.clone()).or_insert_with(|| Peer::new(link));
            for frame in peer.take_frames(name, ledger, link, most_data, self.now) {
                endpoint.send(name, frame.to_bytes());
            }
        }
    }

    pub fn bus_error(&self) -> Option<String> {
        match self.endpoint.as_ref().map(|endpoint| endpoint.status()) {
            Ok(Status::Up { .. }) => self.unreadable.clone(),
            Ok(Status::Down(reason)) => Some(reason),
            Ok(Status::NameTaken) | Err(_) => Some("the zone has left the bus, and `tick` says why".into()),
        }
    }

    pub fn close(mut self) {
        self.endpoint.iter_mut().for_each(|endpoint| endpoint.close());
    }
}
