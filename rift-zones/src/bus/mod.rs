//! What carries frames between zones.
//!
//! A bus may drop, repeat, delay and reorder them. All that is promised rests on the zones' own ledgers.

mod local;
#[cfg(feature = "nats")]
mod nats;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
#[cfg(feature = "nats")]
pub use nats::NatsOptions;

use crate::error::Result;
use crate::identity::Identity;

/// What connects zones. It is cheap to clone, and all clones are the same bus.
///
/// ```
/// use rift::prelude::*;
/// use rift::zones::*;
///
/// game_loop! { Game {} }
/// # let folder = tempfile::tempdir()?;
/// let bus = Bus::local();
/// let west = Zone::<Game>::open("west", folder.path().join("west.db"), bus.clone(), World::new())?;
/// let east = Zone::<Game>::open("east", folder.path().join("east.db"), bus, World::new())?;
/// assert_eq!((west.bus_error(), east.bus_error()), (None, None));
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Clone)]
pub struct Bus(pub(crate) Arc<dyn Transport>);

impl Bus {
    /// A new bus for zones in this process, on any threads. It needs no server.
    pub fn local() -> Self {
        Self::__over(local::Local::default())
    }

    /// A bus on the NATS server at `address`, which must run with JetStream. Several addresses of one cluster are separated
    /// by commas. Nothing connects until a zone opens, and then in the background.
    ///
    /// # Errors
    ///
    /// If the address is malformed. A server that is down is no error.
    #[cfg(feature = "nats")]
    pub fn nats(address: &str) -> Result<Self> {
        Self::nats_with(address, NatsOptions::new())
    }

    /// Like [`nats`](Self::nats), with credentials, TLS or a namespace.
    ///
    /// # Errors
    ///
    /// If the address or an option is malformed, or a file cannot be read.
    #[cfg(feature = "nats")]
    pub fn nats_with(address: &str, options: NatsOptions) -> Result<Self> {
        nats::Nats::new(address, options).map(Self::__over)
    }

    #[doc(hidden)]
    pub fn __over(transport: impl Transport) -> Self {
        Self(Arc::new(transport))
    }
}

impl Default for Bus {
    fn default() -> Self {
        Self::local()
    }
}

impl fmt::Debug for Bus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bus").finish_non_exhaustive()
    }
}

/// One kind of bus.
pub trait Transport: Send + Sync + 'static {
    /// Begins to claim a name for a journal.
    fn join(&self, zone: &str, identity: Identity) -> Result<Box<dyn Endpoint>>;
}

/// One zone's place on a bus. No call but `close` waits.
pub trait Endpoint: Send {
    /// Whether frames can be sent now.
    fn status(&self) -> Status;

    /// The frames that have come. There are none until the name is claimed.
    fn receive(&mut self) -> Vec<Bytes>;

    /// All that `receive` has given is committed, so the bus need not keep it.
    fn acknowledge(&mut self) {}

    /// Puts a frame on its way to a zone.
    fn send(&mut self, to: &str, frame: Bytes);

    /// Gives what was sent a moment to leave the process.
    fn close(&mut self) {}
}

/// How a zone stands with its bus.
#[derive(Clone, Debug)]
pub enum Status {
    /// The bus cannot be reached, for this reason.
    Down(String),
    /// The name is claimed, and frames can be sent.
    Up {
        /// Changes whenever the bus may have lost frames, as after a broken connection.
        session: u64,
        /// In bytes.
        largest_frame: usize,
        /// How long an answer may take, however fast the zone ticks.
        patience: Duration,
    },
    /// Another journal has the name.
    NameTaken,
}
