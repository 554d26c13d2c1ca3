//! Passing a player's lines to those nearby.

use std::collections::BTreeSet;

use rift::net::{Input, Near, To};
use rift::prelude::*;

use super::characters::ByClient;
use crate::protocol::{Chat, LONGEST_LINE, Refusal, Say};
use crate::text;

system! {
    pub Talk {
        uses { lines: events(Input<Say>), characters: view(Entity, Name, Inactive?) in ByClient }
        run {
            let mut have_spoken = BTreeSet::new();
            for Input { client, value: Say(line) } in lines {
                let Some((character, name, dead)) = characters.at(client).next() else { continue };
                if dead.is_some() {
                    commands.emit(To(*client, Refusal::Dead));
                } else if !is_allowed(line) {
                    commands.emit(To(*client, Refusal::BadLine));
                } else if !have_spoken.insert(character) {
                    commands.emit(To(*client, Refusal::TooManyLines));
                } else {
                    commands.emit(Near(character, Chat { speaker: name.to_string(), text: line.clone() }));
                }
            }
        }
    }
}

fn is_allowed(line: &str) -> bool {
    !line.trim().is_empty() && line.chars().count() <= LONGEST_LINE && !line.contains(text::is_control)
}
