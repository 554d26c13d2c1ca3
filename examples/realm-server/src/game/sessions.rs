//! The systems for entering and leaving the world.
//!
//! Their work is deferred, so that each login or notice sees what the one before it has done, even for the same account.

use rift::net::{Disconnected, Owner};
use rift::prelude::*;
use rift::zones::*;

use super::accounts::{Errand, LoggedIn, Notice};
use super::borders::HeldBack;
use super::characters::ByClient;
use super::region::Region;
use super::{door, keeper, recovery};
use crate::creatures::Steered;

system! {
    pub Enter { run(recovery::Recover, LogIn, ReadNotices, keeper::GiveUpLost, CheckArrivals, RunErrands) }

    pub Leave { run(LogOut, RunErrands) }

    LogIn {
        uses { logins: events(LoggedIn) }
        run {
            for login in logins.iter().cloned() {
                commands.defer(move |world| door::enter(world, login));
            }
        }
    }

    ReadNotices {
        uses { notices: events(Notice) }
        run {
            for notice in notices.iter().cloned() {
                commands.defer(move |world| match notice {
                    Notice::Summon { account, door } => keeper::summon(world, account, door),
                    Notice::TurnedAway { name, reason } => door::turn_away(world, &name, &reason),
                    Notice::Known { account, recalled } => door::learn(world, account, recalled),
                    Notice::Reinstated { zone, floor } => recovery::catch_up(world, zone, floor),
                    Notice::Spare { name, visit, parcel } => keeper::keep_spare(world, &name, visit, parcel),
                });
            }
        }
    }

    /// It sees each character that has walked in or was sent back, and so may have missed its recall.
    CheckArrivals(Name, added Steered, Inactive?) {
        run { (name, ..) ->
            let name = name.to_string();
            commands.defer(move |world| door::obey_recall(world, &name));
        }
    }

    RunErrands(Errand, Name, Inactive?, !HeldBack) {
        uses { region: Region }
        run { (&errand, name, _) ->
            let (character, name) = (entity.id(), name.to_string());
            match (errand, region.keeper_of(&name)) {
                (Errand::ToDoor(zone), _) | (Errand::ToKeeper, zone) if zone != *region => entity.send_to(zone.name()),
                (Errand::ToDoor(_), _) => commands.defer(move |world| door::welcome(world, character, &name)),
                (Errand::ToKeeper, _) => commands.defer(move |world| keeper::store(world, character, &name)),
            }
        }
    }

    LogOut {
        uses {
            departures: events(Disconnected),
            unclaimed: events(Unclaimed),
            owned: view(Entity, Steered?) in ByClient,
            abandoned: view(Steered, Inactive?, !Owner, !Errand),
        }
        run {
            for (entity, character) in departures.iter().flat_map(|departure| owned.at(&departure.client)) {
                commands.entity(entity).remove::<Owner>();
                if character.is_some() {
                    commands.entity(entity).add(Errand::ToKeeper);
                }
            }
            for it in unclaimed.iter().filter(|it| abandoned.get(it.entity).is_some()) {
                commands.entity(it.entity).add(Errand::ToKeeper);
            }
        }
    }
}
