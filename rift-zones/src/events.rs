//! The events through which a zone's systems hear what has come and what has not gone.

use bytes::Bytes;
use rift_core::__zoning::read_event;
use rift_core::Entity;
use rift_macros::Event;
use serde::{Deserialize, Serialize};

/// An entity that another zone has sent is here, with all that belongs to it.
///
/// ```
/// use rift::prelude::*;
/// use rift::zones::*;
///
/// #[rift::component] struct CameFrom(String);
/// system! {
///     Greet {
///         uses { arrivals: events(Arrived) }
///         run { for it in arrivals { commands.entity(it.entity).add(CameFrom(it.from.clone())); } }
///     }
/// }
/// # Greet::run_once(&mut World::new())?;
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Event, Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[event(crate = rift_loop, serializable, name = "rift.arrived")]
pub struct Arrived {
    /// Its handle in this zone.
    pub entity: Entity,
    /// The zone that sent it.
    pub from: String,
}

/// An entity that this zone sent is here again, because the other zone could not import it. Or it has never left, because
/// the outbox is full.
///
/// ```
/// use rift::prelude::*;
/// use rift::zones::*;
///
/// #[rift::component] struct TurnedBack;
/// system! {
///     WaitAtTheBorder {
///         uses { returns: events(Returned) }
///         run {
///             for it in returns {
///                 commands.entity(it.entity).add(TurnedBack);
///                 commands.entity(it.entity).after(10).remove::<TurnedBack>();
///             }
///         }
///     }
/// }
/// # WaitAtTheBorder::run_once(&mut World::new())?;
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Event, Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[event(crate = rift_loop, serializable, name = "rift.returned")]
pub struct Returned {
    /// Its handle in this zone, which is a new one if it had left.
    pub entity: Entity,
    /// The zone that it was sent to.
    pub to: String,
    /// Why it is not there.
    pub reason: String,
}

/// An event of `emit_to` is handed back, because the other zone cannot read its type or the outbox is full.
///
/// ```
/// use rift::prelude::*;
/// use rift::zones::*;
///
/// #[rift::event] struct Payment(u64);
/// #[rift::resource(default)] #[derive(Default)] struct Treasury(u64);
/// system! {
///     Refund {
///         uses { failures: events(Undelivered), treasury: mut Treasury }
///         run { treasury.0 += failures.iter().filter_map(|it| it.event::<Payment>()).map(|it| it.0).sum::<u64>(); }
///     }
/// }
/// # Refund::run_once(&mut World::new())?;
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Event, Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[event(crate = rift_loop, serializable, name = "rift.undelivered")]
pub struct Undelivered {
    /// The zone that it was sent to.
    pub to: String,
    /// Why it is not there.
    pub reason: String,
    pub(crate) written: Bytes,
}

impl Undelivered {
    /// The event, if it is an `E`. Its handles are dead, as they would have been in the other zone.
    pub fn event<E: rift_core::Event>(&self) -> Option<E> {
        read_event(&self.written)
    }
}

/// The client of an entity has not followed it here before its ticket ran out. Treat it like a `Disconnected`.
///
/// ```
/// use rift::prelude::*;
/// use rift::zones::*;
///
/// system! {
///     SendAway {
///         uses { unclaimed: events(Unclaimed) }
///         run { for it in unclaimed { commands.entity(it.entity).send_to("vault"); } }
///     }
/// }
/// # SendAway::run_once(&mut World::new())?;
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Event, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[event(crate = rift_loop, serializable, name = "rift.unclaimed")]
pub struct Unclaimed {
    /// The entity, which has no `Owner`.
    pub entity: Entity,
}
