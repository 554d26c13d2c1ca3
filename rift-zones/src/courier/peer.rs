//! The exchange with one other zone, as far as it is in no journal.

use super::frame::Frame;
use super::inflow::Inflow;
use super::outflow::{Moment, Outflow};
use crate::identity::Identity;
use crate::ledger::{Ledger, Link};
use crate::letter::Position;
use crate::receiving::Delivery;

/// Why a zone must not go on.
#[derive(Clone)]
pub enum Halt {
    NameTaken,
    OutOfStep { peer: String },
}

pub struct Peer {
    /// It is ahead of the ledger's from the first frame of a new journal until the tick that takes that frame in.
    identity: Option<Identity>,
    inflow: Inflow,
    outflow: Outflow,
    /// The furthest position of this zone's stream that the peer has confirmed since the last tick.
    confirmed: Option<Position>,
    owes_receipt: bool,
}

impl Peer {
    /// It owes a receipt, since the last one may have been lost with this zone's process.
    pub fn new(link: &Link) -> Self {
        let (inflow, outflow) = (Inflow::at(link.received), Outflow::default());
        Self { identity: link.peer, inflow, outflow, confirmed: None, owes_receipt: link.peer.is_some() }
    }

    /// The bus may have lost any frame that was sent so far.
    pub fn forget_what_was_sent(&mut self) {
        (self.outflow, self.owes_receipt) = (Outflow::default(), self.identity.is_some());
    }

    pub fn accept(&mut self, frame: &Frame, own: Identity, link: &Link, now: Moment) -> Result<(), Halt> {
        if !self.recognise(frame, own)? || link.peer.is_some_and(|known| known != frame.sender) {
            // Its offsets are of other streams than the ledger's. The receipt tells it whom it deals with.
            self.owes_receipt = true;
            return Ok(());
        }
        let Position { offset, .. } = frame.receipt.committed;
        let is_current = offset >= link.outbox.range().start;
        if frame.confirmed > link.received.offset || is_current && !link.outbox.passes_through(frame.receipt.committed)
        {
            return Err(Halt::OutOfStep { peer: frame.from.clone() });
        }
        if is_current {
            self.outflow.note(frame.receipt, now);
            if offset > self.confirmed.map_or(link.outbox.range().start, |confirmed| confirmed.offset) {
                self.confirmed = Some(frame.receipt.committed);
            }
        }
        self.inflow.accept(frame);
        self.owes_receipt |= frame.end() > frame.confirmed;
        Ok(())
    }

    /// Returns whether the frame is from the journal that has the peer's name, and is meant for this one.
    fn recognise(&mut self, frame: &Frame, own: Identity) -> Result<bool, Halt> {
        if frame.recipient.is_some_and(|meant| !own.may_follow(meant)) {
            return Err(Halt::NameTaken);
        }
        match self.identity {
            Some(known) if known == frame.sender => {}
            Some(known) if !frame.sender.may_follow(known) => return Ok(false),
            Some(_) => *self = Self::new(&Link { peer: Some(frame.sender), ..Link::default() }),
            None => self.identity = Some(frame.sender),
        }
        // A frame for whoever has the name may be from before this zone was reinstated, and its letters taken long ago.
        Ok(frame.recipient.map_or(own.era == 0, |meant| meant == own))
    }

    /// What the next tick is to take in, if there is any news.
    pub fn take_delivery(&mut self, name: &str, link: &Link, client_url: &str) -> Option<Delivery> {
        let (identity, start) = (self.identity?, self.inflow.position());
        let (letters, confirmed) = (self.inflow.take_letters(), self.confirmed.take());
        (!letters.is_empty() || confirmed.is_some() || link.peer != Some(identity)).then(|| Delivery {
            from: name.to_owned(),
            identity,
            confirmed: confirmed.unwrap_or_default(),
            start,
            letters,
            client_url: client_url.to_owned(),
        })
    }

    /// The frames that are due, with `most_data` bytes of the stream in each at most. The ledger must be committed.
    pub fn take_frames(&mut self, name: &str, ledger: &Ledger, link: &Link, most_data: u64, now: Moment) -> Vec<Frame> {
        let (receipt, owes_receipt) = (self.inflow.receipt(link.received), std::mem::take(&mut self.owes_receipt));
        let Some(due) = self.outflow.take_due(link.outbox.range(), owes_receipt, now) else { return Vec::new() };
        let frame_at = |start: u64| Frame {
            from: ledger.name.clone(),
            sender: ledger.identity,
            to: name.to_owned(),
            recipient: link.peer,
            receipt,
            confirmed: link.outbox.range().start,
            start,
            data: link.outbox.copy(start..due.end.min(start + most_data)),
        };
        (due.start..due.end.max(due.start + 1)).step_by(most_data as usize).map(frame_at).collect()
    }
}
