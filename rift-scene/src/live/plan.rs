//! Everything that can fail in a load, done before the world is touched.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::Arc;

use hashbrown::HashMap;
use rift_core::__private::{IdMap, Resolve, last_id, placeholder_entity};
use rift_core::{Entity, World};

use super::kind::{Built, Kind, known_components, layered};
use super::lifecycle::goes_with_its_scene;
use super::pairs::{Pairs, Statement};
use super::relation::{RelationKind, TARGET, known_relations};
use super::timers::{Timers, read_timers};
use crate::diagnostic::Place;
use crate::scene::{RESERVED_KEYS, SceneEntity, TIMERS};
use crate::schema::Flaw;
use crate::{
    ArchetypeSchema, Diagnostic, Diagnostics, LoadOptions, Persistent, Problem, Result, Scene, Schemas, Table, Value,
    limits,
};

/// A component of the entity at `entity` in the scene, of the kind at `kind` in the plan.
pub struct Part {
    pub entity: usize,
    pub kind: usize,
    pub state: State,
}

pub enum State {
    Built(Built),
    /// It names entities, so it is built again once they have their handles.
    Linking(Value),
}

#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    Load(&'a LoadOptions),
    /// The entities get no names, and no scene is unloaded for them.
    Prefab,
}

pub struct Plan<'a> {
    scene: &'a Scene,
    schemas: &'a Schemas,
    /// From the ids of the file to those of the world.
    pub ids: IdMap,
    /// The places of the scene's entities, in the order of their ids.
    pub order: Vec<usize>,
    /// By place: the entity that stands for it, if one has survived from an earlier load.
    pub survivors: Vec<Option<Entity>>,
    pub kinds: Vec<Kind<'a>>,
    kinds_by_name: HashMap<Arc<str>, usize>,
    pub parts: Vec<Part>,
    /// By the name of their relation.
    pub pairs: BTreeMap<&'a str, Pairs<'a>>,
    pub timers: Timers,
    pub report: Diagnostics,
    can_be_built: bool,
}

impl<'a> Plan<'a> {
    pub fn new(world: &World, scene: &'a Scene, schemas: &'a Schemas, purpose: Purpose<'_>) -> Result<Self> {
        let options = if let Purpose::Load(options) = purpose { Some(options) } else { None };
        check_limits(world, scene, schemas, options.and_then(|options| options.prefix.as_deref()))?;
        let mut order: Vec<usize> = (0..scene.entities.len()).collect();
        order.sort_by_key(|&place| scene.entities[place].id);
        let stays = |entity: &Entity| options.is_none_or(|it| it.additive) || !goes_with_its_scene(world, *entity);
        let outsider = |name: &str| world.by_name(name).filter(stays);
        // A namesake either stands in for the scene's entity, or fails the load.
        let namesake = |entity: &SceneEntity| outsider(&options?.name_of(&entity.name));
        let stand_in = |entity: &SceneEntity| Some((entity.id, world.id_of(namesake(entity)?)?.get()));
        let ids = ids_in_world(scene.last_id, last_id(world), scene.entities.iter().filter_map(stand_in).collect());
        let mut plan = Self {
            scene,
            schemas,
            ids: ids.clone(),
            order: Vec::new(),
            survivors: vec![None; order.len()],
            kinds: Vec::new(),
            kinds_by_name: HashMap::new(),
            parts: Vec::new(),
            pairs: BTreeMap::new(),
            timers: Timers::default(),
            report: scene.faults.iter().chain(scene.remarks.iter()).cloned().collect(),
            can_be_built: scene.faults.is_empty(),
        };
        for &place in &order {
            let entity = &scene.entities[place];
            let archetype = plan.archetype_of(entity);
            if let Some(owner) = namesake(entity) {
                plan.meet_namesake(place, archetype, owner, world);
            }
            if plan.survivors[place].is_none() {
                ids.during(|| plan.add_components(world, place, archetype, &outsider))?;
            }
        }
        if plan.can_be_built { Ok(Self { order, ..plan }) } else { Err(plan.report.into()) }
    }

    fn archetype_of(&mut self, entity: &SceneEntity) -> Option<&'a ArchetypeSchema> {
        let name = entity.text("archetype")?;
        let archetype = self.schemas.archetype(name);
        if archetype.is_none() {
            let help = self.report.suggest(name, self.schemas.archetypes().map(ArchetypeSchema::name));
            let message = format!("the archetype `{name}` of `{}` is not defined", entity.name);
            self.report.push(
                self.scene.diagnostic(entity, Problem::UnknownArchetype, &["archetype"], message).with_help(help),
            );
        }
        archetype
    }

    fn meet_namesake(&mut self, place: usize, archetype: Option<&ArchetypeSchema>, owner: Entity, world: &World) {
        let entity = &self.scene.entities[place];
        let marks = |components: &Table| components.get("rift.persistent").is_some();
        let is_persistent = marks(&entity.body) || archetype.is_some_and(|archetype| marks(&archetype.components));
        if is_persistent && world.has::<Persistent>(owner) {
            self.survivors[place] = Some(owner);
            return;
        }
        let message = format!("the name of `{}` is taken by {owner:?}", entity.name);
        let help = "load the scene under another prefix, or despawn that entity first".to_owned();
        self.report.push(self.scene.diagnostic(entity, Problem::DuplicateName, &[], message).with_help(help));
        self.can_be_built = false;
    }

    fn add_components(
        &mut self,
        world: &World,
        place: usize,
        archetype: Option<&ArchetypeSchema>,
        outsider: &dyn Fn(&str) -> Option<Entity>,
    ) -> Result<()> {
        let (scene, names_entities) = (self.scene, Cell::new(false));
        let resolve = |name: &str| {
            names_entities.set(true);
            scene.place_of(name).map(|place| placeholder_entity(place as u32)).or_else(|| outsider(name))
        };
        let entity = &scene.entities[place];
        let given = archetype.map(|archetype| &archetype.components);
        let components = given.map_or_else(|| entity.body.clone(), |given| entity.body.over(given));
        let mut flaws = Vec::new();
        for (name, own) in components.iter().filter(|(name, _)| !RESERVED_KEYS.contains(&&***name)) {
            if let Some(pairs) = self.pairs_of(name)? {
                let value = layered(own, given.and_then(|given| given.get(name)));
                let fits = pairs.read(&value, &Statement { scene, source: place, resolve: &resolve }, &mut flaws);
                self.can_be_built &= fits;
                flaws.drain(..).for_each(|flaw| report_flaw(scene, entity, name, flaw, &mut self.report));
                continue;
            }
            let kind = self.kind_of(world, name, entity)?;
            let unaliased = |value: &Value| self.kinds[kind].without_aliases(value.clone());
            let by_archetype = given.and_then(|given| given.get(name)).map(unaliased);
            let value = self.kinds[kind].with_defaults(layered(&unaliased(own), by_archetype.as_ref()));
            names_entities.set(false);
            match self.kinds[kind].build(&value, &resolve, &mut flaws) {
                Some(_) if names_entities.get() => {
                    self.parts.push(Part { entity: place, kind, state: State::Linking(value) })
                }
                Some(built) => self.parts.push(Part { entity: place, kind, state: State::Built(built) }),
                None => self.can_be_built = false,
            }
            flaws.drain(..).for_each(|flaw| report_flaw(scene, entity, name, flaw, &mut self.report));
        }
        entity.body.get(TIMERS).map_or(Ok(()), |stated| self.add_timers(world, place, stated, &resolve))
    }

    fn add_timers(&mut self, world: &World, place: usize, stated: &Value, resolve: Resolve<'_>) -> Result<()> {
        let (scene, mut flaws) = (self.scene, Vec::new());
        for (index, timer) in read_timers(stated, &mut flaws) {
            let kinds = timer.component_names().map(|name| self.place_of_kind(world, name, &scene.entities[place]));
            let kinds = kinds.collect::<Result<Vec<_>>>()?;
            let found = self.timers.add(place, timer, kinds, &self.kinds, resolve).err().unwrap_or_default();
            flaws.extend(found.into_iter().map(|flaw| flaw.under(index)));
        }
        self.can_be_built &= flaws.is_empty();
        flaws.into_iter().for_each(|flaw| report_flaw(scene, &scene.entities[place], TIMERS, flaw, &mut self.report));
        Ok(())
    }

    /// `None` unless the name is that of a relation.
    fn pairs_of(&mut self, name: &str) -> Result<Option<&mut Pairs<'a>>> {
        if !self.kinds_by_name.contains_key(name)
            && !self.pairs.contains_key(name)
            && let Some(name) = known_relations(self.schemas).find(|known| *known == name)
            && let Some(kind) = RelationKind::of(name, Some(self.schemas))?
        {
            self.pairs.insert(name, Pairs::new(kind));
        }
        Ok(self.pairs.get_mut(name))
    }

    fn place_of_kind(&mut self, world: &World, name: &Arc<str>, entity: &SceneEntity) -> Result<usize> {
        let kind = *self.kinds_by_name.entry_ref(name).or_insert(self.kinds.len());
        if kind == limits::COMPONENT_NAMES {
            let message = format!("the scene uses more than {kind} kinds of component");
            return Err(self.scene.diagnostic(entity, Problem::TooLarge, &[name], message).into());
        }
        if kind == self.kinds.len() {
            self.kinds.push(Kind::of(name.clone(), self.schemas, world)?);
        }
        Ok(kind)
    }

    /// The same, with a report if it is neither in a schema nor a Rust type.
    fn kind_of(&mut self, world: &World, name: &Arc<str>, entity: &SceneEntity) -> Result<usize> {
        let kind = self.place_of_kind(world, name, entity)?;
        if !self.kinds[kind].is_known() {
            let known = || known_components(self.schemas).chain(known_relations(self.schemas)).chain(RESERVED_KEYS);
            let keys = entity.body.get(name).and_then(Value::as_table).into_iter().flat_map(|table| table.iter());
            let unquoted = self.report.suggest_quotes(name, keys.map(|(key, _)| &**key), known());
            let help = unquoted.or_else(|| self.report.suggest(name, known())).or_else(|| {
                let is_pair = |item: &Value| item.as_str().is_some() || item.get(TARGET).is_some();
                let value = entity.body.get(name)?;
                let advice =
                    format!("if it is a relation, make its type `serializable` or declare `[relation.{name}]`");
                is_pair(value.as_array().and_then(<[Value]>::first).unwrap_or(value)).then_some(advice)
            });
            let message = format!("the component `{name}` of `{}` has no schema", entity.name);
            let diagnostic =
                Diagnostic::new(Problem::UnknownComponent, message, self.scene.place(entity, &[name]).key());
            self.report.push(diagnostic.about(Some(entity.name.clone()), Some(name.to_string())).with_help(help));
        }
        Ok(kind)
    }
}

/// An id that the file cannot have issued means no entity of its own, and stays as it is.
pub fn ids_in_world(last_in_file: u64, shift: u64, stand_ins: HashMap<u64, u64>) -> IdMap {
    IdMap::new(move |id| {
        stand_ins.get(&id).copied().unwrap_or(if (1..=last_in_file).contains(&id) { id + shift } else { id })
    })
}

pub fn report_flaw(scene: &Scene, entity: &SceneEntity, component: &str, flaw: Flaw, report: &mut Diagnostics) {
    let keys: Vec<&str> = std::iter::once(component).chain(flaw.path.iter().map(String::as_str)).collect();
    let (place, field) = (scene.place(entity, &keys), flaw.field_of(component));
    let own = entity.body.get(component);
    let is_own =
        keys.get(1).is_none_or(|key| own.is_some_and(|own| own.as_array().is_some() || own.get(key).is_some()));
    let help = match (flaw.problem, &flaw.typo) {
        (Problem::UnknownEntity, Some((name, _))) if scene.may_be_unexpanded(name) => return,
        (Problem::MissingField, _) => None,
        _ if !is_own => Some("the value is a default, of its archetype or its schema".to_owned()),
        (Problem::UnknownEntity, Some((name, _))) => report.suggest(name, scene.names()),
        _ => None,
    };
    let diagnostic = flaw.into_diagnostic(&format!("`{field}` of `{}`", entity.name), place, report);
    let help = help.or_else(|| diagnostic.help().map(str::to_owned));
    report.push(diagnostic.with_help(help).about(Some(entity.name.clone()), Some(field)));
}

fn check_limits(world: &World, scene: &Scene, schemas: &Schemas, prefix: Option<&str>) -> Result<()> {
    let message = if prefix.is_some_and(|prefix| prefix.len() > limits::PREFIX_BYTES) {
        format!("the prefix is longer than {} bytes", limits::PREFIX_BYTES)
    } else if last_id(world).saturating_add(scene.last_id) > i64::MAX as u64 / 2 {
        "the world has too few ids left for this scene; give its entities smaller ones".to_owned()
    } else if has_too_many_defaults(scene, schemas) {
        format!("archetypes and schemas would fill in more than {} values; split the scene", limits::DEFAULTED_VALUES)
    } else {
        return Ok(());
    };
    Err(Diagnostic::new(Problem::TooLarge, message, Place::default()).into())
}

fn has_too_many_defaults(scene: &Scene, schemas: &Schemas) -> bool {
    let by_schema = |name: &str| schemas.component(name).map_or(0, |schema| schema.implied_values());
    let by_archetype = |archetype: &ArchetypeSchema| {
        let each = archetype
            .components
            .iter()
            .map(|(name, given)| 1 + given.as_table().map_or(0, Table::len) + by_schema(name));
        each.sum::<usize>()
    };
    let sizes: HashMap<&str, usize> = schemas.archetypes().map(|each| (each.name(), by_archetype(each))).collect();
    let most =
        sizes.values().max().unwrap_or(&0) + schemas.components().map(|each| each.implied_values()).sum::<usize>();
    let of_entity = |entity: &SceneEntity| {
        let given = entity.text("archetype").and_then(|name| sizes.get(&**name)).unwrap_or(&0);
        given + entity.body.iter().map(|(name, _)| by_schema(name)).sum::<usize>()
    };
    most.saturating_mul(scene.entities.len()) > limits::DEFAULTED_VALUES
        && scene.entities.iter().map(of_entity).sum::<usize>() > limits::DEFAULTED_VALUES
}
