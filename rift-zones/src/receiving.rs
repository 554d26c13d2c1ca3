//! Taking in what other zones have sent, as a tick begins.
//!
//! It all depends on the world and on its events from outside alone, so a replay of the journal does the same again.

use std::panic::{AssertUnwindSafe, catch_unwind};

use bytes::Bytes;
use rift_core::__zoning::{Importer, live_events};
use rift_core::World;
use rift_macros::Event;
use rift_net::__private::printable;
use serde::{Deserialize, Serialize};

use crate::following::{self, Redemption};
use crate::identity::Identity;
use crate::ledger::{Ledger, Stranded};
use crate::letter::{Letter, Position};
use crate::{Arrived, Returned, Undelivered};

/// How many ticks lie between two tries to import the stranded parcels.
const TICKS_BETWEEN_TRIES: u64 = 64;

/// What has come from one zone since the last tick.
#[derive(Event, Clone, Serialize, Deserialize)]
#[event(crate = rift_loop, serializable, name = "rift.delivery")]
pub struct Delivery {
    pub from: String,
    pub identity: Identity,
    /// How much of this zone's stream the other has committed.
    pub confirmed: Position,
    /// Where in the other's stream the letters begin.
    pub start: Position,
    pub letters: Vec<Bytes>,
    /// Where clients reach this zone. It differs from run to run, so it is an input of the tick.
    pub client_url: String,
}

/// Runs at the start of each tick, before the timers that are due.
pub fn open_tick(world: &mut World) {
    for delivery in live_events::<Delivery>(world).to_vec() {
        take_in(world, delivery);
    }
    for redemption in live_events::<Redemption>(world).to_vec() {
        following::redeem(world, redemption);
    }
    following::expire(world);
    let has_stranded = world.resource::<Ledger>().is_some_and(|ledger| !ledger.stranded.0.is_empty());
    if has_stranded && world.time().tick.is_multiple_of(TICKS_BETWEEN_TRIES) {
        let importer = Importer::new(world);
        for Stranded { to, reason, parcel, .. } in std::mem::take(&mut ledger(world).stranded.0) {
            take_back(world, &importer, parcel, to, reason);
        }
    }
}

fn ledger(world: &mut World) -> &mut Ledger {
    world.resource_mut().expect("a zone checks its resources before each tick")
}

fn take_in(world: &mut World, Delivery { from, identity, confirmed, start, letters, client_url }: Delivery) {
    let link = ledger(world).link_mut(&from);
    if link.peer.replace(identity).is_some_and(|known| known != identity) {
        link.restart();
    }
    link.outbox.confirm(confirmed);
    if link.received != start {
        return;
    }
    let importer = Importer::new(world);
    for bytes in letters {
        // What cannot be read is not confirmed, and so stays in its sender's outbox.
        let Some(letter) = Letter::from_bytes(&bytes) else { return };
        let answers = open(world, &importer, letter, &from, &client_url);
        let ledger = ledger(world);
        // Answers ignore the outbox's limit, since to refuse one would lose a parcel. There are no more than letters.
        answers.iter().for_each(|answer| ledger.post(&from, answer));
        let link = ledger.link_mut(&from);
        link.received = link.received.after(&bytes);
    }
}

/// Returns the letters to send back.
fn open(world: &mut World, importer: &Importer, letter: Letter, from: &str, client_url: &str) -> Vec<Letter> {
    match letter {
        Letter::Parcel(parcel) => match attempt(|| importer.import(world, &parcel)) {
            Ok(entity) => {
                world.emit(Arrived { entity, from: from.to_owned() });
                return following::invite(world, entity, client_url);
            }
            Err(reason) => return vec![Letter::ReturnedParcel { parcel, reason }],
        },
        Letter::Event(event) => {
            if let Err(reason) = attempt(|| importer.emit(world, &event)) {
                return vec![Letter::ReturnedEvent { event, reason }];
            }
        }
        Letter::ReturnedParcel { parcel, reason } => {
            take_back(world, importer, parcel, from.to_owned(), printable(&reason))
        }
        Letter::ReturnedEvent { event, reason } => {
            world.emit(Undelivered { to: from.to_owned(), reason: printable(&reason), written: event });
        }
        Letter::Invitation { follower, follow } => following::pass_on(world, follower, follow),
    }
    Vec::new()
}

fn take_back(world: &mut World, importer: &Importer, parcel: Bytes, to: String, reason: String) {
    ledger(world).revision += 1;
    match attempt(|| importer.import(world, &parcel)) {
        Ok(entity) => {
            world.emit(Returned { entity, to, reason });
            following::take_back(world, entity);
        }
        Err(obstacle) => ledger(world).stranded.0.push(Stranded { to, reason, obstacle, parcel }),
    }
}

/// The user's `Deserialize` and `migrate` run before the world is touched. A panic in one would otherwise come again with
/// each delivery of the same letter, and so keep the zone down for good.
fn attempt<T>(read: impl FnOnce() -> rift_core::Result<T>) -> Result<T, String> {
    match catch_unwind(AssertUnwindSafe(read)) {
        Ok(outcome) => outcome.map_err(|error| printable(&error.to_string())),
        Err(_) => Err("the `Deserialize` or `migrate` of one of its types has panicked".into()),
    }
}
