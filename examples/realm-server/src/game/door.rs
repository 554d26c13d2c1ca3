//! What any zone does for an account: it joins a client to its character, and parts them again.

use rift::net::Owner;
use rift::prelude::*;
use rift::zones::AwaitsClient;

use super::accounts::*;
use super::region::Region;

/// On an account: its visits up to this one are over, so a character that is still on one goes back to its keeper.
#[rift::component]
struct Recalled(u64);

/// On the entity that stands for a summons until it is answered. The client that waits for the answer is its `Owner`.
#[rift::component]
struct Summons(Account);

/// The `Name` of that entity.
fn login_name(name: &str) -> String {
    format!("login of {name}")
}

pub fn enter(world: &mut World, LoggedIn { client, account }: LoggedIn) -> rift::Result<()> {
    let (holder, login) = (find_holder(world, &account.name), world.by_name(&login_name(&account.name)));
    let (known, summoned) = (holder.and_then(|it| world.get(it)), login.and_then(|it| world.get::<Summons>(it)));
    if let Err(reason) = known.into_iter().chain(summoned.map(|it| &it.0)).try_for_each(|it| account.check_against(it))
    {
        world.emit(Dismissed { client, reason });
        return Ok(());
    }
    // A character that is here is simply taken over, once the keeper has said whose account it is.
    let character = holder.and(world.by_name(&account.name)).filter(|&character| !world.has::<Errand>(character));
    let place = match login.or(character) {
        Some(place) => place,
        None => {
            let (login, door) = (world.spawn(Summons(account.clone())), here(world));
            world.set_name(login, &login_name(&account.name))?;
            notify(world, door.keeper_of(&account.name), Notice::Summon { account, door });
            login
        }
    };
    dismiss(world, place, LOGGED_IN_ELSEWHERE);
    world.add(place, Owner(client))
}

/// A summoned character has come. If its player has left meanwhile, it goes back.
pub fn welcome(world: &mut World, character: Entity, name: &str) -> rift::Result<()> {
    let login = world.by_name(&login_name(name));
    let owner = login.and_then(|login| world.get::<Owner>(login).copied());
    login.map(|login| world.despawn(login)).transpose()?;
    let Some(owner) = owner else { return world.add(character, Errand::ToKeeper) };
    world.remove::<Errand>(character);
    world.add(character, owner)?;
    obey_recall(world, name)
}

pub fn turn_away(world: &mut World, name: &str, reason: &str) -> rift::Result<()> {
    let Some(login) = world.by_name(&login_name(name)) else { return Ok(()) };
    dismiss(world, login, reason);
    world.despawn(login)
}

/// Turns away those who wait for a character, if `is_affected` by its name.
pub fn turn_away_all(world: &mut World, is_affected: impl Fn(&str) -> bool) -> rift::Result<()> {
    let names: Vec<_> = world.query::<&Summons>().map(|it| it.0.name.clone()).filter(|it| is_affected(it)).collect();
    names.iter().try_for_each(|name| turn_away(world, name, "a zone has gone back to a backup; log in again"))
}

/// Tells a zone of every account, and of its recalls.
pub fn share_accounts(world: &mut World, zone: Region) {
    let known = world.query::<(&Account, Option<&Recalled>)>();
    let notices =
        known.map(|(it, recalled)| Notice::Known { account: it.clone(), recalled: recalled.map_or(0, |it| it.0) });
    notices.collect::<Vec<_>>().into_iter().for_each(|notice| notify(world, zone, notice));
}

/// The recall is remembered, because the character may be between two zones just now.
pub fn learn(world: &mut World, account: Account, recalled: u64) -> rift::Result<()> {
    let holder = find_holder(world, &account.name).map_or_else(|| spawn_holder(world, &account), Ok)?;
    let recalled = world.get::<Recalled>(holder).map_or(recalled, |earlier| recalled.max(earlier.0));
    world.add(holder, (account.clone(), Recalled(recalled)))?;
    obey_recall(world, &account.name)
}

/// Sends the character of this name to its keeper, if it is here on a visit that is over.
pub fn obey_recall(world: &mut World, name: &str) -> rift::Result<()> {
    let recalled = find_holder(world, name).and_then(|holder| world.get::<Recalled>(holder)).map_or(0, |it| it.0);
    let is_due = |&it: &Entity| !world.has::<Errand>(it) && world.get::<Visit>(it).is_some_and(|it| it.0 <= recalled);
    let Some(character) = world.by_name(name).filter(is_due) else { return Ok(()) };
    dismiss(world, character, LOGGED_IN_ELSEWHERE);
    world.add(character, Errand::ToKeeper)
}

/// Takes an entity from its client, and from one that is still on its way here.
fn dismiss(world: &mut World, entity: Entity, reason: &str) {
    world.remove::<AwaitsClient>(entity);
    if let Some(Owner(client)) = world.remove(entity) {
        world.emit(Dismissed { client, reason: reason.to_owned() });
    }
}
