//! Passing a player's lines to those nearby, or in a map of zones to everyone.

use std::collections::BTreeSet;

use rift::net::{Input, Near, To, ToAll};
use rift::prelude::*;
use rift::zones::*;

use super::characters::ByClient;
use super::region::Region;
use crate::creatures::Steered;
use crate::protocol::{Chat, LONGEST_LINE, Refusal, Say};
use crate::text;

system! {
    pub Talk {
        uses {
            lines: events(Input<Say>),
            region: Region,
            characters: view(Entity, Name, Steered, Inactive?) in ByClient,
        }
        run {
            let mut have_spoken = BTreeSet::new();
            for Input { client, value: Say(line) } in lines {
                let Some((character, name, _, dead)) = characters.at(client).next() else { continue };
                if dead.is_some() {
                    commands.emit(To(*client, Refusal::Dead));
                } else if !is_allowed(line) {
                    commands.emit(To(*client, Refusal::BadLine));
                } else if !have_spoken.insert(character) {
                    commands.emit(To(*client, Refusal::TooManyLines));
                } else {
                    spread(commands, *region, character, Chat { speaker: name.to_string(), text: line.clone() });
                }
            }
        }
    }
}

fn spread(commands: &Commands, region: Region, speaker: Entity, chat: Chat) {
    if region == Region::Whole {
        return commands.emit(Near(speaker, chat));
    }
    for zone in region.all().iter().filter(|&&zone| zone != region) {
        commands.emit_to(zone.name(), ToAll(chat.clone()));
    }
    commands.emit(ToAll(chat));
}

fn is_allowed(line: &str) -> bool {
    !line.trim().is_empty() && line.chars().count() <= LONGEST_LINE && !line.contains(text::is_control)
}
