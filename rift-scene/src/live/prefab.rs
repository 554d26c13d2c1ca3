//! A template that is read once and spawned often.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use rift_core::__private::{Template, as_one_operation, spawn_bare};
use rift_core::{Entity, World};

use super::load::{attach, attach_children};
use super::plan::{Plan, Purpose};
use crate::text::Document;
use crate::{Archetype, Diagnostic, Diagnostics, Problem, Result, Scene, SceneError, Schemas, Severity};

/// The entities of a `.prefab.toml` file, for `world.spawn_prefab` and `commands.spawn_prefab`. It is cheap to clone.
///
/// ```
/// # use rift::prelude::*;
/// # use rift::scene::Prefab;
/// let goblin = Prefab::parse("goblin.prefab.toml", "[entities.body]\n[entities.club]\nparent = 'body'")?;
/// let mut world = World::new();
/// let body = world.spawn_prefab(&goblin)?;
/// assert_eq!(world.children(body).len(), 1);
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Clone)]
pub struct Prefab {
    name: Arc<str>,
    template: Arc<Scene>,
}

impl Prefab {
    /// Reads a template.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or has a problem that would keep every world from building it.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(&Document::open(path.as_ref())?, path.as_ref())
    }

    /// Reads a template from text. Diagnostics name `path`.
    ///
    /// # Errors
    ///
    /// As for [`load`](Self::load).
    pub fn parse(path: impl AsRef<Path>, text: &str) -> Result<Self> {
        Self::read(&Document::parse(&path.as_ref().display().to_string(), text.to_owned())?, path.as_ref())
    }

    fn read(document: &Document, path: &Path) -> Result<Self> {
        let name = path.file_prefix().unwrap_or_default().to_string_lossy();
        let template = Arc::new(Scene::of_template(document, name.to_string())?);
        let prefab = Self { name: name.into(), template };
        // A world may bring the defaults, the schemas, the generic types and the named entities that an empty one lacks.
        let may_be_mended = |found: &&Diagnostic| {
            use Problem::{MissingField, UnknownArchetype, UnknownComponent, UnknownEntity};
            matches!(found.problem(), MissingField | UnknownArchetype | UnknownComponent | UnknownEntity)
        };
        match prefab.check(&World::new()) {
            Err(SceneError::Invalid(all)) => {
                let errors = all.iter().filter(|found| found.severity() == Severity::Error && !may_be_mended(found));
                let errors: Diagnostics = errors.cloned().collect();
                if errors.is_empty() { Ok(prefab) } else { Err(errors.into()) }
            }
            other => other.map(|_| prefab),
        }
    }

    /// What is wrong with the prefab in this world, though it can be spawned there: components without a schema, undeclared
    /// fields and so on. Spawning reports none of these.
    ///
    /// # Errors
    ///
    /// If spawning it would fail.
    pub fn check(&self, world: &World) -> Result<Diagnostics> {
        let schemas = world.resource::<Schemas>().cloned().unwrap_or_default();
        Plan::new(world, &self.template, &schemas, Purpose::Prefab).map(|plan| plan.report.sorted())
    }
}

impl Template for Prefab {
    fn spawn_into(&self, world: &mut World, mut reserved: Option<Entity>) -> rift_core::Result<Entity> {
        let (scene, schemas) = (&*self.template, world.resource::<Schemas>().cloned().unwrap_or_default());
        let plan = Plan::new(world, scene, &schemas, Purpose::Prefab)?;
        as_one_operation(world, |world| {
            let mut spawned: Vec<_> =
                plan.order.iter().map(|&place| (place, spawn_bare(world, reserved.take()))).collect();
            let first = spawned[0].1;
            for &(place, handle) in &spawned {
                scene.entities[place]
                    .text("archetype")
                    .map(|it| world.add(handle, Archetype(it.clone())))
                    .transpose()?;
            }
            spawned.sort_unstable();
            let handles: Vec<Entity> = spawned.into_iter().map(|(_, handle)| handle).collect();
            attach_children(world, scene, plan.order.iter().copied(), &handles)?;
            attach(world, scene, plan, &handles)?;
            Ok(first)
        })
    }
}

impl fmt::Debug for Prefab {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entities = self.template.entities.len();
        f.debug_struct("Prefab").field("name", &self.name).field("entities", &entities).finish_non_exhaustive()
    }
}
