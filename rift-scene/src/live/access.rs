//! Reading and writing components by name.

use rift_core::__private::{Reflected, get_labelled, take_labelled};
use rift_core::{Entity, Name, World};

use super::components::{ExtraFields, RunTime, is_nameable};
use super::kind::{Kind, known_components, layered, rust_type_in, set_extra_fields};
use crate::diagnostic::Place;
use crate::query::FieldPath;
use crate::scene::RESERVED_KEYS;
use crate::schema::{QUATERNION, TRANSFORM};
use crate::{Diagnostic, Diagnostics, Problem, Result, SceneError, Schemas, Severity, Value};

pub fn component_names(world: &World, entity: Entity) -> Vec<&str> {
    let mut names: Vec<&str> = Reflected::components_of(world, entity)
        .filter_map(|(ty, label)| label.map(|label| &**label).or(ty.saved_name().filter(|_| is_nameable(ty))))
        .collect();
    names.sort_unstable();
    names.dedup();
    names
}

pub fn has_component(world: &World, entity: Entity, name: &str) -> Result<bool> {
    Ok(get_labelled::<RunTime>(world, entity, name).is_some()
        || rust_type_in(world, name)?.is_some_and(|ty| ty.is_on(world, entity)))
}

pub fn read_component(world: &World, entity: Entity, name: &str) -> Result<Option<Value>> {
    if let Some(RunTime(value)) = get_labelled(world, entity, name) {
        return Ok(Some(value.clone()));
    }
    let typed = rust_type_in(world, name)?.map(|ty| ty.read(world, entity)).transpose()?.flatten();
    Ok(typed.map(|value| layered(&value, world.get::<ExtraFields>(entity).and_then(|extra| extra.0.get(name)))))
}

pub fn remove_component(world: &mut World, entity: Entity, name: &str) -> Result<bool> {
    let ty = rust_type_in(world, name)?;
    set_extra_fields(world, entity, name, None)?;
    Ok(take_labelled::<RunTime>(world, entity, name).is_some() | ty.is_some_and(|ty| ty.remove(world, entity)))
}

pub fn set_field(world: &mut World, entity: Entity, path: &FieldPath, value: Value) -> Result<()> {
    let component = path.component.to_string();
    let old = read_component(world, entity, &component)?.ok_or(SceneError::MissingComponent { entity, component })?;
    let mut new = path.replace_in(&old, value).ok_or_else(|| {
        let message = format!("`{path}` cannot be set, as it lies in no table or array of {entity:?}");
        Diagnostic::new(Problem::WrongType, message, Place::default())
    })?;
    // Scenes are often untidy, and what was wrong before should not stand in the way of this write.
    let (field, existed) = (path.keys().into_iter().next(), path.within(&old).is_some());
    if let (TRANSFORM, Some("rotation"), Value::Table(transform)) = (&*path.component, field.as_deref(), &mut new) {
        // It would win over the angles that were just set.
        transform.remove(QUATERNION);
    }
    write(world, entity, &path.component, new, |problem, flawed| {
        (field.is_none() || flawed == field.as_ref()) && !(existed && problem == Problem::UndeclaredField)
    })
}

pub fn set_component(world: &mut World, entity: Entity, name: &str, value: Value) -> Result<()> {
    write(world, entity, name, value, |_, _| true)
}

/// `counts` says whether a problem in the given field refuses the write.
fn write(
    world: &mut World,
    entity: Entity,
    name: &str,
    value: Value,
    counts: impl Fn(Problem, Option<&String>) -> bool,
) -> Result<()> {
    let schemas = world.resource::<Schemas>().cloned();
    let known = schemas.clone().unwrap_or_default();
    let kind = Kind::of(name.into(), &known, world)?;
    if schemas.is_none() && !kind.is_known() {
        return Err(SceneError::NoSchemas { component: name.to_owned() });
    }
    let mut report = Diagnostics::default();
    if RESERVED_KEYS.contains(&name) || !(kind.is_known() || has_component(world, entity, name)?) {
        let help = report.suggest(name, known_components(&known));
        let message = format!("there is no component called `{name}`");
        return Err(Diagnostic::new(Problem::UnknownComponent, message, Place::default()).with_help(help).into());
    }
    let mut flaws = Vec::new();
    let built = kind.build(&kind.with_defaults(value), &|name| world.by_name(name), &mut flaws);
    for flaw in flaws.into_iter().filter(|flaw| built.is_none() || counts(flaw.problem, flaw.path.first())) {
        let field = flaw.field_of(name);
        let diagnostic = flaw.into_diagnostic(&format!("`{field}`"), Place::default(), &mut report);
        let owner = world.get::<Name>(entity).map(|name| name.as_str().into());
        report.push(diagnostic.with_severity(Severity::Error).about(owner, Some(field)));
    }
    match built {
        Some(built) if report.is_empty() => built.put(&kind.name, world, entity, true),
        _ => Err(report.into()),
    }
}
