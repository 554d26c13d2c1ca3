//! What the zone that keeps an account does: it stores the character, and hands it to one door at a time.

use rift::Parcel;
use rift::prelude::*;

use super::accounts::*;
use super::region::Region;
use crate::creatures::Steered;

/// How long a character that may be lost has to answer its recall.
const TICKS_TO_COME_HOME: u32 = 20;

/// On an account whose character is out, and is to go to this door once it is back.
#[rift::component]
struct Wanted {
    door: Region,
    ticks_in_doubt: u32,
}

/// On an account whose character is out: the latest copy, in case a zone loses it.
#[rift::component]
struct Spare(Parcel);

/// The visits below this number had begun when a zone was last reinstated, so their characters may be lost.
#[rift::resource(default)]
#[derive(Default)]
struct Floor(u64);

system! {
    pub GiveUpLost(mut Wanted, Account, Visit?) {
        uses { floor: Floor }
        run { (wanted, account, visit) ->
            wanted.ticks_in_doubt += u32::from(visit.map_or(0, |visit| visit.0) < floor.0);
            if wanted.ticks_in_doubt == TICKS_TO_COME_HOME {
                let (holder, name) = (entity.id(), account.name.clone());
                commands.defer(move |world| replace_lost(world, holder, &name));
            }
        }
    }
}

pub fn summon(world: &mut World, account: Account, door: Region) -> rift::Result<()> {
    let Some(holder) = find_holder(world, &account.name) else { return register(world, account, door) };
    if let Some((known, Err(reason))) = world.get::<Account>(holder).map(|it| (it.clone(), account.check_against(it))) {
        notify(world, door, Notice::Known { account: known, recalled: 0 });
        turn_away(world, door, &account.name, reason);
    } else if world.has::<Stored>(holder) {
        bring_back(world, holder, &account.name, door)?;
    } else {
        // The newer login wins, so a player whose line has dropped need not wait for the old connection to time out.
        if let Some(Wanted { door: earlier, .. }) = world.remove::<Wanted>(holder).filter(|it| it.door != door) {
            turn_away(world, earlier, &account.name, LOGGED_IN_ELSEWHERE.into());
        }
        world.add(holder, Wanted { door, ticks_in_doubt: 0 })?;
        announce(world, &account, highest_visit(world, holder));
    }
    Ok(())
}

pub fn store(world: &mut World, character: Entity, name: &str) -> rift::Result<()> {
    // Only a keeper that was reinstated from a backup can lack the account. The character then waits until it is known.
    let Some(holder) = find_holder(world, name) else { return Ok(()) };
    let visit = visit_of(world, character);
    if visit < visit_of(world, holder) {
        // It is from a backup, or was given up for lost, and its player has played since.
        return world.despawn(character);
    }
    let parcel = world.export(character)?;
    world.remove::<Spare>(holder);
    world.add(holder, (Stored(parcel), Visit(visit)))?;
    world.despawn(character)?;
    world.remove(holder).map_or(Ok(()), |Wanted { door, .. }| bring_back(world, holder, name, door))
}

/// Keeps a copy from a backup, if it is later than the one from the start of the visit.
pub fn keep_spare(world: &mut World, name: &str, visit: Visit, parcel: Parcel) -> rift::Result<()> {
    let is_needed = |&holder: &Entity| !world.has::<Stored>(holder) && visit.0 >= visit_of(world, holder);
    find_holder(world, name).filter(is_needed).map_or(Ok(()), |holder| world.add(holder, Spare(parcel)))
}

/// This zone's journal is a backup, so any character that it has stored may be out by now.
pub fn distrust_stored(world: &mut World) -> rift::Result<()> {
    for holder in world.query::<Entity>().with::<Account>().collect::<Vec<_>>() {
        world.remove::<Wanted>(holder);
        world.remove(holder).map(|Stored(parcel)| world.add(holder, Spare(parcel))).transpose()?;
    }
    Ok(())
}

pub fn doubt_visits_below(world: &mut World, visit: Visit) {
    world.insert_resource(Floor(visit.0.max(floor(world))));
}

fn register(world: &mut World, account: Account, door: Region) -> rift::Result<()> {
    let holder = spawn_holder(world, &account)?;
    announce(world, &account, 0);
    begin_first_visit(world, holder, &account.name, door)
}

fn replace_lost(world: &mut World, holder: Entity, name: &str) -> rift::Result<()> {
    let Some(Wanted { door, .. }) = world.remove(holder) else { return Ok(()) };
    let Some(Spare(parcel)) = world.remove(holder) else { return begin_first_visit(world, holder, name, door) };
    world.add(holder, Stored(parcel))?;
    bring_back(world, holder, name, door)
}

fn bring_back(world: &mut World, holder: Entity, name: &str, door: Region) -> rift::Result<()> {
    let Some(Stored(parcel)) = world.get(holder).cloned() else { return Ok(()) };
    match world.import(&parcel) {
        Ok(character) => {
            world.remove::<Stored>(holder);
            world.add(holder, Spare(parcel))?;
            begin_visit(world, holder, character, door)
        }
        // One parcel that no longer loads must not stop the game for everyone. It is kept for a program that reads it.
        Err(cause) => {
            turn_away(world, door, name, format!("the character `{name}` is kept, but cannot be loaded: {cause}"));
            Ok(())
        }
    }
}

fn floor(world: &World) -> u64 {
    world.resource::<Floor>().map_or(0, |floor| floor.0)
}

fn visit_of(world: &World, entity: Entity) -> u64 {
    world.get::<Visit>(entity).map_or(0, |visit| visit.0)
}

/// No visit of this account has a higher number, not even one that a backup has forgotten.
fn highest_visit(world: &World, holder: Entity) -> u64 {
    visit_of(world, holder).max(floor(world))
}

fn begin_first_visit(world: &mut World, holder: Entity, name: &str, door: Region) -> rift::Result<()> {
    let character = world.by_name(name).unwrap_or_else(|| world.spawn(Steered));
    world.set_name(character, name)?;
    begin_visit(world, holder, character, door)
}

fn begin_visit(world: &mut World, holder: Entity, character: Entity, door: Region) -> rift::Result<()> {
    let visit = Visit(highest_visit(world, holder) + 1);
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
