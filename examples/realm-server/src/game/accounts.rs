//! Accounts, and what zones tell each other about them.
//!
//! A character is one entity, which is made once and from then on only moved. So it cannot be in the world twice. One zone,
//! its account's *keeper*, stores it while the player is away. The zone that a player logs in to, the *door*, asks the
//! keeper for it. Without zones, one world is both.
//!
//! Each account is an entity of its own, so a login touches one account, and the journal hashes no other.

use rift::Parcel;
use rift::net::ClientId;
use rift::prelude::*;
use rift::zones::*;

use super::region::Region;

/// Every zone has a copy, so that it can check a secret by itself.
#[rift::component]
pub struct Account {
    pub name: String,
    /// Argon2's hash of the secret, with its salt and cost.
    pub hash: String,
}

impl Account {
    /// Two players can choose one new name in two zones at once. Each zone accepts its own, and the keeper picks one.
    pub fn check_against(&self, known: &Self) -> Result<(), String> {
        (self == known)
            .then_some(())
            .ok_or_else(|| format!("`{}` has just been taken; if by you, log in again", self.name))
    }
}

/// On an account at its keeper, while the player is away: the character, with its bag and its timers.
#[rift::component]
pub struct Stored(pub Parcel);

/// On a character, a number that rises each time it leaves its keeper. On an account at its keeper, the latest such number.
#[rift::component]
#[derive(Copy)]
pub struct Visit(pub u64);

/// On a character that has no player, and is on its way.
#[rift::component]
#[derive(Copy)]
pub enum Errand {
    ToKeeper,
    ToDoor(Region),
}

/// A client has proved that the account is its own, as far as this zone knows. The account is made if no zone has it.
#[rift::event]
pub struct LoggedIn {
    pub client: ClientId,
    pub account: Account,
}

/// The game has no character for this client, and asks that its connection be ended.
#[rift::event]
pub struct Dismissed {
    pub client: ClientId,
    pub reason: String,
}

#[rift::event]
pub enum Notice {
    /// From a door to the keeper, which answers each with the character or with one `TurnedAway`.
    Summon {
        account: Account,
        door: Region,
    },
    TurnedAway {
        name: String,
        reason: String,
    },
    /// From the keeper to every zone: the account exists, and its visits up to `recalled` are over.
    Known {
        account: Account,
        recalled: u64,
    },
    /// From a zone that has gone back to a backup, to every zone: no visit so far has a number as high as `floor`.
    Reinstated {
        zone: Region,
        floor: Visit,
    },
    /// From that zone to the keeper: a character as the backup had it.
    Spare {
        name: String,
        visit: Visit,
        parcel: Parcel,
    },
}

/// A notice for another zone, from code that has the world and so no commands.
#[rift::event]
struct Outgoing(Region, Notice);

system! {
    /// A notice that has come back is sent again, since a player may be waiting for it.
    pub SendNotices {
        uses { outgoing: events(Outgoing), failures: events(Undelivered) }
        run {
            for failure in failures {
                failure.event::<Notice>().into_iter().for_each(|notice| commands.emit_to(&failure.to, notice));
            }
            for Outgoing(zone, notice) in outgoing {
                commands.emit_to(zone.name(), notice.clone());
            }
        }
    }
}

pub const LOGGED_IN_ELSEWHERE: &str = "this account has logged in somewhere else";

pub fn here(world: &World) -> Region {
    world.resource().copied().unwrap_or_default()
}

pub fn notify(world: &mut World, zone: Region, notice: Notice) {
    if zone == here(world) { world.emit(notice) } else { world.emit(Outgoing(zone, notice)) }
}

/// A character has its account's name as its `Name`. That of the account's own entity has spaces, which the other cannot.
fn holder_name(name: &str) -> String {
    format!("account of {name}")
}

/// The entity with the account of this name.
pub fn find_holder(world: &World, name: &str) -> Option<Entity> {
    world.by_name(&holder_name(name))
}

pub fn spawn_holder(world: &mut World, account: &Account) -> rift::Result<Entity> {
    let holder = world.spawn(account.clone());
    world.set_name(holder, &holder_name(&account.name)).map(|_| holder)
}
