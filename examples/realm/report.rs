//! Counting what happened.

use std::io::{self, Write};

use rift::kit::{ItemId, Landed, Quantity};
use rift::prelude::*;

use crate::combat::Hit;
use crate::creatures::Side;
use crate::death::Died;

#[rift::resource(default)]
#[derive(Default)]
pub struct Chronicle {
    hits: u64,
    damage: u64,
    arrows: u64,
    poisonings: u64,
    players_slain: u64,
    npcs_slain: u64,
    respawns: u64,
    items_taken: u64,
    items_expired: u64,
}

system! {
    pub Count {
        uses {
            chronicle: mut Chronicle,
            hits: events(Hit),
            deaths: events(Died),
            respawns: events(Removed<Inactive>),
            arrows: events(Landed),
            taken: view(ItemId, added Parent),
            expired: events(Removed<ItemId>),
        }
        run {
            for hit in hits {
                chronicle.hits += 1;
                chronicle.damage += hit.damage as u64;
                chronicle.poisonings += u64::from(hit.poisons);
            }
            for death in deaths {
                match death.side {
                    Side::Player => chronicle.players_slain += 1,
                    Side::Npc => chronicle.npcs_slain += 1,
                }
            }
            chronicle.arrows += arrows.len() as u64;
            chronicle.items_taken += taken.len() as u64;
            chronicle.items_expired += expired.len() as u64;
            chronicle.respawns += respawns.len() as u64;
        }
    }
}

pub fn write(world: &World, out: &mut impl Write) -> io::Result<()> {
    let chronicle = world.resource::<Chronicle>().cloned().unwrap_or_default();
    let lines = [
        ("ticks", world.time().tick),
        ("creatures alive", world.query::<&Side>().count() as u64),
        ("hits", chronicle.hits),
        ("damage", chronicle.damage),
        ("arrows", chronicle.arrows),
        ("poisonings", chronicle.poisonings),
        ("players slain", chronicle.players_slain),
        ("NPCs slain", chronicle.npcs_slain),
        ("respawns", chronicle.respawns),
        ("items taken", chronicle.items_taken),
        ("items expired", chronicle.items_expired),
        ("coins carried", world.query::<&Quantity>().with::<Parent>().map(|coins| u64::from(coins.0)).sum()),
    ];
    lines.iter().try_for_each(|(what, count)| writeln!(out, "{what:15} {count}"))
}
