//! From a world to the text of a scene.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::rc::Rc;

use hashbrown::HashMap;
use rift_core::__private::{
    EntityTimer, Reflected, ReflectedRelation, TimerChange, all_entities, copy_timers_of, get_labelled, last_id,
    loop_count,
};
use rift_core::{Entity, EntityId, World};

use super::RelationKind;
use super::components::{ExtraFields, RunTime, is_nameable};
use super::kind::Kind;
use super::orders::{places_among_siblings, places_of_pairs, places_of_timers};
use super::relation::{DATA, ORDER as PAIR_ORDER, TARGET};
use super::stating::{Original, Stating, name_of};
use super::timers::{StatedChange, StatedTimer};
use crate::diagnostic::Place;
use crate::scene::{HOOKS, LAST_ID, ORDER, RESERVED_KEYS, TIMERS};
use crate::schema::TRANSFORM;
use crate::text::{check_writable, write_table};
use crate::{Archetype, Diagnostic, Diagnostics, Problem, Result, Scenes, Schemas, Severity, Table, Value};

/// What the kit works out from a `transform`, and so again after a load.
const DERIVED: [&str; 2] = ["rift.global_transform", "rift.placed"];

/// A world, written as a scene.
///
/// ```
/// use rift::prelude::*;
/// use rift::scene::SceneWorld;
///
/// let mut world = World::new();
/// let gate = world.spawn(());
/// world.set_name(gate, "gate")?;
/// let written = world.write_scene()?;
/// assert!(written.text.contains("[entities.gate]") && written.warnings.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Written {
    /// The text of the scene file.
    pub text: String,
    /// Where loading that text will not give quite what the world holds.
    pub warnings: Diagnostics,
}

pub fn write_scene(world: &World) -> Result<Written> {
    let mut entities: Vec<(EntityId, Entity)> =
        all_entities(world).filter_map(|it| Some((world.id_of(it)?, it))).collect();
    entities.sort_unstable();
    // The file's own ids come back, unless some entity, or an id in some field, is older than the scene.
    let shift = world.resource::<Scenes>().and_then(Scenes::active).map_or(0, |scene| scene.id_shift);
    let can_shift = shift > 0 && entities.first().is_none_or(|(id, _)| id.get() > shift);
    can_shift
        .then(|| write_shifted(world, &entities, shift).ok())
        .flatten()
        .map_or_else(|| write_shifted(world, &entities, 0), Ok)
}

fn write_shifted(world: &World, entities: &[(EntityId, Entity)], shift: u64) -> Result<Written> {
    let in_file = |id: u64| Value::Integer((id - shift) as i64);
    let active = world.resource::<Scenes>().and_then(Scenes::active);
    let mut settings = active.map(|scene| scene.settings().clone()).unwrap_or_default();
    let header = settings.remove("scene").and_then(|header| header.as_table().cloned()).unwrap_or_default();
    let mut header = header.over(&Table::from_iter([("name", "")]));
    header.insert(LAST_ID, in_file(last_id(world)));
    settings.insert("scene", header);
    let mut text = String::new();
    write_table(&mut text, &[], &settings, 1);

    let handles: Vec<Entity> = entities.iter().map(|&(_, entity)| entity).collect();
    let timers = handles.iter().map(|&entity| copy_timers_of(world, entity)).collect::<Result<Vec<_>, _>>()?;
    let relations = ReflectedRelation::all_in(world).into_iter().filter(|it| !it.data().is_transient());
    let schemas = world.resource::<Schemas>().cloned().unwrap_or_default();
    let mut writer = Writer {
        world,
        schemas: &schemas,
        relations: relations.map(|relation| (relation, places_of_pairs(world, &handles, relation))).collect(),
        timer_places: places_of_timers(timers.iter().flatten().map(|&(number, _)| number).collect()),
        names_loops: loop_count(world) > 1,
        kinds: BTreeMap::new(),
        stating: Stating::new(world, shift),
        report: Diagnostics::default(),
    };
    let places = places_among_siblings(world, &handles);
    for (&(id, entity), timers) in entities.iter().zip(timers) {
        let name = name_of(world, entity);
        let mut body = writer.body(entity, &name)?;
        body.insert("id", in_file(id.get()));
        places.get(&entity).into_iter().for_each(|&place| body.insert(ORDER, place));
        if !timers.is_empty() {
            body.insert(TIMERS, writer.timers(&name, timers)?);
        }
        write_table(&mut text, &["entities", &name], &body, 1);
    }
    if writer.report.has_errors() { Err(writer.report.into()) } else { Ok(Written { text, warnings: writer.report }) }
}

/// The places of a relation's pairs, by source and target, where those must be written.
type PairPlaces = HashMap<[Entity; 2], i64>;

struct Writer<'a> {
    world: &'a World,
    schemas: &'a Schemas,
    relations: Rc<[(ReflectedRelation, PairPlaces)]>,
    timer_places: HashMap<u64, i64>,
    /// With only one loop, a timer need not say whose ticks it counts.
    names_loops: bool,
    kinds: BTreeMap<&'a str, Kind<'a>>,
    stating: Stating<'a>,
    report: Diagnostics,
}

impl<'a> Writer<'a> {
    fn note(&mut self, severity: Severity, entity: &str, predicate: String) {
        let diagnostic = Diagnostic::new(Problem::Unwritable, format!("`{entity}` {predicate}"), Place::default());
        self.report.push(diagnostic.with_severity(severity).about(Some(entity.into()), None));
    }

    fn refuse(&mut self, entity: &str, key: &str, reason: &str) {
        self.note(Severity::Error, entity, format!("cannot be written, as its `{key}` has {reason}"));
    }

    fn body(&mut self, entity: Entity, name: &str) -> Result<Table> {
        let (components, schemas) = (self.components(entity)?, self.schemas);
        let mut stated = self.relations(entity, name)?;
        let mut archetype = self.world.get::<Archetype>(entity).map(Archetype::as_str);
        let mut given = archetype.and_then(|name| schemas.archetype(name)).map(|archetype| &archetype.components);
        let is_lost = |key: &str| !components.contains_key(key) && stated.iter().all(|(other, _)| *other != key);
        if let Some((lost, _)) = given.and_then(|given| given.iter().find(|(key, _)| is_lost(key))) {
            self.note(Severity::Warning, name, format!("is written without its archetype, which would add `{lost}`"));
            (archetype, given) = (None, None);
        }
        let acts = |original: &Original<'_>| matches!(original, Original::Rust(held, _) if held.ty().has_hook_or_requirement());
        let has_acted = components.values().any(acts);
        for (key, original) in components {
            let by_archetype = given.and_then(|given| given.get(key));
            let Some(own) = self.component(name, key, original, by_archetype)? else { continue };
            let adds_nothing =
                own.as_table().is_some_and(Table::is_empty) && by_archetype.is_some_and(|it| it.as_table().is_some());
            stated.extend((!adds_nothing).then_some((key, own)));
        }
        for (key, value) in &stated {
            let reserved = RESERVED_KEYS.contains(key).then_some("a reserved key as its name");
            reserved.or(check_writable(value).err()).into_iter().for_each(|reason| self.refuse(name, key, reason));
        }
        stated.extend(has_acted.then_some((HOOKS, false.into())));
        stated.extend(archetype.map(|archetype| ("archetype", archetype.into())));
        stated.extend(self.world.parent(entity).map(|parent| ("parent", name_of(self.world, parent).into())));
        Ok(stated.into_iter().collect())
    }

    fn components(&self, entity: Entity) -> Result<BTreeMap<&'a str, Original<'a>>> {
        let (world, mut components) = (self.world, BTreeMap::new());
        for (ty, label) in Reflected::components_of(world, entity) {
            if let Some(label) = label {
                components.extend(
                    get_labelled(world, entity, label).map(|RunTime(value)| (&**label, Original::RunTime(value))),
                );
            } else if let Some(held) = ty.held_by(world, entity).filter(|_| !ty.is_transient() && is_nameable(ty)) {
                let key = ty.saved_name_or_error()?;
                let extra = world.get::<ExtraFields>(entity).and_then(|extra| extra.0.get(key));
                components.entry(key).or_insert(Original::Rust(held, extra));
            }
        }
        if components.contains_key(TRANSFORM) {
            components.retain(|key, _| !DERIVED.contains(key));
        }
        Ok(components)
    }

    /// `None` if it has been refused.
    fn component(
        &mut self,
        entity: &str,
        key: &'a str,
        original: Original<'_>,
        by_archetype: Option<&Value>,
    ) -> Result<Option<Value>> {
        if let Original::RunTime(pairs) = original
            && RelationKind::of(key, Some(self.schemas))?.is_some()
        {
            return Ok(Some(self.run_time_pairs(entity, key, pairs)));
        }
        let kind = match self.kinds.entry(key) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(vacancy) => vacancy.insert(Kind::of(key.into(), self.schemas, self.world)?),
        };
        let by_schema = kind.with_defaults(Table::new().into());
        let defaults = by_archetype.map_or_else(|| by_schema.clone(), |given| kind.with_defaults(given.clone()));
        let stated = self.stating.state(original, Some(kind), &defaults)?;
        if stated.is_none() {
            self.refuse(entity, key, DOES_NOT_COME_BACK);
        }
        Ok(stated)
    }

    fn timers(&mut self, entity: &str, timers: Vec<(u64, EntityTimer)>) -> Result<Value> {
        let mut stated = Vec::new();
        for (number, EntityTimer { wait, loop_name, change }) in timers {
            let mut key_of = |ty: Reflected| {
                if !is_nameable(ty) {
                    self.refuse(entity, TIMERS, &format!("a `{}`, which no file can state", ty.0.name()));
                }
                ty.saved_name_or_error()
            };
            let change = match change {
                TimerChange::Despawn => StatedChange::Despawn,
                TimerChange::Remove(ty) => StatedChange::Remove(key_of(ty)?.into()),
                TimerChange::Add(bundle) => {
                    let keys = bundle.iter().map(|part| key_of(part.held().ty())).collect::<Result<Vec<_>, _>>()?;
                    let mut parts = Vec::new();
                    for (key, part) in keys.into_iter().zip(&bundle) {
                        parts.extend(
                            self.component(entity, key, Original::Rust(part.held(), None), None)?
                                .map(|it| (key.into(), it)),
                        );
                    }
                    StatedChange::Add(parts)
                }
            };
            let (loop_name, order) = (loop_name.filter(|_| self.names_loops), self.timer_places.get(&number).copied());
            stated.push(StatedTimer { wait, loop_name, order, change }.into_value());
        }
        let stated = Value::Array(stated.into());
        check_writable(&stated).err().into_iter().for_each(|reason| self.refuse(entity, TIMERS, reason));
        Ok(stated)
    }

    /// The pairs of a relation that only a schema declares. They do not end when their target is despawned.
    fn run_time_pairs(&mut self, entity: &str, key: &str, pairs: &Value) -> Value {
        pairs.map_leaves(&mut |leaf| match *leaf {
            Value::Entity(target) if self.world.contains(target) => name_of(self.world, target).into(),
            Value::Entity(_) => {
                self.note(Severity::Warning, entity, format!("has a `{key}` that refers to a despawned entity"));
                "".into()
            }
            _ => leaf.clone(),
        })
    }

    /// Each relation in which the entity has a target, with its pairs as a file states them.
    fn relations(&mut self, entity: Entity, name: &str) -> Result<Vec<(&'a str, Value)>> {
        let (world, mut stated) = (self.world, Vec::new());
        for (relation, places) in self.relations.clone().iter().filter(|(it, _)| it.has_targets(world, entity)) {
            let (key, mut pairs) = (relation.data().saved_name_or_error()?, Vec::new());
            let kind = RelationKind::of(key, Some(self.schemas))?.filter(|kind| kind.rust.is_some());
            let has_default = kind.as_ref().and_then(|kind| kind.schema?.default_data()).is_some();
            for (target, data) in relation.held_pairs(world, entity) {
                let place = places.get(&[entity, target]).map(|&place| (PAIR_ORDER, place.into()));
                let target = Value::from(name_of(world, target));
                let data = self.stating.state(Original::Rust(data, None), None, &Value::None)?.unwrap_or_else(|| {
                    self.refuse(name, key, DOES_NOT_COME_BACK);
                    Table::new().into()
                });
                let is_bare = !has_default && data.as_table().is_some_and(Table::is_empty);
                let rest: Vec<_> = (!is_bare).then_some((DATA, data)).into_iter().chain(place).collect();
                let as_table = |target| Table::from_iter(rest.iter().cloned().chain([(TARGET, target)])).into();
                pairs.push(if rest.is_empty() { target } else { as_table(target) });
            }
            if kind.is_none() {
                let reason = "is generic or has the name of a component";
                self.note(Severity::Error, name, format!("cannot be written, as its relation `{key}` {reason}"));
            }
            let is_bare = relation.rules().is_one && pairs[0].as_table().is_none();
            stated.push((key, if is_bare { pairs.remove(0) } else { Value::Array(pairs.into()) }));
        }
        Ok(stated)
    }
}

const DOES_NOT_COME_BACK: &str = "a value that would not load as it is; look for an `untagged` enum with an earlier variant \
    that also fits, a unit or a number past `i64` within `tag`, `untagged` or `flatten`, or a field that serde skips when empty";
