//! Replication: a [`Server`] shows each [`Client`] its part of a world, and takes the client's inputs.
//!
//! Programs reach this crate as `rift::net`, through the feature `net` of `rift-ecs`. Declare what travels with
//! [`replicate!`]. Neither end does any I/O: both take and give messages for a reliable, ordered channel. The manual's
//! page `docs/replication.md` has the rules, the limits and the wire format.
//!
//! ```
//! use rift::net::{Client, Owner, Server, replicate};
//! use rift::prelude::*;
//!
//! #[rift::component]
//! struct Health(i32);
//!
//! replicate! { Realm { public(Health) } }
//!
//! let (mut world, mut mirror) = (World::new(), World::new());
//! let (mut server, mut client) = (Server::<Realm>::new(), Client::<Realm>::new());
//! let id = server.connect(&mut world);
//! let hero = world.spawn((Health(10), Owner(id)));
//!
//! server.update(&mut world)?;
//! while let Some(bytes) = server.take(id) {
//!     client.receive(&mut mirror, &bytes)?;
//! }
//! assert_eq!(mirror.get(client.local(hero).unwrap()), Some(&Health(10)));
//! # Ok::<(), rift::Error>(())
//! ```

mod client;
mod error;
mod events;
mod follow;
mod greeting;
mod limits;
mod mentions;
mod ownership;
mod protocol;
mod server;
mod value;
#[cfg(all(feature = "websocket", not(target_family = "wasm")))]
pub mod websocket;
mod wire;

#[cfg(all(feature = "websocket", target_family = "wasm"))]
compile_error!(
    "Rift's feature `websocket` needs sockets and threads, which WebAssembly lacks; \
     turn on `net` alone, and carry its messages over the browser's `WebSocket`"
);

pub use client::Client;
pub use error::NetError;
pub use events::{Connected, Disconnected, Input, Near, To, ToAll};
pub use follow::Follow;
pub use greeting::refusal;
pub use limits::Limits;
pub use ownership::{ClientId, Everywhere, Owner};
pub use protocol::{HasInput, Protocol};
pub use server::Server;

/// Declares a [`Protocol`]: what a server and its clients tell each other. Every part is optional.
///
/// ```
/// use rift::net::{Client, Owner, Server, replicate};
/// use rift::prelude::*;
/// # #[rift::component] struct Tile([i32; 2]);
/// # #[rift::component] struct Gold(u32);
/// # #[rift::relation(one)] struct Targets;
/// # #[rift::resource] struct Weather;
/// # #[rift::event] struct Walk;
/// # #[rift::event] struct Chat;
/// # group! { Around(Tile) { position: [i32; 2] { (tile) -> tile.0 } } }
///
/// replicate! {
///     pub Realm {
///         public(Tile, Targets) // components and relations, for all who see the entity
///         owner(Gold)           // for its owner alone
///         resources(Weather)
///         inputs(Walk)          // events from clients
///         events(Chat)          // events to clients
///         interest(Around, 15)  // a group with a position, and a radius
///     }
/// }
///
/// let (mut server, mut world) = (Server::<Realm>::new(), World::new());
/// let (mut client, mut mirror) = (Client::<Realm>::new(), World::new());
/// let id = server.connect(&mut world);
/// world.spawn((Tile([0, 0]), Gold(10), Owner(id)));
/// world.spawn((Tile([5, 0]), Gold(500)));
/// world.spawn(Tile([90, 0]));
/// server.update(&mut world)?;
/// while let Some(bytes) = server.take(id) { client.receive(&mut mirror, &bytes)?; }
/// assert_eq!(mirror.query::<&Tile>().count(), 2);
/// assert!(mirror.query::<&Gold>().eq([&Gold(10)]));
/// # Ok::<(), rift::Error>(())
/// ```
#[macro_export]
macro_rules! replicate {
    ($($input:tt)*) => {
        $crate::__private::expand_replicate! { [$crate] $($input)* }
    };
}

/// What generated code needs. It may change in any release.
#[doc(hidden)]
#[allow(missing_docs, reason = "it is no public interface")]
pub mod __private {
    pub use rift_core::__private::{LinkedType, inventory};
    pub use rift_macros::expand_replicate;

    pub use crate::error::printable;
    pub use crate::protocol::{AmongEvents, AmongParts, AmongResources, Declaration, ListedOnce};
}
