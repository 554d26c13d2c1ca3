//! The calls that spawn a prefab. They are here, and not in a trait of the scene crate, so that they need no import.

use crate::base::{Entity, Result};
use crate::command::{Commands, SpawnCommands};
use crate::world::World;

#[diagnostic::on_unimplemented(message = "`{Self}` is not a prefab", label = "pass a `&rift::scene::Prefab`")]
pub trait Template: Clone + Send + 'static {
    /// Its first entity goes through [`spawn_bare`] with `reserved`.
    fn spawn_into(&self, world: &mut World, reserved: Option<Entity>) -> Result<Entity>;
}

/// Spawns an entity without components, under the handle that `id()` has promised if there is one.
pub fn spawn_bare(world: &mut World, reserved: Option<Entity>) -> Entity {
    world.spawn_bare(reserved)
}

impl World {
    /// Spawns a copy of a `Prefab`, and returns the entity that its file lists first. The commands of hooks run once all of
    /// the copy is there.
    ///
    /// # Errors
    ///
    /// If it cannot be built with this world's schemas and names. Nothing changes then.
    pub fn spawn_prefab(&mut self, prefab: &impl Template) -> Result<Entity> {
        prefab.spawn_into(self, None)
    }
}

impl<'a> Commands<'a> {
    /// Spawns a copy of a `Prefab`, as [`World::spawn_prefab`] does. If that fails, the tick ends with its error.
    pub fn spawn_prefab(&self, prefab: &impl Template) -> SpawnCommands<'a> {
        let prefab = prefab.clone();
        self.spawn_by(move |world, reserved| prefab.spawn_into(world, reserved).map(Some))
    }
}
