//! What a component's name stands for, and making its value. Loads and writes both come through here.

use std::sync::Arc;

use rift_core::__private::{FaultKind, Parsed, Reflected, Resolve, insert_labelled, take_labelled};
use rift_core::{Entity, World};

use super::components::{ExtraFields, RunTime, is_nameable};
use super::marks::unmarked;
use crate::schema::{Flaw, TRANSFORM};
use crate::{ComponentSchema, Problem, Result, Schemas, Table, Value};

/// The Rust component that a file means by `name`.
pub fn rust_type(name: &str) -> Result<Option<Reflected>> {
    Ok(Reflected::component(name)?.filter(|&ty| is_nameable(ty)))
}

/// The same, or else a generic one that the world has met or registered.
pub fn rust_type_in(world: &World, name: &str) -> Result<Option<Reflected>> {
    Ok(Reflected::component_in(world, name)?.filter(|&ty| is_nameable(ty)))
}

/// Every name that has a schema or a Rust type.
pub fn known_components(schemas: &Schemas) -> impl Iterator<Item = &str> {
    let typed = Reflected::component_names().filter(|name| matches!(rust_type(name), Ok(Some(_))));
    schemas.components().map(ComponentSchema::name).chain(typed.map(|name| name as &str)).chain([TRANSFORM])
}

/// A component's own fields over those of `defaults`. Arrays and nested tables are replaced whole.
pub fn layered(own: &Value, defaults: Option<&Value>) -> Value {
    match (own, defaults) {
        (Value::Table(own), Some(Value::Table(defaults))) => own.over(defaults).into(),
        _ => own.clone(),
    }
}

pub struct Kind<'s> {
    pub name: Arc<str>,
    pub schema: Option<&'s ComponentSchema>,
    pub rust: Option<Reflected>,
    /// The Rust type's own schema, if it has ranges and no file gives it another.
    ranges: Option<ComponentSchema>,
}

/// A component that is ready to go on an entity.
pub enum Built {
    RunTime(Value),
    Rust(Box<(Parsed, Option<Table>)>),
}

impl<'s> Kind<'s> {
    pub fn of(name: Arc<str>, schemas: &'s Schemas, world: &World) -> Result<Self> {
        let (schema, rust) = (schemas.component(&name), rust_type_in(world, &name)?);
        Self::of_parts(name, schema, rust)
    }

    pub fn of_parts(name: Arc<str>, schema: Option<&'s ComponentSchema>, rust: Option<Reflected>) -> Result<Self> {
        let ranged = rust.filter(|ty| schema.is_none() && ty.0.properties().iter().any(|field| field.range.is_some()));
        Ok(Self { name, schema, rust, ranges: ranged.map(ComponentSchema::of_type).transpose()? })
    }

    pub fn is_rust(&self) -> bool {
        self.rust.is_some()
    }

    pub fn is_known(&self) -> bool {
        self.schema.is_some() || self.is_rust()
    }

    /// Layers of values must pass through this first, or a field would be given under two names.
    pub fn without_aliases(&self, value: Value) -> Value {
        self.schema.or(self.ranges.as_ref()).iter().fold(value, |value, schema| schema.without_aliases(value))
    }

    pub fn with_defaults(&self, value: Value) -> Value {
        let value = self.without_aliases(value);
        match (&value, self.schema) {
            (Value::Table(own), Some(schema)) => own.over(&schema.defaults).into(),
            _ => value,
        }
    }

    /// Fills `flaws`, which must be empty. `None` if the Rust type cannot hold the value, and then one of them says why.
    pub fn build(&self, value: &Value, resolve: Resolve<'_>, flaws: &mut Vec<Flaw>) -> Option<Built> {
        let value = &*unmarked(value, resolve).map_err(|flaw| flaws.push(flaw)).ok()?;
        self.schema.iter().for_each(|schema| schema.check(value, resolve, flaws));
        let Some(ty) = self.rust else {
            return Some(Built::RunTime(
                self.schema.map_or_else(|| value.clone(), |schema| schema.link(value, resolve)),
            ));
        };
        if let Some(ranges) = &self.ranges {
            ranges.check(value, resolve, flaws);
            flaws.retain(|flaw| flaw.problem == Problem::OutOfRange);
        }
        let parsed = ty.parse(value, resolve).ok();
        let mut found = match &parsed {
            Some(parsed) => parsed.unknown_fields.iter().map(Flaw::from).collect(),
            None => all_faults(ty, value.clone(), resolve),
        };
        if !found.is_empty() {
            // The schema has often said the same already.
            let said: hashbrown::HashSet<_> =
                flaws.iter().map(|flaw| (flaw.path.clone(), flaw.problem.severity())).collect();
            found.retain(|flaw| !said.contains(&(flaw.path.clone(), flaw.problem.severity())));
            flaws.append(&mut found);
        }
        parsed.map(|parsed| {
            let extra = parsed.unknown_fields.iter().filter_map(|field| match &field.path[..] {
                [name] => Some((name.as_str(), value.get(name)?.clone())),
                _ => None,
            });
            let extra = extra.clone().next().map(|_| extra.collect());
            Built::Rust(Box::new((parsed, extra)))
        })
    }
}

/// serde stops at the first bad field, so this takes each out in turn to find the next.
fn all_faults(ty: Reflected, mut value: Value, resolve: Resolve<'_>) -> Vec<Flaw> {
    const MOST: usize = 64;
    let mut flaws: Vec<Flaw> = Vec::new();
    while let Err(fault) = ty.parse(&value, resolve) {
        let culprit = fault.path.first().cloned();
        let is_one_taken_out = |field: &str| flaws.iter().any(|flaw| flaw.path.first().is_some_and(|key| key == field));
        match fault.kind {
            FaultKind::MissingField(field) if culprit.is_none() && is_one_taken_out(field) => {}
            _ if culprit.is_none() && !flaws.is_empty() && !matches!(fault.kind, FaultKind::MissingField(_)) => {}
            _ => flaws.push(fault.into()),
        }
        let Value::Table(table) = &mut value else { break };
        if flaws.len() >= MOST || culprit.and_then(|field| table.remove(&field)).is_none() {
            break;
        }
    }
    flaws
}

impl Built {
    pub fn put(self, name: &Arc<str>, world: &mut World, entity: Entity, fires_hooks: bool) -> Result<()> {
        match self {
            Self::RunTime(value) => insert_labelled(world, entity, name, RunTime(value))?,
            Self::Rust(built) => {
                let (parsed, extra) = *built;
                // A save from before the name had a Rust type may have left this.
                take_labelled::<RunTime>(world, entity, name);
                set_extra_fields(world, entity, name, extra)?;
                if fires_hooks { parsed.add_to(world, entity) } else { parsed.put_back_on(world, entity) }?;
            }
        }
        Ok(())
    }
}

pub fn set_extra_fields(world: &mut World, entity: Entity, component: &str, extra: Option<Table>) -> Result<()> {
    let mut all = world.remove::<ExtraFields>(entity).map(|all| all.0);
    match extra {
        Some(extra) => all.get_or_insert_default().insert(component, extra),
        None => _ = all.as_mut().map(|all| all.remove(component)),
    }
    Ok(all.filter(|all| !all.is_empty()).map_or(Ok(()), |all| world.add(entity, ExtraFields(all)))?)
}
