//! A bus within one process.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use bytes::Bytes;

use super::{Endpoint, Status, Transport};
use crate::ZoneError;
use crate::error::Result;
use crate::identity::Identity;

/// A zone that is away has this many frames kept for it. Its senders repeat what the older ones held.
const KEPT_FRAMES: usize = 4096;

#[derive(Default)]
struct Mailbox {
    holder: Option<Identity>,
    is_open: bool,
    frames: VecDeque<Bytes>,
}

#[derive(Clone, Default)]
pub struct Local(Arc<Mutex<HashMap<String, Mailbox>>>);

impl Local {
    fn mailboxes(&self) -> MutexGuard<'_, HashMap<String, Mailbox>> {
        // No change to a mailbox can panic halfway.
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Transport for Local {
    fn join(&self, zone: &str, identity: Identity) -> Result<Box<dyn Endpoint>> {
        let mut mailboxes = self.mailboxes();
        let mailbox = mailboxes.entry(zone.to_owned()).or_default();
        if mailbox.is_open || mailbox.holder.is_some_and(|holder| !identity.may_follow(holder)) {
            return Err(ZoneError::NameTaken { zone: zone.to_owned() });
        }
        (mailbox.holder, mailbox.is_open) = (Some(identity), true);
        Ok(Box::new(Member { bus: self.clone(), zone: zone.to_owned() }))
    }
}

struct Member {
    bus: Local,
    zone: String,
}

impl Endpoint for Member {
    fn status(&self) -> Status {
        Status::Up { session: 0, largest_frame: usize::MAX, patience: Duration::ZERO }
    }

    fn receive(&mut self) -> Vec<Bytes> {
        self.bus.mailboxes().get_mut(&self.zone).map_or_else(Vec::new, |mailbox| mailbox.frames.drain(..).collect())
    }

    fn send(&mut self, to: &str, frame: Bytes) {
        let mut mailboxes = self.bus.mailboxes();
        let frames = &mut mailboxes.entry(to.to_owned()).or_default().frames;
        if frames.len() == KEPT_FRAMES {
            frames.pop_front();
        }
        frames.push_back(frame);
    }
}

impl Drop for Member {
    fn drop(&mut self) {
        if let Some(mailbox) = self.bus.mailboxes().get_mut(&self.zone) {
            mailbox.is_open = false;
        }
    }
}
