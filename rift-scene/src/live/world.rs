use rift_core::{Entity, World};

use super::filter::sealed::Sealed;
use super::{access, lifecycle, load, write_back};
use crate::query::FieldPath;
use crate::{Answer, Diagnostics, LoadOptions, Loaded, Result, Scene, SceneId, SceneQuery, Value, Written};

/// What scenes add to a [`World`]. It uses the [`Schemas`](crate::Schemas) that the world holds as a resource.
///
/// A component's name means the `serializable` Rust component that is saved under it, and else a run-time component.
/// Whatever takes a name fails if two Rust components share it.
///
/// ```
/// use rift::prelude::*;
/// use rift::scene::{Scene, SceneWorld};
///
/// let mut world = World::new();
/// world.load_scene(&Scene::parse("keep.scene.toml", r#"
///     scene.name = "Keep"
///     entities = { hall = {}, gate.door.locked = true, hatch.door.locked = false }
/// "#)?)?;
/// let gate = world.by_name("gate").unwrap();
/// assert_eq!(world.component_names(gate), ["door"]);
/// assert_eq!(world.field(gate, "door.locked")?, Some(true.into()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait SceneWorld: Sealed {
    /// Loads a scene in place of those that are loaded. The commands of hooks run once all of it is there.
    ///
    /// # Errors
    ///
    /// With all of the scene's problems, if one of them keeps it from being built. Nothing changes then.
    fn load_scene(&mut self, scene: &Scene) -> Result<Loaded>;

    /// Loads a scene additively, or under a prefix.
    ///
    /// # Errors
    ///
    /// As for [`load_scene`](Self::load_scene).
    fn load_scene_with(&mut self, scene: &Scene, options: LoadOptions) -> Result<Loaded>;

    /// Makes a loaded scene the active one.
    ///
    /// # Errors
    ///
    /// If it is not loaded.
    fn activate_scene(&mut self, scene: SceneId) -> Result<()>;

    /// Despawns a scene's entities, but for the [`Persistent`](crate::Persistent) ones. It costs what the scene holds.
    ///
    /// # Errors
    ///
    /// If it is not loaded.
    fn unload_scene(&mut self, scene: SceneId) -> Result<()>;

    /// Parses and runs a query. A [`SceneQuery`] can be parsed once and run often.
    ///
    /// # Errors
    ///
    /// If the text is no query, or as for [`SceneQuery::run`].
    fn select(&self, query: &str) -> Result<Answer>;

    /// The sorted names of an entity's run-time and `serializable` components. It costs a look at every pool.
    fn component_names(&self, entity: Entity) -> Vec<&str>;

    /// A component, as `door`, or a part of one, as `door.locked` or `transform.position.x`. `None` if it is absent.
    ///
    /// # Errors
    ///
    /// If the path is malformed, or a Rust component fails to serialize.
    fn field(&self, entity: Entity, path: &str) -> Result<Option<Value>>;

    /// Sets a field, which must suit its schema and its Rust type. An entity may be given by handle or by name.
    ///
    /// A Rust component is replaced, as by `add`, with one that has been through serde.
    ///
    /// # Errors
    ///
    /// If the entity lacks the component, or the field is not declared or does not take the value.
    fn set_field(&mut self, entity: Entity, path: &str, value: impl Into<Value>) -> Result<()>;

    /// Adds or replaces a component. Its schema's defaults fill in the fields that `value` lacks.
    ///
    /// # Errors
    ///
    /// If the entity is dead, no such component is defined, or the value has any problem.
    fn set_component(&mut self, entity: Entity, name: &str, value: impl Into<Value>) -> Result<()>;

    /// Takes a component off an entity, and says whether it was there.
    ///
    /// # Errors
    ///
    /// If two Rust components are saved under the name.
    fn remove_component(&mut self, entity: Entity, name: &str) -> Result<bool>;

    /// The violations of the schemas' constraints in the world as it is now.
    ///
    /// # Errors
    ///
    /// As for [`SceneQuery::run`].
    fn check_constraints(&self) -> Result<Diagnostics>;

    /// Writes every entity as a scene, with the settings of the active one. What is transient is left out.
    ///
    /// # Errors
    ///
    /// If a component or relation is neither `serializable` nor `transient`, or would not load as it is.
    fn write_scene(&self) -> Result<Written>;
}

impl SceneWorld for World {
    fn load_scene(&mut self, scene: &Scene) -> Result<Loaded> {
        load::load(self, scene, &LoadOptions::default())
    }

    fn load_scene_with(&mut self, scene: &Scene, options: LoadOptions) -> Result<Loaded> {
        load::load(self, scene, &options)
    }

    fn activate_scene(&mut self, scene: SceneId) -> Result<()> {
        lifecycle::activate(self, scene)
    }

    fn unload_scene(&mut self, scene: SceneId) -> Result<()> {
        lifecycle::unload(self, scene)
    }

    fn select(&self, query: &str) -> Result<Answer> {
        SceneQuery::parse(query)?.run(self)
    }

    fn component_names(&self, entity: Entity) -> Vec<&str> {
        access::component_names(self, entity)
    }

    fn field(&self, entity: Entity, path: &str) -> Result<Option<Value>> {
        FieldPath::parse(path)?.value_of(self, entity)
    }

    fn set_field(&mut self, entity: Entity, path: &str, value: impl Into<Value>) -> Result<()> {
        access::set_field(self, entity, &FieldPath::parse(path)?, value.into())
    }

    fn set_component(&mut self, entity: Entity, name: &str, value: impl Into<Value>) -> Result<()> {
        access::set_component(self, entity, name, value.into())
    }

    fn remove_component(&mut self, entity: Entity, name: &str) -> Result<bool> {
        access::remove_component(self, entity, name)
    }

    fn check_constraints(&self) -> Result<Diagnostics> {
        crate::schema::check_constraints(self, None)
    }

    fn write_scene(&self) -> Result<Written> {
        write_back::write_scene(self)
    }
}
