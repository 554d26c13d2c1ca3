//! Clients, and the components that say who sees an entity.

use std::fmt;

use rift_macros::Component;
use serde::{Deserialize, Serialize};

/// One connection to a [`Server`](crate::Server). A player who comes back gets a new one.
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
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[component(crate = rift_loop, serializable, name = "rift.owner")]
pub struct Owner(pub ClientId);

/// Shows this entity's `public` parts to every client, however far away.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[component(crate = rift_loop, serializable, name = "rift.everywhere")]
pub struct Everywhere;
