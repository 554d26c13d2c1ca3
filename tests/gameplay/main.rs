//! Relations, timers, states and the other things that a game would otherwise build by hand.

mod declarations;
mod handles;
mod hero;
mod joins;
mod model;
mod parcels;
mod relations;
mod retiring;
mod space;
mod states;
mod stored;
#[path = "../engine/support.rs"]
#[expect(dead_code, reason = "the engine's tests use the rest")]
mod support;
mod surviving;
mod thinning;
mod timers;
mod types;
