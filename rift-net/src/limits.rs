//! How much each end accepts from the other.

/// How much a [`Server`](crate::Server) or a [`Client`](crate::Client) accepts and keeps.
///
/// ```
/// use rift::net::{Limits, NetError, Server, replicate};
/// use rift::prelude::*;
///
/// replicate! { Realm {} }
///
/// let mut limits = Limits::default();
/// limits.input_bytes = 256;
/// let (mut server, mut world) = (Server::<Realm>::with_limits(limits), World::new());
/// let id = server.connect(&mut world);
/// assert!(matches!(server.receive(&mut world, id, &[1; 1000]), Err(NetError::TooLarge { .. })));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// On a server: the largest message from a client. The default is 4 KiB.
    pub input_bytes: usize,
    /// On a server: how many messages one client may send between two updates. The default is 128.
    pub inputs_per_update: usize,
    /// On a server: how many bytes of events from earlier updates wait for a client whose messages are not taken. Past
    /// that the oldest are dropped. The default is 256 KiB.
    pub waiting_event_bytes: usize,
    /// On a client: the largest message from the server. The default is 64 MiB.
    pub update_bytes: usize,
    /// On a client: how many entities the server may show it at once. The default is 4,194,304.
    pub mirrored_entities: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            input_bytes: 4 << 10,
            inputs_per_update: 128,
            waiting_event_bytes: 256 << 10,
            update_bytes: 64 << 20,
            mirrored_entities: 1 << 22,
        }
    }
}
