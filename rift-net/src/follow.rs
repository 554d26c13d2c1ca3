//! Sending a client on to another server.

use std::fmt;

use rift_macros::Event;
use serde::{Deserialize, Serialize};

/// Tells a client that its entity is in another zone now. The client connects to `url` with `ticket` as its login, and
/// with a new [`Client`](crate::Client) and a new mirror.
///
/// A zone emits it by itself. List it among the protocol's `events`, or it reaches no client.
///
/// ```
/// use rift::net::{Follow, replicate};
/// use rift::prelude::*;
///
/// replicate! { Realm { events(Follow) } }
///
/// #[rift::resource(default)] #[derive(Default)] struct NextServer(Option<Follow>);
/// system! {
///     NoteTheWay {
///         uses { follows: events(Follow), next: mut NextServer }
///         run { for follow in follows { next.0 = Some(follow.clone()); } }
///     }
/// }
///
/// let mut mirror = World::new();
/// mirror.emit(Follow { url: "ws://127.0.0.1:4001".into(), ticket: "ticket-…".into() });
/// NoteTheWay::run_once(&mut mirror)?;
/// assert!(mirror.resource::<NextServer>().unwrap().0.is_some());
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Event, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[event(crate = rift_loop, serializable, name = "rift.follow")]
pub struct Follow {
    /// Where clients reach that zone.
    pub url: String,
    /// The login text for that zone. It works once.
    pub ticket: String,
}

/// It leaves the ticket out, so that a log lets nobody in.
impl fmt::Debug for Follow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Follow").field("url", &self.url).finish_non_exhaustive()
    }
}
