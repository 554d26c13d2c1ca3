//! The events through which a server's systems hear from clients and talk to them.

use rift_core::Entity;
use rift_macros::Event;
use serde::{Deserialize, Serialize};

use crate::ClientId;

/// A client has joined. [`Server::connect`](crate::Server::connect) emits it.
///
/// ```
/// use rift::net::{Connected, Owner, Server, replicate};
/// use rift::prelude::*;
///
/// replicate! { Realm {} }
/// system! {
///     Admit {
///         uses { arrivals: events(Connected) }
///         run { for arrival in arrivals { commands.spawn(Owner(arrival.client)); } }
///     }
/// }
///
/// let (mut server, mut world) = (Server::<Realm>::new(), World::new());
/// let id = server.connect(&mut world);
/// Admit::run_once(&mut world)?;
/// assert!(world.query::<&Owner>().eq([&Owner(id)]));
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Event, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[event(crate = rift_loop, serializable, name = "rift.connected")]
pub struct Connected {
    /// Who it is.
    pub client: ClientId,
}

/// A client has gone. [`Server::disconnect`](crate::Server::disconnect) emits it, and leaves the client's entities to you.
///
/// ```
/// use rift::net::{Disconnected, Owner, Server, replicate};
/// use rift::prelude::*;
///
/// replicate! { Realm {} }
/// system! {
///     Leave(Owner) {
///         uses { gone: events(Disconnected) }
///         run { (owner) -> if gone.iter().any(|gone| gone.client == owner.0) { entity.despawn(); } }
///     }
/// }
///
/// let (mut server, mut world) = (Server::<Realm>::new(), World::new());
/// let id = server.connect(&mut world);
/// world.spawn(Owner(id));
/// server.disconnect(&mut world, id);
/// Leave::run_once(&mut world)?;
/// assert!(world.is_empty());
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Event, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[event(crate = rift_loop, serializable, name = "rift.disconnected")]
pub struct Disconnected {
    /// Who it was.
    pub client: ClientId,
}

/// What a client has sent. The value has its type's form, but check that the game allows it.
///
/// ```
/// use rift::net::{Client, Input, Server, replicate};
/// use rift::prelude::*;
///
/// #[rift::event] struct Bid(u32);
/// #[rift::resource(default)] #[derive(Default)] struct Price(u32);
///
/// replicate! { Auction { inputs(Bid) } }
/// system! {
///     Raise {
///         uses { bids: events(Input<Bid>), price: mut Price }
///         run { for bid in bids { price.0 = price.0.max(bid.value.0); } }
///     }
/// }
///
/// let (mut server, mut world) = (Server::<Auction>::new(), World::new());
/// let (mut client, id) = (Client::<Auction>::new(), server.connect(&mut world));
/// client.send(Bid(40));
/// while let Some(bytes) = client.take() { server.receive(&mut world, id, &bytes)?; }
/// Raise::run_once(&mut world)?;
/// assert_eq!(world.resource(), Some(&Price(40)));
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Event, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[event(crate = rift_loop, serializable, name = "rift.input")]
pub struct Input<E> {
    /// The sender.
    pub client: ClientId,
    /// Its handles name entities that the sender sees, or are dead.
    pub value: E,
}

/// Emit this to send an event to one client. `E` must be among the protocol's `events`.
///
/// ```
/// use rift::net::{Client, Server, To, replicate};
/// use rift::prelude::*;
///
/// #[rift::event] struct Whisper(String);
/// replicate! { Realm { events(Whisper) } }
///
/// // The client's side.
/// #[rift::resource(default)] #[derive(Default)] struct Heard(Vec<Whisper>);
/// system! { Listen { uses { news: events(Whisper), heard: mut Heard } run { heard.0.extend_from_slice(news); } } }
///
/// let (mut server, mut world) = (Server::<Realm>::new(), World::new());
/// let (mut client, mut mirror) = (Client::<Realm>::new(), World::new());
/// let (id, other) = (server.connect(&mut world), server.connect(&mut world));
/// world.emit(To(id, Whisper("The key is under the mat.".into())));
/// world.emit(To(other, Whisper("Trust nobody.".into())));
/// server.update(&mut world)?;
/// while let Some(bytes) = server.take(id) { client.receive(&mut mirror, &bytes)?; }
/// Listen::run_once(&mut mirror)?;
/// assert_eq!(mirror.resource::<Heard>().unwrap().0, [Whisper("The key is under the mat.".into())]);
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Event, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[event(crate = rift_loop, serializable, name = "rift.to")]
pub struct To<E>(pub ClientId, pub E);

/// Emit this to send an event to every client. `E` must be among the protocol's `events`.
///
/// ```
/// use rift::net::{Client, Server, ToAll, replicate};
/// use rift::prelude::*;
///
/// #[rift::event] struct Thunder;
/// replicate! { Realm { events(Thunder) } }
///
/// // The client's side.
/// #[rift::resource(default)] #[derive(Default)] struct Heard(Vec<Thunder>);
/// system! { Listen { uses { news: events(Thunder), heard: mut Heard } run { heard.0.extend_from_slice(news); } } }
///
/// let (mut server, mut world) = (Server::<Realm>::new(), World::new());
/// let (mut client, mut mirror) = (Client::<Realm>::new(), World::new());
/// let id = server.connect(&mut world);
/// world.emit(ToAll(Thunder));
/// server.update(&mut world)?;
/// while let Some(bytes) = server.take(id) { client.receive(&mut mirror, &bytes)?; }
/// Listen::run_once(&mut mirror)?;
/// assert_eq!(mirror.resource::<Heard>().unwrap().0, [Thunder]);
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Event, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[event(crate = rift_loop, serializable, name = "rift.to_all")]
pub struct ToAll<E>(pub E);

/// Emit this to send an event to the clients that see an entity, or that saw it until it was despawned in the same tick.
/// `E` must be among the protocol's `events`.
///
/// ```
/// use rift::net::{Client, Near, Server, replicate};
/// use rift::prelude::*;
///
/// #[rift::component] struct Bell;
/// #[rift::event] struct Chime;
/// replicate! { Realm { public(Bell) events(Chime) } }
///
/// // The client's side.
/// #[rift::resource(default)] #[derive(Default)] struct Heard(Vec<Chime>);
/// system! { Listen { uses { news: events(Chime), heard: mut Heard } run { heard.0.extend_from_slice(news); } } }
///
/// let (mut server, mut world) = (Server::<Realm>::new(), World::new());
/// let (mut client, mut mirror) = (Client::<Realm>::new(), World::new());
/// let id = server.connect(&mut world);
/// let (seen, hidden) = (world.spawn(Bell), world.spawn((Bell, Inactive)));
/// world.emit(Near(seen, Chime));
/// world.emit(Near(hidden, Chime));
/// server.update(&mut world)?;
/// while let Some(bytes) = server.take(id) { client.receive(&mut mirror, &bytes)?; }
/// Listen::run_once(&mut mirror)?;
/// assert_eq!(mirror.resource::<Heard>().unwrap().0, [Chime]);
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Event, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[event(crate = rift_loop, serializable, name = "rift.near")]
pub struct Near<E>(pub Entity, pub E);
