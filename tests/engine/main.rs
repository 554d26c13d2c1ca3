//! Rift as its users meet it: through the prelude and the DSL.

mod changes;
mod commands;
mod determinism;
mod events;
mod game_loop;
mod groups;
mod hierarchy;
mod hooks;
mod model;
mod rollback;
mod saves;
mod snapshots;
mod storage;
mod support;
mod systems;
mod views;
