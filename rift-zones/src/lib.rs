//! Zones: one world on many machines, with nothing lost or doubled on the way between them.
//!
//! A [`Zone`] is a world, a loop and a journal. Its systems hand entities to other zones with
//! [`send_to`](SendTo::send_to), and events with [`emit_to`](EmitTo::emit_to), over a [`Bus`]. Programs reach this crate
//! as `rift::zones`, through the feature `zones` of `rift-ecs`. The manual's page `docs/zones.md` has the rules.
//!
//! ```
//! use rift::prelude::*;
//! use rift::zones::*;
//!
//! #[rift::component] struct Westerner;
//! system! { Border(Westerner) { run { entity.remove::<Westerner>(); entity.send_to("east"); } } }
//! game_loop! { Game { main(Border) } }
//!
//! # let folder = tempfile::tempdir()?;
//! let (bus, mut world) = (Bus::local(), World::new());
//! world.spawn(Westerner);
//! let mut west = Zone::<Game>::open("west", folder.path().join("west.db"), bus.clone(), world)?;
//! let mut east = Zone::<Game>::open("east", folder.path().join("east.db"), bus, World::new())?;
//!
//! west.tick()?;
//! east.tick()?;
//! assert_eq!((west.world().len(), east.world().len()), (0, 1));
//! # Ok::<(), rift::Error>(())
//! ```

// The layers, from the bottom up. Each imports only from those before it.
mod error;
mod identity;
mod ticket;

mod events;
mod letter;

mod ledger;

mod following;

mod receiving;
mod sending;

mod bus;

mod courier;

#[cfg(feature = "metrics")]
mod gauges;
mod options;
mod zone;

pub use bus::Bus;
#[cfg(feature = "nats")]
pub use bus::NatsOptions;
pub use error::ZoneError;
pub use events::{Arrived, Returned, Unclaimed, Undelivered};
pub use following::AwaitsClient;
pub use ledger::Stranded;
pub use options::ZoneOptions;
pub use sending::{EmitTo, SendTo};
pub use ticket::Ticket;
pub use zone::Zone;

/// What a test needs to be a bus of its own. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use bytes::Bytes;

    pub use crate::bus::{Endpoint, Status, Transport};
    pub use crate::identity::Identity;
}
