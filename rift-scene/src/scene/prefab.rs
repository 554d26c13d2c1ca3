//! Expanding templates into entities: those of `[prefabs.*]`, and one that stands alone.

use std::path::{Component, Path};
use std::sync::Arc;

use hashbrown::HashMap;

use super::Scene;
use crate::diagnostic::{Place, Source};
use crate::text::{Document, Section};
use crate::{Diagnostic, Diagnostics, Problem, Result, SceneError, Table, Value, limits};

const PLACEHOLDER: &str = "${PREFIX}";

/// Where an entity of a prefab comes from.
#[derive(Clone)]
pub struct Origin {
    /// The key under `prefabs`.
    pub instance: Arc<str>,
    /// The entity's name in the template.
    pub name: Arc<str>,
    template: Arc<Source>,
    overrides: Table,
}

impl Origin {
    /// Whether the overrides give the component or field that `keys` starts with.
    pub fn overrides<'k>(&self, mut keys: impl Iterator<Item = &'k str>) -> bool {
        let component = keys.next().and_then(|key| self.overrides.get(key));
        let gives = |component: &Value, field| component.as_array().is_some() || component.get(field).is_some();
        component.is_some_and(|component| keys.next().is_none_or(|field| gives(component, field)))
    }

    pub fn place_in_template(&self) -> Place {
        Place::root(&self.template).at("entities").at(&self.name)
    }
}

struct Template {
    source: Arc<Source>,
    entities: Table,
    /// How often an instance repeats its prefix, at most.
    prefix_uses: usize,
}

struct Instance<'a> {
    key: &'a Arc<str>,
    section: Section<'a>,
    template: Arc<Template>,
    prefix: Arc<str>,
}

impl Scene {
    pub(super) fn expand_prefabs(&mut self, root: &Section<'_>, path: &Path) -> Result<()> {
        let (mut templates, mut instances) = (HashMap::new(), Vec::new());
        let (mut entities, mut bytes) = (0, 0usize);
        for (key, section) in root.sections("prefabs", &mut self.faults) {
            section.warn_of_keys_but(&["template", "prefix", "overrides"], &mut self.remarks);
            let prefix = section.required_text("prefix", &mut self.faults);
            let Some(name) = section.required_text("template", &mut self.faults) else { continue };
            if !templates.contains_key(&name) {
                templates.insert(name.clone(), self.open_template(&name, section.place.at("template"), path)?);
            }
            let (Some(template), Some(prefix)) = (templates[&name].clone(), prefix.clone()) else {
                self.unexpanded.extend(prefix);
                continue;
            };
            entities += template.entities.len();
            bytes = bytes.saturating_add(template.expanded_len(&prefix));
            if entities > limits::PREFAB_ENTITIES || bytes > limits::PREFAB_BYTES {
                let (entities, mebibytes) = (limits::PREFAB_ENTITIES, limits::PREFAB_BYTES >> 20);
                let message = format!("the prefabs expand to more than {entities} entities or {mebibytes} MiB");
                let error = Diagnostic::new(Problem::TooLarge, message, section.place);
                return Err(error.with_help("split the scene, and load the parts additively".to_owned()).into());
            }
            instances.push(Instance { key, section, template, prefix });
        }
        instances.iter().for_each(|instance| self.expand(instance));
        Ok(())
    }

    /// A template as a scene of its own, whose entities answer to their names both with `prefix` and without. The one that the
    /// file lists first gets the lowest id.
    pub(crate) fn of_template(document: &Document, mut prefix: String) -> Result<Self> {
        let mut scene = Self::empty(document.source.clone(), Table::new());
        let template = Template::read(document, &mut scene.faults, &mut scene.remarks);
        let names = || template.entities.iter().map(|(name, _)| name);
        while names().any(|name| template.entities.get(&format!("{prefix}_{name}")).is_some()) {
            prefix.push('_');
        }
        let listed = document.root().place.at("entities");
        if template.expanded_len(&prefix) > limits::PREFAB_BYTES {
            let message = format!("the prefab expands to more than {} MiB", limits::PREFAB_BYTES >> 20);
            return Err(Diagnostic::new(Problem::TooLarge, message, listed).into());
        }
        let first = names().min_by_key(|name| listed.at(name).key().order());
        if first.is_none() {
            let fault = Diagnostic::new(Problem::Malformed, "the prefab has no entity", listed.clone());
            scene.faults.push(fault.with_help("add a table such as `[entities.goblin]`".to_owned()));
        }
        for (name, written) in template.entities.iter() {
            let mut body = with_prefix(written, &prefix);
            if let Value::Table(body) = &mut body {
                body.remove("id");
                first.filter(|&first| first == name).into_iter().for_each(|_| body.insert("id", 1));
            }
            scene.add_entity(name.clone(), &body, None);
        }
        scene.index_names();
        let prefixed =
            scene.entities.iter().enumerate().map(|(place, it)| (format!("{prefix}_{}", it.name).into(), place));
        scene.places_by_name.extend(prefixed);
        scene.link_parents();
        scene.number_entities();
        Ok(scene)
    }

    fn open_template(&mut self, name: &str, place: Place, scene: &Path) -> Result<Option<Arc<Template>>> {
        let file = format!("{name}.prefab.toml");
        if !Path::new(&file).components().all(|part| matches!(part, Component::Normal(_))) {
            let message = format!("the template {name:?} leads out of the `prefabs` folder");
            self.faults.push(Diagnostic::new(Problem::Malformed, message, place));
            return Ok(None);
        }
        let beside = scene.parent().unwrap_or(Path::new(""));
        let folders = [beside.join("prefabs"), beside.join("..").join("prefabs")];
        let Some(path) = folders.iter().map(|folder| folder.join(&file)).find(|path| path.is_file()) else {
            let files = folders.iter().filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
            let known =
                files.filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".prefab.toml")?.to_owned()));
            let help = self.faults.suggest(name, known);
            let message = format!("{file} is in neither {} nor {}", folders[0].display(), folders[1].display());
            self.faults.push(Diagnostic::new(Problem::MissingPrefab, message, place).with_help(help));
            return Ok(None);
        };
        match Document::open(&path) {
            Ok(document) => Ok(Some(Arc::new(Template::read(&document, &mut self.faults, &mut self.remarks)))),
            Err(SceneError::Invalid(errors)) => {
                self.faults.extend(errors);
                Ok(None)
            }
            Err(other) => Err(other),
        }
    }

    fn expand(&mut self, Instance { key, section, template, prefix }: &Instance<'_>) {
        let mut overrides = HashMap::new();
        for (name, own) in section.sections("overrides", &mut self.faults) {
            if template.entities.get(name).is_none() {
                let help = self.remarks.suggest(name, template.entities.iter().map(|(name, _)| name));
                let message = format!("the template has no entity called `{name}`");
                self.remarks.push(Diagnostic::new(Problem::UnknownEntity, message, own.place.key()).with_help(help));
            }
            overrides.insert(name, own.table);
        }
        for (name, written) in template.entities.iter() {
            let overrides = overrides.get(name).map(|&own| own.clone()).unwrap_or_default();
            let mut body = with_prefix(written, prefix);
            if let Value::Table(body) = &mut body {
                // One that holds the placeholder has the prefix by now.
                let parent = written.get("parent").and_then(Value::as_str);
                let parent = parent.filter(|parent| !parent.is_empty() && !parent.contains(PLACEHOLDER));
                parent.into_iter().for_each(|parent| body.insert("parent", format!("{prefix}_{parent}")));
                body.remove("id");
                let merged = overrides.iter().map(|(key, own)| (key.clone(), crate::live::layered(own, body.get(key))));
                *body = merged.collect::<Table>().over(body);
            }
            let origin =
                Origin { instance: Arc::clone(key), name: name.clone(), template: template.source.clone(), overrides };
            self.add_entity(format!("{prefix}_{name}").into(), &body, Some(Box::new(origin)));
        }
    }
}

fn with_prefix(written: &Value, prefix: &str) -> Value {
    written.map_leaves(&mut |leaf| match leaf {
        Value::String(text) if text.contains(PLACEHOLDER) => text.replace(PLACEHOLDER, prefix).into(),
        other => other.clone(),
    })
}

impl Template {
    fn expanded_len(&self, prefix: &str) -> usize {
        prefix.len().saturating_mul(self.prefix_uses).saturating_add(self.source.text.len())
    }

    fn read(document: &Document, faults: &mut Diagnostics, remarks: &mut Diagnostics) -> Self {
        let root = document.root();
        if root.table.get("prefabs").is_some() {
            let message = "a template cannot use other prefabs; list them in the scene";
            faults.push(Diagnostic::new(Problem::Malformed, message, root.place.at("prefabs").key()));
        } else {
            root.warn_of_keys_but(&["prefab", "entities"], remarks);
            super::slips::warn_of_nested_lists(&root, remarks);
        }
        let entities = root.section("entities", faults).map(|section| section.table.clone()).unwrap_or_default();
        let mut prefix_uses = 2 * entities.len();
        for (name, body) in entities.iter() {
            body.map_leaves(&mut |leaf| {
                prefix_uses += leaf.as_str().map_or(0, |text| text.matches(PLACEHOLDER).count());
                Value::None
            });
            if body.get("id").is_some() {
                let message = "an `id` in a template is ignored, as every instance would repeat it";
                remarks.push(Diagnostic::new(
                    Problem::UnknownKey,
                    message,
                    root.place.at("entities").at(name).at("id"),
                ));
            }
        }
        Self { source: document.source.clone(), entities, prefix_uses }
    }
}
