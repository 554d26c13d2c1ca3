//! The calls of `World` and `Commands` that make and open parcels.

use super::Parcel;
use super::arrive::Arrival;
use super::duplicate::duplicate;
use super::numbering::arriving;
use super::read::Outline;
use crate::base::{Entity, Result};
use crate::command::{Commands, SpawnCommands};
use crate::persist::{Dropped, Finder};
use crate::world::World;

impl World {
    /// Packs an entity, and all that a despawn of it would take, with their names, pairs and timers. The world is unchanged.
    ///
    /// # Errors
    ///
    /// If the entity is dead, a type is neither `serializable` nor `transient`, or a value would not come back as it is.
    #[cfg_attr(debug_assertions, inline)]
    pub fn export(&self, entity: Entity) -> Result<Parcel> {
        Parcel::of(self, entity)
    }

    /// Spawns a copy of what a parcel holds, and returns that of the entity that was exported. No hook fires.
    ///
    /// # Errors
    ///
    /// If one of its names is in use, or as for [`load`](Self::load). Nothing changes then.
    #[cfg_attr(debug_assertions, inline)]
    pub fn import(&mut self, parcel: &Parcel) -> Result<Entity> {
        self.import_dropping(parcel, &[]).map(|(entity, _)| entity)
    }

    /// Imports a parcel that may hold types which the program no longer has, as [`load_dropping`](Self::load_dropping) does.
    ///
    /// # Errors
    ///
    /// As for [`import`](Self::import).
    #[cfg_attr(debug_assertions, inline)]
    pub fn import_dropping(&mut self, parcel: &Parcel, retired: &[&str]) -> Result<(Entity, Vec<Dropped>)> {
        import(self, parcel, retired, None)
    }

    /// Copies an entity, and all that a despawn of it would take, without their names. No hook fires.
    ///
    /// # Errors
    ///
    /// If the entity is dead, or a type is neither `Clone` nor `transient`. Nothing changes then.
    #[cfg_attr(debug_assertions, inline)]
    pub fn duplicate(&mut self, entity: Entity) -> Result<Entity> {
        duplicate(self, entity, None)
    }
}

impl<'a> Commands<'a> {
    /// Imports a parcel, as [`World::import`] does. If that fails, the tick ends with its error.
    #[cfg_attr(debug_assertions, inline)]
    pub fn import(&self, parcel: Parcel) -> SpawnCommands<'a> {
        self.spawn_by(move |world, reserved| import(world, &parcel, &[], reserved).map(|(entity, _)| Some(entity)))
    }

    /// Copies an entity, as [`World::duplicate`] does, unless it is dead by then. If that fails, the tick ends with its error.
    #[cfg_attr(debug_assertions, inline)]
    pub fn duplicate(&self, entity: Entity) -> SpawnCommands<'a> {
        self.spawn_by(move |world, reserved| {
            world.contains(entity).then(|| duplicate(world, entity, reserved)).transpose()
        })
    }
}

#[cfg_attr(debug_assertions, inline)]
fn import(
    world: &mut World,
    parcel: &Parcel,
    retired: &[&str],
    reserved: Option<Entity>,
) -> Result<(Entity, Vec<Dropped>)> {
    let known = Finder::new(world, retired);
    Ok((import_outline(world, parcel.outline()?, &known, reserved)?, known.dropped()))
}

#[cfg_attr(debug_assertions, inline)]
pub(super) fn import_outline(
    world: &mut World,
    outline: Outline<'_>,
    known: &Finder<'_>,
    reserved: Option<Entity>,
) -> Result<Entity> {
    let arrival = Arrival::foresee(world, outline.names.len(), outline.root, reserved);
    let contents = arriving(&arrival).during(|| outline.decode(known))?;
    arrival.complete(world, contents)
}
