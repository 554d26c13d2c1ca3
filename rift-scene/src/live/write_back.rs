//! From a world to the text of a scene.

use std::sync::Arc;

use rift_core::__private::{Reflected, ReflectedRelation, all_entities, last_id};
use rift_core::{Entity, EntityId, Name, World};

use super::components::is_nameable;
use super::relation::{DATA, TARGET};
use super::{RelationKind, layered, read_component};
use crate::diagnostic::Place;
use crate::scene::{LAST_ID, RESERVED_KEYS};
use crate::text::{check_writable, write_table};
use crate::{Archetype, Diagnostic, Diagnostics, Problem, Result, Scenes, Schemas, Severity, Table, Value};

/// A world, written as a scene.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Written {
    /// The text of the scene file.
    pub text: String,
    /// Where loading that text will not give quite what the world holds.
    pub warnings: Diagnostics,
}

pub fn write_scene(world: &World) -> Result<Written> {
    let active = world.resource::<Scenes>().and_then(Scenes::active);
    let mut entities: Vec<(EntityId, Entity)> =
        all_entities(world).filter_map(|it| Some((world.id_of(it)?, it))).collect();
    entities.sort_unstable();
    // The file's own ids come back, unless some entity is older than the scene.
    let shift =
        active.map(|scene| scene.id_shift).filter(|&shift| entities.first().is_none_or(|(id, _)| id.get() > shift));
    let in_file = |id: u64| Value::Integer((id - shift.unwrap_or(0)) as i64);

    let mut settings = active.map(|scene| scene.settings().clone()).unwrap_or_default();
    let header = settings.remove("scene").and_then(|header| header.as_table().cloned()).unwrap_or_default();
    let mut header = header.over(&Table::from_iter([("name", "")]));
    header.insert(LAST_ID, in_file(last_id(world)));
    settings.insert("scene", header);
    let mut text = String::new();
    write_table(&mut text, &[], &settings, 1);

    let schemas = world.resource::<Schemas>().cloned().unwrap_or_default();
    let relations = ReflectedRelation::all_in(world).into_iter().filter(|it| !it.data().is_transient()).collect();
    let mut writer = Writer { world, schemas: &schemas, relations, report: Diagnostics::default() };
    for (id, entity) in entities {
        let name = name_of(world, entity);
        let mut body = writer.body(entity, &name)?;
        body.insert("id", in_file(id.get()));
        write_table(&mut text, &["entities", &name], &body, 1);
    }
    if writer.report.has_errors() { Err(writer.report.into()) } else { Ok(Written { text, warnings: writer.report }) }
}

fn name_of(world: &World, entity: Entity) -> String {
    if let Some(name) = world.get::<Name>(entity).filter(|name| !name.is_empty()) {
        return name.to_string();
    }
    let mut name = format!("entity_{}", world.id_of(entity).map_or(0, EntityId::get));
    while world.by_name(&name).is_some() {
        name.push('_');
    }
    name
}

struct Writer<'a> {
    world: &'a World,
    schemas: &'a Schemas,
    relations: Vec<ReflectedRelation>,
    report: Diagnostics,
}

impl<'a> Writer<'a> {
    fn note(&mut self, severity: Severity, entity: &str, predicate: String) {
        let diagnostic = Diagnostic::new(Problem::Unwritable, format!("`{entity}` {predicate}"), Place::default());
        self.report.push(diagnostic.with_severity(severity).about(Some(entity.into()), None));
    }

    fn body(&mut self, entity: Entity, name: &str) -> Result<Table> {
        let (components, schemas) = (self.components(entity, name)?, self.schemas);
        let mut archetype = self.world.get::<Archetype>(entity).map(Archetype::as_str);
        let mut given = archetype.and_then(|name| schemas.archetype(name)).map(|archetype| &archetype.components);
        if let Some((lost, _)) = given.and_then(|given| given.iter().find(|(key, _)| components.get(key).is_none())) {
            self.note(Severity::Warning, name, format!("is written without its archetype, which would add `{lost}`"));
            (archetype, given) = (None, None);
        }
        let mut body: Vec<(Arc<str>, Value)> = Vec::new();
        for (key, value) in components.iter() {
            let by_schema =
                Value::from(schemas.component(key).map(|schema| schema.defaults.clone()).unwrap_or_default());
            let by_archetype = given.and_then(|given| given.get(key));
            let defaults = by_archetype.map_or_else(|| by_schema.clone(), |given| layered(given, Some(&by_schema)));
            let own = self.own_fields(value, &defaults, name, key);
            if by_archetype.is_none() || own.as_table().is_none_or(|own| !own.is_empty()) {
                body.push((key.clone(), own));
            }
        }
        body.extend(archetype.map(|archetype| ("archetype".into(), archetype.into())));
        body.extend(self.world.parent(entity).map(|parent| ("parent".into(), name_of(self.world, parent).into())));
        Ok(body.into_iter().collect())
    }

    /// Leaves out what the defaults say, so that a later change to them still reaches the entity.
    fn own_fields(&mut self, value: &Value, defaults: &Value, entity: &str, component: &str) -> Value {
        let Value::Table(fields) = value else { return value.clone() };
        let as_float = |value: &Value| {
            let exact = |leaf: &Value| leaf.as_f64().filter(|number| number.abs() < crate::limits::ID as f64);
            value.map_leaves(&mut |leaf| exact(leaf).map_or_else(|| leaf.clone(), Value::Float))
        };
        let mut own = Vec::new();
        for (key, value) in fields.iter() {
            match (value, defaults.get(key)) {
                (Value::None, Some(_)) => {
                    self.note(
                        Severity::Warning,
                        entity,
                        format!("has no `{component}.{key}`, and will get its default"),
                    );
                }
                (Value::None, None) => {}
                (_, Some(default)) if as_float(default) == as_float(value) => {}
                _ => own.push((key.clone(), value.clone())),
            }
        }
        Value::Table(own.into_iter().collect())
    }

    /// Each relation in which the entity has a target, with its pairs as a file states them.
    fn relations(&mut self, entity: Entity, name: &str) -> Result<Vec<(&'a str, Value)>> {
        let (world, mut stated) = (self.world, Vec::new());
        for relation in self.relations.clone().into_iter().filter(|it| it.has_targets(world, entity)) {
            let (key, mut pairs) = (relation.data().saved_name().unwrap_or_default(), Vec::new());
            for (target, data) in relation.pairs(world, entity) {
                pairs.push(match data? {
                    Value::Table(fields) if fields.is_empty() => target.into(),
                    // Left out, it would be read as an empty table. As it is, the check for nulls reports it.
                    Value::None => Value::None,
                    data => Table::from_iter([(TARGET, target.into()), (DATA, data)]).into(),
                });
            }
            if RelationKind::of(key, Some(self.schemas))?.is_none_or(|kind| kind.rust.is_none()) {
                let reason = "is generic or has the name of a component";
                self.note(Severity::Error, name, format!("cannot be written, as its relation `{key}` {reason}"));
            }
            let is_bare = relation.rules().is_one && pairs[0].as_table().is_none();
            stated.push((key, if is_bare { pairs.remove(0) } else { Value::Array(pairs.into()) }));
        }
        Ok(stated)
    }

    /// With its relations, and with names in place of handles.
    fn components(&mut self, entity: Entity, name: &str) -> Result<Table> {
        let (world, mut values, mut components) = (self.world, self.relations(entity, name)?, Vec::new());
        for (ty, label) in Reflected::components_of(world, entity) {
            let (key, value) = match label {
                Some(label) => (&**label, read_component(world, entity, label)?),
                None if ty.is_transient() || !is_nameable(ty) => continue,
                None => {
                    let typed = ty.read(world, entity)?;
                    let key = ty.saved_name().unwrap_or_default();
                    (key, read_component(world, entity, key)?.or(typed))
                }
            };
            values.push((key, value.unwrap_or(Value::None)));
        }
        for (key, value) in values {
            let value = value.map_leaves(&mut |leaf| match *leaf {
                Value::Entity(target) if world.contains(target) => name_of(world, target).into(),
                Value::Entity(_) => {
                    self.note(Severity::Warning, name, format!("has a `{key}` that refers to a despawned entity"));
                    "".into()
                }
                _ => leaf.clone(),
            });
            let reserved = RESERVED_KEYS.contains(&key).then_some("a reserved key as its name");
            if let Some(reason) = reserved.or(check_writable(&value).err()) {
                self.note(Severity::Error, name, format!("cannot be written, as its `{key}` has {reason}"));
            }
            components.push((key, value));
        }
        Ok(components.into_iter().collect())
    }
}
