//! Taking in many parcels and events in a row, straight from their bytes.

use super::calls::import_outline;
use super::event::decode;
use super::read::Outline;
use super::stored::PARCEL;
use crate::base::{Entity, Result};
use crate::persist::Finder;
use crate::types::Role;
use crate::world::World;

/// It lists the world's types once, where `World::import` does so for each parcel. It finds a generic type only if that is
/// registered, so that a replay after a crash takes and refuses the same as the first run did.
pub struct Importer(Finder<'static>);

impl Importer {
    /// For imports into this world.
    pub fn new(world: &World) -> Self {
        Self(Finder::of_registered(world))
    }

    /// As `Parcel::from_bytes` and then `World::import`.
    pub fn import(&self, world: &mut World, mut parcel: &[u8]) -> Result<Entity> {
        let (_, opened) = PARCEL.open(&mut parcel)?;
        import_outline(world, Outline::read(opened.body())?, &self.0, None)
    }

    /// Emits what `write_event` wrote, migrated if its type has changed. Nothing changes if that fails.
    pub fn emit(&self, world: &mut World, written: &[u8]) -> Result<()> {
        let event = decode(written, |name| self.0.find(Role::Event, name, 1))?;
        world.parts_mut().0.events.emit_untyped(event);
        Ok(())
    }
}
