//! What components and archetypes there are, and the rules for a scene.

mod archetype;
mod check;
mod component;
mod constraint;
mod export;
mod field;
mod files;
mod flaw;
mod relation;

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

pub use archetype::ArchetypeSchema;
pub use component::{ComponentSchema, QUATERNION, TRANSFORM};
use constraint::Constraint;
pub use constraint::check_constraints;
pub use flaw::Flaw;
pub use relation::RelationSchema;
use rift_core::World;
use rift_macros::Resource;

use crate::text::Document;
use crate::{Diagnostics, Result, Scene, SceneError, SceneWorld};

/// Component schemas, archetypes and constraints. A world uses those that it holds as a resource.
///
/// Like code, they are in no snapshot or save, and a world keeps them through `restore` and `load`. A clone is cheap.
///
/// ```
/// use rift::prelude::*;
/// use rift::scene::{Scene, SceneWorld, Schemas};
///
/// let mut world = World::new();
/// world.insert_resource(Schemas::parse("door.toml", "[component.door]\nlocked = { type = 'bool', default = true }")?);
/// world.load_scene(&Scene::parse("keep.scene.toml", "scene.name = 'Keep'\n[entities.gate.door]")?)?;
/// assert_eq!(world.field(world.by_name("gate").unwrap(), "door.locked")?, Some(true.into()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default, Resource)]
#[resource(transient)]
pub struct Schemas(Arc<Definitions>);

#[derive(Default)]
struct Definitions {
    components: BTreeMap<Arc<str>, ComponentSchema>,
    relations: BTreeMap<Arc<str>, RelationSchema>,
    archetypes: BTreeMap<Arc<str>, ArchetypeSchema>,
    constraints: BTreeMap<Arc<str>, Constraint>,
    warnings: Diagnostics,
}

impl Schemas {
    /// No definitions.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads the `.toml` files in a folder's `components`, `archetypes` and `constraints`. Definitions anywhere else in the
    /// folder are not read, and are among the [`warnings`](Self::warnings).
    ///
    /// # Errors
    ///
    /// If the folder cannot be read, or with every error of every file.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        Self::open_all([folder])
    }

    /// Reads several folders. A later definition replaces an earlier one of the same name, whole.
    ///
    /// # Errors
    ///
    /// As for [`open`](Self::open).
    pub fn open_all(folders: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self> {
        let mut definitions = Definitions::default();
        let folders: Vec<_> = folders.into_iter().map(|folder| folder.as_ref().to_owned()).collect();
        let paths = folders.iter().map(|folder| files::files_in(folder)).collect::<Result<Vec<_>>>()?.concat();
        for path in &paths {
            match Document::open(path) {
                Ok(document) => definitions.read(&document),
                Err(SceneError::Invalid(errors)) => definitions.warnings.extend(errors),
                Err(other) => return Err(other),
            }
        }
        definitions.warnings.extend(files::stray_files(&folders, &paths));
        definitions.finish()
    }

    /// Reads definitions of every kind from one text. Diagnostics call it `file`.
    ///
    /// # Errors
    ///
    /// With every error in the text.
    pub fn parse(file: &str, text: &str) -> Result<Self> {
        let mut definitions = Definitions::default();
        definitions.read(&Document::parse(file, text.to_owned())?);
        definitions.finish()
    }

    /// The keys and the files that are ignored.
    pub fn warnings(&self) -> &Diagnostics {
        &self.0.warnings
    }

    /// The schema of a component. One for `transform` is built in, and used unless a file defines another.
    pub fn component(&self, name: &str) -> Option<&ComponentSchema> {
        self.0.components.get(name).or_else(|| Some(ComponentSchema::transform()).filter(|it| it.name() == name))
    }

    /// The component schemas that the files define, in name order.
    pub fn components(&self) -> impl Iterator<Item = &ComponentSchema> {
        self.0.components.values()
    }

    pub(crate) fn relation(&self, name: &str) -> Option<&RelationSchema> {
        self.0.relations.get(name)
    }

    pub(crate) fn relation_names(&self) -> impl Iterator<Item = &str> {
        self.0.relations.keys().map(|name| &**name)
    }

    /// The archetype with this name.
    pub fn archetype(&self, name: &str) -> Option<&ArchetypeSchema> {
        self.0.archetypes.get(name)
    }

    /// The archetypes, in name order.
    pub fn archetypes(&self) -> impl Iterator<Item = &ArchetypeSchema> {
        self.0.archetypes.values()
    }

    /// Loads a scene into a new world, and returns all its problems in the order of their lines.
    ///
    /// Constraints are checked if the scene can be built.
    ///
    /// # Errors
    ///
    /// If a Rust component that the scene uses shares its saved name with another, or fails to serialize.
    pub fn validate(&self, scene: &Scene) -> Result<Diagnostics> {
        let mut world = World::new();
        world.insert_resource(self.clone());
        let mut report = match world.load_scene(scene) {
            Ok(loaded) => loaded.diagnostics,
            Err(SceneError::Invalid(report)) => return Ok(report),
            Err(other) => return Err(other),
        };
        report.extend(check_constraints(&world, Some(scene))?);
        Ok(report.sorted())
    }
}

impl fmt::Debug for Schemas {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Schemas")
            .field("components", &self.0.components.keys())
            .field("relations", &self.0.relations.keys())
            .field("archetypes", &self.0.archetypes.keys())
            .field("constraints", &self.0.constraints.keys())
            .finish()
    }
}

impl Definitions {
    fn read(&mut self, document: &Document) {
        let (root, report) = (document.root(), &mut self.warnings);
        root.warn_of_keys_but(&files::KINDS, report);
        for (name, section) in root.sections("component", report) {
            self.components.insert(name.clone(), ComponentSchema::read(name, &section, report));
        }
        for (name, section) in root.sections("relation", report) {
            self.relations.insert(name.clone(), RelationSchema::read(&section, report));
        }
        for (name, section) in root.sections("archetype", report) {
            self.archetypes.insert(name.clone(), ArchetypeSchema::read(name, &section, report));
        }
        for section in root.listed_sections("constraint", report) {
            self.constraints.extend(Constraint::read(&section, report).map(|rule| (rule.name.clone(), rule)));
        }
    }

    fn finish(self) -> Result<Schemas> {
        if self.warnings.has_errors() { Err(self.warnings.into()) } else { Ok(Schemas(Arc::new(self))) }
    }
}
