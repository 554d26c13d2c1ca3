//! Clients, and the components that say who sees an entity.

use std::fmt;

use rift_macros::Component;
use serde::{Deserialize, Serialize};

/// One connection to a [`Server`](crate::Server). A player who comes back gets a new one.
///
/// ```
/// use rift::net::{Server, replicate};
/// use rift::prelude::*;
///
/// replicate! { Realm {} }
///
/// let (mut server, mut world) = (Server::<Realm>::new(), World::new());
/// let first = server.connect(&mut world);
/// server.disconnect(&mut world, first);
/// assert_ne!(server.connect(&mut world), first);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ClientId(pub(crate) u64);

impl ClientId {
    /// The number itself.
    pub const fn get(self) -> u64 {
        self.0
    }
}

impl fmt::Display for ClientId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Shows this entity to a client, with all that a despawn of it would take, `owner` parts included. The client also sees
/// what is near this entity.
///
/// ```
/// use rift::net::{Client, Owner, Server, replicate};
/// use rift::prelude::*;
///
/// #[rift::component] struct Gold(u32);
/// replicate! { Realm { owner(Gold) } }
///
/// let (mut server, mut world) = (Server::<Realm>::new(), World::new());
/// let (mut client, mut mirror) = (Client::<Realm>::new(), World::new());
/// let (id, rival) = (server.connect(&mut world), server.connect(&mut world));
/// world.spawn((Gold(10), Owner(id)));
/// world.spawn((Gold(99), Owner(rival)));
/// server.update(&mut world)?;
/// while let Some(bytes) = server.take(id) { client.receive(&mut mirror, &bytes)?; }
/// assert!(mirror.query::<&Gold>().eq([&Gold(10)]));
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[component(crate = rift_loop, serializable, name = "rift.owner")]
pub struct Owner(pub ClientId);

/// Shows this entity's `public` parts to every client, however far away.
///
/// ```
/// use rift::net::{Client, Everywhere, Server, replicate};
/// use rift::prelude::*;
///
/// #[rift::component] struct Tile([i32; 2]);
/// group! { Around(Tile) { position: [i32; 2] { (tile) -> tile.0 } } }
/// replicate! { Realm { public(Tile) interest(Around, 15) } }
///
/// let (mut server, mut world) = (Server::<Realm>::new(), World::new());
/// let (mut client, mut mirror) = (Client::<Realm>::new(), World::new());
/// let id = server.connect(&mut world);
/// let (hut, volcano) = (world.spawn(Tile([900, 0])), world.spawn((Tile([901, 0]), Everywhere)));
/// server.update(&mut world)?;
/// while let Some(bytes) = server.take(id) { client.receive(&mut mirror, &bytes)?; }
/// assert!(client.local(volcano).is_some() && client.local(hut).is_none());
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[component(crate = rift_loop, serializable, name = "rift.everywhere")]
pub struct Everywhere;
