//! A scene as its file gives it, before any schema or world.

mod entity;
mod prefab;
mod slips;
mod structure;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

pub use entity::{HOOKS, ORDER, RESERVED_KEYS, SceneEntity, TIMERS};
use hashbrown::{HashMap, HashSet};

use crate::diagnostic::{Place, Source};
use crate::text::{Document, Section};
use crate::{Diagnostic, Diagnostics, Problem, Result, Table, Value, limits};

/// The key of `[scene]` that keeps the ids of deleted entities from being used again.
pub const LAST_ID: &str = "last_id";

/// A scene file, parsed and with its prefabs expanded. It can be loaded any number of times.
///
/// Only text that is not TOML fails here. Any other problem is reported when the scene is loaded or validated, so that
/// all of them show at once.
///
/// ```
/// use rift::prelude::*;
/// use rift::scene::{Scene, SceneWorld};
///
/// let scene = Scene::parse("keep.scene.toml", "scene.name = 'Keep'\n[entities.gate]")?;
/// let mut world = World::new();
/// world.load_scene(&scene)?;
/// assert_eq!((scene.name(), world.len()), ("Keep", 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Scene {
    source: Arc<Source>,
    /// The top-level tables but `entities` and `prefabs`.
    settings: Table,
    /// In name order.
    pub(crate) entities: Vec<SceneEntity>,
    places_by_name: HashMap<Arc<str>, usize>,
    /// The prefixes of the prefabs whose template could not be read.
    unexpanded: HashSet<Arc<str>>,
    pub(crate) last_id: u64,
    /// What keeps it from being built, and what is merely wrong.
    pub(crate) faults: Diagnostics,
    pub(crate) remarks: Diagnostics,
}

impl Scene {
    /// Reads a scene file, and the prefabs that it uses.
    ///
    /// # Errors
    ///
    /// If one of those files cannot be read, or the scene is not TOML or is past a limit.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(Document::open(path.as_ref())?, path.as_ref())
    }

    /// Reads a scene from text. Diagnostics name `path`, and prefabs are looked for beside it.
    ///
    /// # Errors
    ///
    /// As for [`open`](Self::open).
    pub fn parse(path: impl AsRef<Path>, text: &str) -> Result<Self> {
        Self::read(Document::parse(&path.as_ref().display().to_string(), text.to_owned())?, path.as_ref())
    }

    fn empty(source: Arc<Source>, settings: Table) -> Self {
        Self {
            source,
            settings,
            entities: Vec::new(),
            places_by_name: HashMap::new(),
            unexpanded: HashSet::new(),
            last_id: 0,
            faults: Diagnostics::default(),
            remarks: Diagnostics::default(),
        }
    }

    fn read(document: Document, path: &Path) -> Result<Self> {
        let root = document.root();
        let settings = root.table.iter().filter(|(key, _)| !matches!(&***key, "entities" | "prefabs"));
        let settings = settings.map(|(key, value)| (key.clone(), value.clone())).collect();
        let mut scene = Self::empty(document.source.clone(), settings);
        scene.read_header(&root);
        let own = root.section("entities", &mut scene.faults).map(|section| section.table.clone());
        for (name, body) in own.unwrap_or_default().iter() {
            scene.add_entity(name.clone(), body, None);
        }
        scene.expand_prefabs(&root, path)?;
        scene.index_names();
        scene.link_parents();
        scene.number_entities();
        Ok(scene)
    }

    fn read_header(&mut self, root: &Section<'_>) {
        root.require("scene", &mut self.remarks);
        if let Some(header) = root.section("scene", &mut self.remarks) {
            header.required_text("name", &mut self.remarks);
            let last_id = header.table.get(LAST_ID).filter(|id| **id != Value::Integer(0)).map(entity::read_id);
            match last_id.transpose() {
                Ok(id) => self.last_id = id.unwrap_or(0),
                Err(message) => {
                    self.faults.push(Diagnostic::new(Problem::Malformed, message, header.place.at(LAST_ID)))
                }
            }
        }
        slips::warn_of_misspelt_lists(root, &mut self.remarks);
        slips::warn_of_nested_lists(root, &mut self.remarks);
    }

    /// The `name` of its `[scene]`, which may be empty.
    pub fn name(&self) -> &str {
        name_in(&self.settings)
    }

    /// Everything but its entities and prefabs: `scene`, and the host's own tables, such as `environment`.
    pub fn settings(&self) -> &Table {
        &self.settings
    }

    pub(crate) fn place_of(&self, name: &str) -> Option<usize> {
        self.places_by_name.get(name).copied()
    }

    /// Whether a prefab that failed might have had this entity. Its failure is then the only thing to report.
    pub(crate) fn may_be_unexpanded(&self, name: &str) -> bool {
        let mut ends = name.match_indices('_').map(|(end, _)| end).take_while(|&end| end <= limits::PREFIX_BYTES);
        ends.any(|end| self.unexpanded.contains(&name[..end]))
    }

    pub(crate) fn entity(&self, name: &str) -> Option<&SceneEntity> {
        self.place_of(name).map(|place| &self.entities[place])
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &Arc<str>> {
        self.entities.iter().map(|entity| &entity.name)
    }

    /// Where the value under `keys` of an entity is written: in the scene, in an override or in a template.
    pub(crate) fn place(&self, entity: &SceneEntity, keys: &[impl AsRef<str>]) -> Place {
        let keys = keys.iter().map(AsRef::as_ref);
        match &entity.origin {
            Some(origin) if !origin.overrides(keys.clone()) => origin.place_in_template().below(keys),
            _ => Place::root(&self.source).below(entity.keys_in_scene()).below(keys),
        }
    }
}

pub fn name_in(settings: &Table) -> &str {
    settings.get("scene").and_then(|header| header.get("name")?.as_str()).unwrap_or_default()
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scene")
            .field("name", &self.name())
            .field("entities", &self.entities.len())
            .finish_non_exhaustive()
    }
}
