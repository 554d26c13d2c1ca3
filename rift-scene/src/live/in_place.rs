//! Changing one field of a component or a resource where it lies, as an operator does.
//!
//! The checks are those of `set_field`. But a Rust value is not replaced, so no hook fires and what serde skips is kept.

use rift_core::__private::{Parsed, Reflected, ToValue};
use rift_core::{Entity, World};

use super::access::{kind_to_write, read_to_change};
use super::draft::Draft;
use super::kind::{Built, Kind, set_extra_fields};
use crate::diagnostic::Place;
use crate::query::FieldPath;
use crate::schema::Flaw;
use crate::{Diagnostics, Result, SceneError, Schemas, Severity, Value};

/// Finds the entity that a string in a value stands for.
type Find = fn(&World, &str) -> Option<Entity>;

/// Returns the whole component as it is afterwards. After an error nothing has changed.
pub fn edit_component(world: &mut World, entity: Entity, path: &FieldPath, value: Value, find: Find) -> Result<Value> {
    let old = read_to_change(world, entity, &path.component)?;
    let schemas = world.resource::<Schemas>().cloned().unwrap_or_default();
    let kind = kind_to_write(world, entity, &path.component, &schemas)?;
    match (Draft::with_field(&old, path, value)?.build(&kind, None, &|name| find(world, name))?, kind.rust) {
        (Built::Rust(built), Some(ty)) => {
            let (parsed, extra) = *built;
            ty.edit(world, entity, &kept_by(&parsed, &old, path)?).map_err(|fault| refusal(fault, path))?;
            set_extra_fields(world, entity, &kind.name, extra)?;
        }
        (built, _) => built.put(&kind.name, world, entity, true)?,
    }
    read_to_change(world, entity, &path.component)
}

/// The same, for a resource that the world holds.
pub fn edit_resource(world: &mut World, ty: Reflected, path: &FieldPath, value: Value, find: Find) -> Result<Value> {
    let old = ty.read_resource(world)?.unwrap_or(Value::None);
    let kind = Kind::of_parts(path.component.clone(), None, Some(ty))?;
    if let Built::Rust(built) = Draft::with_field(&old, path, value)?.build(&kind, None, &|name| find(world, name))? {
        ty.edit_resource(world, &kept_by(&built.0, &old, path)?).map_err(|fault| refusal(fault, path))?;
    }
    Ok(ty.read_resource(world)?.unwrap_or(Value::None))
}

/// What the Rust type has made of the new value. It is an error if the type has dropped a part of what was set.
fn kept_by(parsed: &Parsed, old: &Value, path: &FieldPath) -> Result<Value> {
    let keys = path.keys();
    let is_new = |unknown: &[String]| unknown.len() > keys.len() && unknown.starts_with(&keys);
    if let Some(unknown) = parsed.unknown_fields.iter().find(|unknown| is_new(&unknown.path)) {
        return Err(refusal(unknown, path));
    }
    let new = parsed.held().read(ToValue::Exact)?;
    // A struct with a flattened field does not say which keys it has dropped.
    if path.lookup(old).or(path.lookup(&new)).is_none() {
        let known = old.as_table().into_iter().flat_map(|table| table.iter().map(|(key, _)| key.clone()));
        return Err(refusal(Flaw::undeclared(&keys.join("."), known.collect()), path));
    }
    Ok(new)
}

fn refusal(flaw: impl Into<Flaw>, path: &FieldPath) -> SceneError {
    let flaw = flaw.into();
    let subject = format!("`{}`", flaw.field_of(&path.component));
    flaw.into_diagnostic(&subject, Place::default(), &mut Diagnostics::default()).with_severity(Severity::Error).into()
}
