//! What every case may use. The code of a case is added at the end of this file, in memory.

#![allow(unused)]

use std::time::Duration;

use rift::Relation;
use rift::net::replicate;
use rift::prelude::*;

#[derive(Component, Clone, PartialEq)]
pub struct Health {
    pub current: i32,
    pub most: i32,
}

#[derive(Component)]
pub struct Immune;

#[rift::component]
pub struct Tile {
    pub east: i32,
    pub north: i32,
}

#[derive(Resource)]
pub struct Rules {
    pub healing: i32,
}

#[rift::resource]
pub struct Score {
    pub points: i32,
}

#[rift::event]
pub struct Hit {
    pub damage: i32,
}

#[derive(Relation)]
#[relation(one)]
pub struct Targets;

#[derive(Relation)]
pub struct Likes {
    pub strength: i32,
}

pub const SLOW: Duration = Duration::from_millis(600);
pub const SIGHT: i32 = 15;

system! { pub Idle { run {} } }
group! { pub Around(Tile) { position: [i32; 2] { (spot) -> [spot.east, spot.north] } } }
