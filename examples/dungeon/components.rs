//! The components that the systems know. `schemas/components/rust.toml` is written from them.

use rift::prelude::*;
use rift::scene::{ComponentSchema, SceneError};

#[rift::component]
pub struct Hero {
    pub room: Entity,
}

#[rift::component]
pub struct Fighter {
    #[property(range = 1..=100)]
    pub health: i32,
    #[property(range = 1..=20)]
    pub attack: i32,
}

/// A door is a child of the room that it leads out of.
#[rift::component]
pub struct Door {
    pub to: Entity,
    /// The item that unlocks it.
    pub key: Option<Entity>,
    /// What it costs to pass.
    #[serde(default)]
    #[property(range = 0..=10)]
    pub damage: i32,
}

#[rift::component]
pub struct Item;

pub fn schemas() -> Result<String, SceneError> {
    let schemas = [
        ComponentSchema::of::<Door>()?,
        ComponentSchema::of::<Fighter>()?,
        ComponentSchema::of::<Hero>()?,
        ComponentSchema::of::<Item>()?,
    ];
    let tables = schemas.map(|schema| schema.to_toml()).join("\n");
    Ok(format!("# Written by `dungeon --schemas` from components.rs.\n\n{tables}"))
}
