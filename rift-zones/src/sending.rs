//! The commands that put an entity or an event in the outbox.

use bytes::Bytes;
use rift_core::__zoning::{defer_for, write_event};
use rift_core::{Commands, Entity, EntityCommands, Event, Result, Serializable, World};

use crate::error::check_name;
use crate::ledger::Ledger;
use crate::letter::Letter;
use crate::{Returned, Undelivered, ZoneError, following};

mod sealed {
    pub trait Sealed {}

    impl Sealed for rift_core::Commands<'_> {}
    impl Sealed for rift_core::EntityCommands<'_> {}
}

/// Gives `entity` the command `send_to`. It comes with `use rift::zones::*`.
///
/// ```
/// use rift::prelude::*;
/// use rift::zones::*;
///
/// #[rift::component] struct Tile { x: i32 }
/// system! { Border(Tile) { run { (tile) -> if tile.x >= 512 { entity.send_to("east"); } } } }
/// # Border::run_once(&mut World::new())?;
/// # Ok::<(), rift::Error>(())
/// ```
pub trait SendTo: sealed::Sealed {
    /// Exports the entity and despawns it. It arrives in `zone` exactly once, with an [`Arrived`](crate::Arrived), or comes
    /// back with a [`Returned`].
    ///
    /// If it cannot be exported, or `zone` is no valid name, it stays and the tick ends with an error.
    fn send_to(&self, zone: impl AsRef<str>);
}

/// Gives `commands` the command `emit_to`. It comes with `use rift::zones::*`.
///
/// ```
/// use rift::prelude::*;
/// use rift::zones::*;
///
/// #[rift::event] struct Dawn;
/// system! { Crow { when { time.tick % 100 == 99 } run { commands.emit_to("east", Dawn); } } }
/// # Crow::run_once(&mut World::new())?;
/// # Ok::<(), rift::Error>(())
/// ```
pub trait EmitTo: sealed::Sealed {
    /// Emits an event in `zone`, exactly once, or hands it back in an [`Undelivered`]. Its handles arrive dead.
    ///
    /// If it cannot be serialized, or `zone` is no valid name, the tick ends with an error.
    fn emit_to<E: Event + Serializable>(&self, zone: impl AsRef<str>, event: E);
}

impl SendTo for EntityCommands<'_> {
    fn send_to(&self, zone: impl AsRef<str>) {
        let zone = zone.as_ref().to_owned();
        defer_for(self, move |world, entity| send(world, entity, zone));
    }
}

impl EmitTo for Commands<'_> {
    fn emit_to<E: Event + Serializable>(&self, zone: impl AsRef<str>, event: E) {
        let zone = zone.as_ref().to_owned();
        self.defer(move |world| {
            let written = write_event(world, event)?;
            emit(world, written.into(), zone)
        });
    }
}

fn ledger_for<'w>(world: &'w mut World, zone: &str) -> Result<&'w mut Ledger> {
    check_name(zone)?;
    Ok(world.resource_mut().ok_or(ZoneError::NotAZone)?)
}

fn send(world: &mut World, entity: Entity, to: String) -> Result<()> {
    let parcel = Bytes::copy_from_slice(world.export(entity)?.as_bytes());
    let ledger = ledger_for(world, &to)?;
    if let Err(reason) = ledger.check_room(&to, parcel.len()) {
        world.emit(Returned { entity, to, reason });
        return Ok(());
    }
    ledger.post(&to, &Letter::Parcel(parcel));
    following::note_departure(world, entity);
    // A hook that fails or panics does not stop a despawn, so the entity is never both here and in the outbox.
    world.despawn(entity)
}

fn emit(world: &mut World, written: Bytes, to: String) -> Result<()> {
    let ledger = ledger_for(world, &to)?;
    match ledger.check_room(&to, written.len()) {
        Ok(()) => ledger.post(&to, &Letter::Event(written)),
        Err(reason) => world.emit(Undelivered { to, reason, written }),
    }
    Ok(())
}
