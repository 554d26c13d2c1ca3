//! Rift as its users meet it: through the prelude and the DSL.

mod any_shape;
mod change_log;
mod changes;
mod checksums;
mod commands;
mod determinism;
mod events;
mod failures;
mod game_loop;
mod groups;
mod hierarchy;
mod hooks;
mod model;
mod panics;
mod rollback;
mod saves;
mod shapes;
mod snapshots;
mod storage;
mod support;
mod systems;
mod views;
