//! An [egui] panel that shows, edits, pauses and rewinds a running Rift world.
//!
//! Let an [`Inspector`] run your loop's frames, and give it a place to draw:
//!
//! ```
//! use std::time::Duration;
//! use rift::prelude::*;
//! use rift_inspect::Inspector;
//! # system! { Idle { run {} } }
//! # game_loop! { Game { main(Idle) } }
//!
//! fn each_frame(ui: &mut egui::Ui, inspector: &mut Inspector, world: &mut World, elapsed: Duration) -> rift::Result<()> {
//!     inspector.frame::<Game>(world, elapsed)?;
//!     egui::Panel::right("inspector").show(ui, |ui| inspector.show(ui, world));
//!     Ok(())
//! }
//! ```

mod details;
mod editor;
mod form;
mod history;
mod inspector;
mod links;
mod rows;
mod schedule;
mod search;
mod transport;
mod tree;
mod widgets;

pub use editor::Editor;
pub use inspector::Inspector;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/inspector.md")]
mod manual {}
