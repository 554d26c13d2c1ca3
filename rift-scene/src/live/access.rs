//! Reading and writing components by name.

use rift_core::__private::{Reflected, get_labelled, take_labelled};
use rift_core::{Entity, Name, World};

use super::components::{ExtraFields, RunTime, is_nameable};
use super::draft::Draft;
use super::kind::{Kind, known_components, layered, rust_type_in, set_extra_fields};
use crate::diagnostic::Place;
use crate::query::FieldPath;
use crate::scene::RESERVED_KEYS;
use crate::{Diagnostic, Diagnostics, Problem, Result, SceneError, Schemas, Value};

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

/// The whole component with this name, whether it has a Rust type or not.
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
    let draft = Draft::with_field(&read_to_change(world, entity, &path.component)?, path, value)?;
    write(world, entity, &path.component, draft)
}

pub fn set_component(world: &mut World, entity: Entity, name: &str, value: Value) -> Result<()> {
    write(world, entity, name, Draft::whole(value))
}

pub fn read_to_change(world: &World, entity: Entity, name: &str) -> Result<Value> {
    read_component(world, entity, name)?.ok_or_else(|| SceneError::MissingComponent { entity, component: name.into() })
}

fn write(world: &mut World, entity: Entity, name: &str, draft: Draft) -> Result<()> {
    let schemas = world.resource::<Schemas>().cloned().unwrap_or_default();
    let kind = kind_to_write(world, entity, name, &schemas)?;
    let built = draft.build(&kind, world.get::<Name>(entity), &|name| world.by_name(name))?;
    built.put(&kind.name, world, entity, true)
}

/// It is an error if nothing says what a component of this name may hold.
pub fn kind_to_write<'s>(world: &World, entity: Entity, name: &str, schemas: &'s Schemas) -> Result<Kind<'s>> {
    let kind = Kind::of(name.into(), schemas, world)?;
    if world.resource::<Schemas>().is_none() && !kind.is_known() {
        return Err(SceneError::NoSchemas { component: name.to_owned() });
    }
    if RESERVED_KEYS.contains(&name) || !(kind.is_known() || has_component(world, entity, name)?) {
        let help = Diagnostics::default().suggest(name, known_components(schemas));
        let message = format!("there is no component called `{name}`");
        return Err(Diagnostic::new(Problem::UnknownComponent, message, Place::default()).with_help(help).into());
    }
    Ok(kind)
}
