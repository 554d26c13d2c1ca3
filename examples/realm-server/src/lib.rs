//! The game of `examples/realm` as a server that people can join. `docs/realm-server.md` tells how to run and play it.
//!
//! The [`game`] does no I/O, and hears of the outside only through events. [`serve`] runs it behind a listener and a
//! journal. [`bots`] and [`play`] are its clients, and both are built on a [`player::Player`].

// These five name each other as `crate::…`, so they must stand at the root.
#[path = "../../realm/combat.rs"]
pub mod combat;
#[path = "../../realm/creatures.rs"]
pub mod creatures;
#[path = "../../realm/death.rs"]
pub mod death;
#[path = "../../realm/loot.rs"]
pub mod loot;
#[path = "../../realm/movement.rs"]
pub mod movement;

pub mod bots;
pub mod credentials;
pub mod game;
mod interrupt;
mod open_files;
pub mod page;
pub mod play;
pub mod player;
pub mod protocol;
pub mod remote;
pub mod serve;
pub mod sight;
pub mod text;

/// An error here is only ever shown to a person, so it needs no type of its own.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;
