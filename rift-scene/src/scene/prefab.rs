//! Expanding `[prefabs.*]` into entities.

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
            bytes =
                bytes.saturating_add(prefix.len().saturating_mul(template.prefix_uses) + template.source.text.len());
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
        let mut substitute = |leaf: &Value| match leaf {
            Value::String(text) if text.contains(PLACEHOLDER) => text.replace(PLACEHOLDER, prefix).into(),
            other => other.clone(),
        };
        for (name, written) in template.entities.iter() {
            let overrides = overrides.get(name).map(|&own| own.clone()).unwrap_or_default();
            let mut body = written.map_leaves(&mut substitute);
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

impl Template {
    fn read(document: &Document, faults: &mut Diagnostics, remarks: &mut Diagnostics) -> Self {
        let root = document.root();
        if root.table.get("prefabs").is_some() {
            let message = "a template cannot use other prefabs; list them in the scene";
            faults.push(Diagnostic::new(Problem::Malformed, message, root.place.at("prefabs").key()));
        } else {
            root.warn_of_keys_but(&["prefab", "entities"], remarks);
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
