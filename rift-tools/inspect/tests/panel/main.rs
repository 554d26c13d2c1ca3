//! The inspector as a user drives it, with no display.

mod editing;
mod entities;
mod links;
mod run_time;
mod schedule;
mod support;
mod time;
