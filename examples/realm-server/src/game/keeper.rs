//! What the zone that keeps an account does: it stores the character, and hands it to one door at a time.

use rift::prelude::*;

use super::accounts::*;
use super::region::Region;
use crate::creatures::Steered;

/// On an account whose character is out, and is to go to this door once it is back.
#[rift::component]
struct Wanted(Region);

pub fn summon(world: &mut World, account: Account, door: Region) -> rift::Result<()> {
    let Some(holder) = find_holder(world, &account.name) else { return register(world, account, door) };
    if let Some(Err(reason)) = world.get(holder).map(|known| account.check_against(known)) {
        turn_away(world, door, &account.name, reason);
    } else if world.has::<Stored>(holder) {
        bring_back(world, holder, &account.name, door)?;
    } else {
        // The newer login wins, so a player whose line has dropped need not wait for the old connection to time out.
        if let Some(Wanted(earlier)) = world.remove(holder) {
            turn_away(world, earlier, &account.name, LOGGED_IN_ELSEWHERE.into());
        }
        world.add(holder, Wanted(door))?;
        announce(world, &account, last_visit(world, holder));
    }
    Ok(())
}

pub fn store(world: &mut World, character: Entity, name: &str) -> rift::Result<()> {
    // Only a keeper that was reinstated from a backup can lack the account. The character then waits until it is made again.
    let Some(holder) = find_holder(world, name) else { return Ok(()) };
    let parcel = world.export(character)?;
    world.add(holder, Stored(parcel))?;
    world.despawn(character)?;
    world.remove(holder).map_or(Ok(()), |Wanted(door)| bring_back(world, holder, name, door))
}

fn register(world: &mut World, account: Account, door: Region) -> rift::Result<()> {
    let holder = spawn_holder(world, &account)?;
    let character = world.by_name(&account.name).unwrap_or_else(|| world.spawn(Steered));
    world.set_name(character, &account.name)?;
    announce(world, &account, 0);
    begin_visit(world, holder, character, door)
}

fn bring_back(world: &mut World, holder: Entity, name: &str, door: Region) -> rift::Result<()> {
    let Some(Stored(parcel)) = world.get(holder).cloned() else { return Ok(()) };
    match world.import(&parcel) {
        Ok(character) => {
            world.remove::<Stored>(holder);
            begin_visit(world, holder, character, door)
        }
        // One parcel that no longer loads must not stop the game for everyone. It is kept for a program that reads it.
        Err(cause) => {
            turn_away(world, door, name, format!("the character `{name}` is kept, but cannot be loaded: {cause}"));
            Ok(())
        }
    }
}

fn last_visit(world: &World, holder: Entity) -> u64 {
    world.get::<Visit>(holder).map_or(0, |visit| visit.0)
}

fn begin_visit(world: &mut World, holder: Entity, character: Entity, door: Region) -> rift::Result<()> {
    let visit = Visit(last_visit(world, holder) + 1);
    world.add(holder, visit)?;
    world.add(character, (visit, Errand::ToDoor(door)))
}

/// The keeper does not know where a character has walked to, so it tells every zone.
fn announce(world: &mut World, account: &Account, recalled: u64) {
    for &zone in here(world).all() {
        notify(world, zone, Notice::Known { account: account.clone(), recalled });
    }
}

fn turn_away(world: &mut World, door: Region, name: &str, reason: String) {
    notify(world, door, Notice::TurnedAway { name: name.to_owned(), reason });
}
