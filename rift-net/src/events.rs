//! The events through which a server's systems hear from clients and talk to them.

use rift_core::Entity;
use rift_macros::Event;
use serde::{Deserialize, Serialize};

use crate::ClientId;

/// A client has joined. [`Server::connect`](crate::Server::connect) emits it.
#[derive(Event, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[event(crate = rift_loop, serializable, name = "rift.connected")]
pub struct Connected {
    /// Who it is.
    pub client: ClientId,
}

/// A client has gone. [`Server::disconnect`](crate::Server::disconnect) emits it, and leaves the client's entities to you.
#[derive(Event, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[event(crate = rift_loop, serializable, name = "rift.disconnected")]
pub struct Disconnected {
    /// Who it was.
    pub client: ClientId,
}

/// What a client has sent. The value has its type's form, but check that the game allows it.
#[derive(Event, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[event(crate = rift_loop, serializable, name = "rift.input")]
pub struct Input<E> {
    /// The sender.
    pub client: ClientId,
    /// Its handles name entities that the sender sees, or are dead.
    pub value: E,
}

/// Emit this to send an event to one client. `E` must be among the protocol's `events`.
#[derive(Event, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[event(crate = rift_loop, serializable, name = "rift.to")]
pub struct To<E>(pub ClientId, pub E);

/// Emit this to send an event to every client. `E` must be among the protocol's `events`.
#[derive(Event, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[event(crate = rift_loop, serializable, name = "rift.to_all")]
pub struct ToAll<E>(pub E);

/// Emit this to send an event to the clients that see an entity, or that saw it until it was despawned in the same tick.
/// `E` must be among the protocol's `events`.
#[derive(Event, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[event(crate = rift_loop, serializable, name = "rift.near")]
pub struct Near<E>(pub Entity, pub E);
