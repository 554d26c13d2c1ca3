//! Replication as a program uses it.

mod compile_errors;
mod events;
mod exchange;
mod greeting;
mod handles;
mod limits;
mod malformed;
mod mirror;
mod model;
mod pitfalls;
mod realm;
mod replay;
mod sight;
mod values;
mod view;
