//! Finding the characters again after one zone has gone back to a backup.
//!
//! That zone may have lost a character, or hold an old copy of one that lives on elsewhere. Nobody can tell which, so every
//! visit that had begun by then is in doubt: the keeper recalls it, and falls back on a spare if nothing comes.

use rift::net::Owner;
use rift::prelude::*;
use rift::zones::AwaitsClient;

use super::accounts::*;
use super::region::Region;
use super::{door, keeper};
use crate::creatures::Steered;

/// From the operator: this zone's journal is a backup. The number must be above that of every visit so far, which the
/// backup cannot know, so it comes from the clock.
#[rift::event]
pub struct Reinstated(pub Visit);

system! {
    pub Recover {
        uses { reinstatements: events(Reinstated) }
        run {
            for &Reinstated(floor) in reinstatements {
                commands.defer(move |world| distrust_backup(world, floor));
            }
        }
    }
}

fn distrust_backup(world: &mut World, floor: Visit) -> rift::Result<()> {
    let zone = here(world);
    keeper::distrust_stored(world)?;
    let characters = world.query::<(Entity, &Name, &Visit, Option<&Inactive>)>().with::<Steered>();
    let characters: Vec<_> = characters.map(|(entity, name, &visit, _)| (entity, name.to_string(), visit)).collect();
    for (character, name, visit) in characters {
        world.remove::<Owner>(character);
        world.remove::<AwaitsClient>(character);
        let parcel = world.export(character)?;
        world.despawn(character)?;
        notify(world, zone.keeper_of(&name), Notice::Spare { name, visit, parcel });
    }
    for &other in zone.all() {
        notify(world, other, Notice::Reinstated { zone, floor });
    }
    Ok(())
}

/// What every zone does when it hears of a reinstated one, which does so too.
pub fn catch_up(world: &mut World, reinstated: Region, floor: Visit) -> rift::Result<()> {
    keeper::doubt_visits_below(world, floor);
    let zone = here(world);
    // The backup has forgotten some summonses, and holds others that were answered long ago.
    door::turn_away_all(world, |name| reinstated == zone || reinstated == zone.keeper_of(name))?;
    if reinstated != zone {
        door::share_accounts(world, reinstated);
    }
    Ok(())
}
