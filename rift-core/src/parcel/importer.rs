//! Importing many parcels in a row, straight from their bytes.

use super::calls::import_outline;
use super::read::Outline;
use super::stored::PARCEL;
use crate::base::{Entity, Result};
use crate::persist::Finder;
use crate::world::World;

/// It lists the world's types once, where `World::import` does so for each parcel.
pub struct Importer(Finder<'static>);

impl Importer {
    /// For imports into this world.
    pub fn new(world: &World) -> Self {
        Self(Finder::new(world, &[]))
    }

    /// As `Parcel::from_bytes` and then `World::import`.
    pub fn import(&self, world: &mut World, mut parcel: &[u8]) -> Result<Entity> {
        let (_, opened) = PARCEL.open(&mut parcel)?;
        import_outline(world, Outline::read(opened.body())?, &self.0, None)
    }
}
