//! A console for a running world, which `rift attach` connects to.
//!
//! Programs reach this crate as `rift::console`, through the feature `console` of `rift-ecs`. The program opens a
//! [`Console`] and lets it serve between ticks. A [`Session`] is the other end. The manual's page `docs/console.md` has
//! the commands, the limits and the wire format.

mod command;
mod connection;
mod console;
mod error;
mod limits;
mod listener;
mod options;
mod request;
mod session;
mod token;
mod wire;

pub use console::Console;
pub use error::ConsoleError;
pub use options::Options;
pub use session::Session;
pub use token::Token;

#[cfg(doctest)]
#[doc = include_str!("../../docs/console.md")]
mod manual {}
