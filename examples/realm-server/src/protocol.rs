//! What the server and its clients tell each other.

use std::fmt;

use rift::kit::{DisplayName, ItemId, NpcId, ObjectId, ProjectileId, Quantity, SoundId, Tile};
pub use rift::net::Follow;
use rift::net::replicate;
use rift::prelude::*;

use crate::combat::{Health, Poisoned, Targets};
use crate::creatures::{Map, Side, Steered};

/// How far a player sees and is heard, in tiles.
pub const SIGHT: i32 = 15;

/// The most characters in a line of chat.
pub const LONGEST_LINE: usize = 120;

group! {
    Visible(Tile, !SoundId) { position: [i32; 2] { (tile) -> [tile.x, tile.y] } }
}

replicate! {
    pub Realm {
        public(Tile, Side, Health, Poisoned, Targets, DisplayName, NpcId, ItemId, Quantity, ObjectId, ProjectileId)
        // `Steered` shows a client which creature is its own, and `Parent` what is in its bag.
        owner(Steered, Parent)
        resources(Map)
        inputs(Order, Say)
        events(Chat, Refusal, Follow)
        interest(Visible, SIGHT)
    }
}

/// What a player wants the character to do. Both are one type, so that they keep their order and the later one wins.
#[rift::event]
#[derive(Copy)]
pub enum Order {
    /// Walks there, and picks up what lies on the way.
    Walk(Tile),
    Attack(Entity),
}

/// A line of chat.
#[rift::event]
pub struct Say(pub String);

/// A line that someone has said.
#[rift::event]
pub struct Chat {
    pub speaker: String,
    pub text: String,
}

/// Why the server did not act on an input.
#[rift::event]
#[derive(Copy)]
pub enum Refusal {
    Dead,
    OffTheMap,
    NoEnemy,
    TooFar,
    BadLine,
    TooManyLines,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Dead => write!(f, "You are dead. Wait a moment."),
            Self::OffTheMap => write!(f, "That is off the map."),
            Self::NoEnemy => write!(f, "You can attack only a monster that you see."),
            Self::TooFar => write!(f, "That is too far away. Walk closer."),
            Self::BadLine => write!(f, "A line must be 1 to {LONGEST_LINE} characters, without control codes."),
            Self::TooManyLines => write!(f, "You can say one line a tick. Say it again."),
        }
    }
}
