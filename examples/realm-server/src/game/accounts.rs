//! Entering and leaving the world.
//!
//! Each account is an entity of its own, so a login touches one account, and the journal hashes no other. A character has
//! its account's name as its `Name`. A world refuses a name that is in use, so no character can be in it twice.

use rift::Parcel;
use rift::net::{ClientId, Disconnected, Owner};
use rift::prelude::*;

use super::characters::ByClient;
use crate::creatures::Steered;

#[rift::component]
pub struct Account {
    pub name: String,
    /// Argon2's hash of the secret, with its salt and cost.
    pub hash: String,
}

/// On an account whose player is away: the character, with its bag and its timers.
#[rift::component]
pub struct Stored(pub Parcel);

/// A client has proved that the account is its own. The account is made if the world lacks it.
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

system! {
    /// Logins are deferred, so that each sees what the one before it has done, even for the same account.
    pub Enter {
        uses { logins: events(LoggedIn) }
        run {
            for login in logins.iter().cloned() {
                commands.defer(move |world| enter(world, login));
            }
        }
    }

    pub Leave {
        uses { departures: events(Disconnected), characters: view(Entity, Name) in ByClient }
        run {
            for departure in departures {
                for (character, name) in characters.at(&departure.client) {
                    let name = name.to_string();
                    commands.defer(move |world| store(world, character, &name));
                }
            }
        }
    }
}

/// The `Name` of an account's entity. It has spaces, which that of no character has.
fn account_name(name: &str) -> String {
    format!("account of {name}")
}

fn enter(world: &mut World, LoggedIn { client, account }: LoggedIn) -> rift::Result<()> {
    let character = match (world.by_name(&account.name), world.by_name(&account_name(&account.name))) {
        (Some(character), _) => character,
        (None, None) => register(world, account)?,
        (None, Some(holder)) => match bring_back(world, holder) {
            Ok(character) => character,
            // One parcel that no longer loads must not stop the game for everyone. It is kept for a program that reads it.
            Err(cause) => {
                let reason = format!("the character `{}` is kept, but cannot be loaded: {cause}", account.name);
                world.emit(Dismissed { client, reason });
                return Ok(());
            }
        },
    };
    // The newer login wins, so a player whose line has dropped need not wait for the old connection to time out.
    if let Some(&Owner(earlier)) = world.get(character) {
        world.emit(Dismissed { client: earlier, reason: "this account has logged in somewhere else".into() });
    }
    world.add(character, Owner(client))
}

fn register(world: &mut World, account: Account) -> rift::Result<Entity> {
    let name = account.name.clone();
    let (holder, character) = (world.spawn(account), world.spawn(Steered));
    world.set_name(holder, &account_name(&name))?;
    world.set_name(character, &name)?;
    Ok(character)
}

fn bring_back(world: &mut World, holder: Entity) -> crate::Result<Entity> {
    let Stored(parcel) = world.get(holder).cloned().ok_or("its account has no parcel")?;
    let character = world.import(&parcel)?;
    world.remove::<Stored>(holder);
    Ok(character)
}

fn store(world: &mut World, character: Entity, name: &str) -> rift::Result<()> {
    let holder = world.by_name(&account_name(name)).expect("a character is made together with its account");
    // A client's id means nothing once it has gone, so it stays out of the parcel.
    world.remove::<Owner>(character);
    let parcel = world.export(character)?;
    world.add(holder, Stored(parcel))?;
    world.despawn(character)
}
