//! Changing a scene file in place.

mod inline;
mod layout;
mod locked;
mod removal;
mod replace;
mod splice;

use std::path::{Path, PathBuf};

use hashbrown::HashSet;
use layout::Layout;
use locked::LockedFile;
pub use replace::Replacement;
use rift_core::{EntityId, World};

use crate::diagnostic::Place;
use crate::scene::{LAST_ID, RESERVED_KEYS, SceneEntity};
use crate::text::{check_writable, write_table};
use crate::{Diagnostic, Diagnostics, Problem, Result, Scene, SceneError, SceneWorld, Schemas, Severity, Table, Value};

/// An entity to add to a scene file.
///
/// ```
/// use rift::scene::{NewEntity, SceneFile, Schemas, Table};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("keep.scene.toml");
/// let file = SceneFile::at(&path);
/// file.create("Keep")?;
/// let mut gate = NewEntity::named("gate");
/// gate.components.insert("door", Table::from_iter([("locked", true)]));
/// file.add_entity(&gate, &Schemas::new())?;
/// assert!(std::fs::read_to_string(&path)?.contains("[entities.gate.door]\nlocked = true"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct NewEntity {
    /// Its name, which no other entity of the scene may have.
    pub name: String,
    /// Its archetype.
    pub archetype: Option<String>,
    /// The name of its parent.
    pub parent: Option<String>,
    /// Its own components, by name. Entity fields hold names.
    pub components: Table,
}

impl NewEntity {
    /// One with nothing but a name.
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

/// A scene file, to be edited. Each edit keeps every byte that it does not concern.
///
/// An edit locks the file, so that edits from several processes all take effect, and keeps its owner. The first
/// one writes each entity's `id` into the file, because an id that follows from name order would shift.
///
/// ```
/// use rift::scene::{NewEntity, SceneFile, Schemas};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("keep.scene.toml");
/// let file = SceneFile::at(&path);
/// file.create("Keep")?;
/// let (id, _warnings) = file.add_entity(&NewEntity::named("gate"), &Schemas::new())?;
/// assert_eq!(id.get(), 1);
/// assert_eq!(file.remove_entity("gate")?, ["gate"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct SceneFile {
    path: PathBuf,
}

impl SceneFile {
    /// The scene at `path`. Nothing is read yet.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into() }
    }

    /// Writes a scene without entities, and any folder that its path lacks.
    ///
    /// # Errors
    ///
    /// If the file exists, or cannot be written.
    pub fn create(&self, name: &str) -> Result<()> {
        let mut text = String::new();
        write_table(&mut text, &["scene"], &Table::from_iter([("name", name), ("version", "1.0")]), 0);
        locked::create(&self.path, &text)
    }

    /// Adds an entity at the end, and returns its id and its warnings. A component without a schema is a warning here.
    ///
    /// # Errors
    ///
    /// If the scene cannot be built, the name is taken, the parent or archetype is unknown, or a value is bad.
    pub fn add_entity(&self, entity: &NewEntity, schemas: &Schemas) -> Result<(EntityId, Diagnostics)> {
        let (file, text) = LockedFile::open(&self.path)?;
        let scene = buildable(&self.path, &text)?;
        if let Some(namesake) = scene.entity(&entity.name) {
            let message = format!("the scene already has an entity called `{}`", entity.name);
            let error = scene.diagnostic(namesake, Problem::DuplicateName, &[], message);
            return Err(error.with_help("choose another name".to_owned()).into());
        }
        let id = scene.last_id + 1;
        let mut layout = Layout::of(&text)?;
        pin_ids(&mut layout, scene.entities.iter());
        layout.add_table(&["entities", &entity.name], &body_of(entity, id)?);
        let text = layout.finish();

        let mut world = World::new();
        world.insert_resource(schemas.clone());
        let loaded = world.load_scene(&Scene::parse(&self.path, &text)?);
        let all = loaded.as_ref().map_or_else(SceneError::diagnostics, |loaded| &loaded.diagnostics);
        let own = all.iter().filter(|diagnostic| diagnostic.entity() == Some(&entity.name)).cloned();
        let lenient = |diagnostic: Diagnostic| match diagnostic.problem() {
            Problem::UnknownComponent => diagnostic.with_severity(Severity::Warning),
            _ => diagnostic,
        };
        let report: Diagnostics = own.map(lenient).collect();
        if report.has_errors() {
            return Err(report.into());
        }
        loaded.and_then(|_| file.replace(&text)).map(|()| (id.into(), report))
    }

    /// Removes an entity and its descendants, and returns their names, that of the entity first.
    ///
    /// # Errors
    ///
    /// If the scene cannot be built, has no such entity, or one of those entities comes from a prefab.
    pub fn remove_entity(&self, name: &str) -> Result<Vec<String>> {
        let (file, text) = LockedFile::open(&self.path)?;
        let scene = buildable(&self.path, &text)?;
        let doomed = with_descendants(&scene, name)?;
        let names: HashSet<&str> = doomed.iter().map(|entity| &*entity.name).collect();
        let kept = scene.entities.iter().filter(|entity| !names.contains(&*entity.name));

        let mut layout = Layout::of(&text)?;
        pin_ids(&mut layout, kept.clone());
        if kept.clone().all(|entity| entity.id < scene.last_id) {
            layout.set(&["scene"], LAST_ID, &Value::Integer(scene.last_id as i64));
        }
        let text = Layout::of(&layout.finish())?.without_entities(&names);

        let edited = buildable(&self.path, &text)?;
        if !edited.entities.iter().map(|it| (&it.name, it.id)).eq(kept.map(|it| (&it.name, it.id))) {
            let message = format!("`{name}` is written in a way that cannot be edited safely; remove it by hand");
            return Err(Diagnostic::new(Problem::Uneditable, message, Place::default()).into());
        }
        file.replace(&text)?;
        Ok(doomed.iter().map(|entity| entity.name.to_string()).collect())
    }
}

fn buildable(path: &Path, text: &str) -> Result<Scene> {
    let scene = Scene::parse(path, text)?;
    if scene.faults.is_empty() { Ok(scene) } else { Err(scene.faults.into()) }
}

fn pin_ids<'a>(layout: &mut Layout<'_>, entities: impl Iterator<Item = &'a SceneEntity>) {
    for entity in entities.filter(|entity| entity.body.get("id").is_none()) {
        layout.set(&entity.keys_in_scene(), "id", &Value::Integer(entity.id as i64));
    }
}

fn body_of(entity: &NewEntity, id: u64) -> Result<Table> {
    let refusals = entity.components.iter().filter_map(|(name, value)| {
        let reserved = RESERVED_KEYS.contains(&&**name).then_some("a reserved key as its name");
        let message = format!("the component `{name}` has {}", reserved.or(check_writable(value).err())?);
        Some(Diagnostic::new(Problem::Malformed, message, Place::default()))
    });
    let refusals: Diagnostics = refusals.collect();
    if !refusals.is_empty() {
        return Err(refusals.into());
    }
    let mut body = entity.components.clone();
    body.insert("id", id as i64);
    for (key, text) in [("archetype", &entity.archetype), ("parent", &entity.parent)] {
        text.iter().for_each(|text| body.insert(key, text.as_str()));
    }
    Ok(body)
}

fn with_descendants<'a>(scene: &'a Scene, name: &str) -> Result<Vec<&'a SceneEntity>> {
    let root = scene.place_of(name).ok_or_else(|| {
        let help = Diagnostics::default().suggest(name, scene.names());
        Diagnostic::new(Problem::UnknownEntity, format!("no entity is called `{name}`"), Place::default())
            .with_help(help)
    })?;
    let mut children = vec![Vec::new(); scene.entities.len()];
    for (place, entity) in scene.entities.iter().enumerate() {
        entity.parent.into_iter().for_each(|parent| children[parent].push(place));
    }
    let (mut found, mut waiting) = (Vec::new(), vec![root]);
    while let Some(place) = waiting.pop() {
        let entity = &scene.entities[place];
        if let Some(origin) = &entity.origin {
            let message = format!("`{}` comes from a prefab, and cannot be removed by itself", entity.name);
            let help = format!("remove `prefabs.{}` from the scene, or change its template", origin.instance);
            return Err(scene.diagnostic(entity, Problem::Uneditable, &[], message).with_help(help).into());
        }
        found.push(entity);
        waiting.extend(children[place].iter().rev());
    }
    Ok(found)
}
