//! `set`.

use rift_core::World;
use rift_scene::__private::{FieldPath, edit_component, edit_resource, parse_value, printable};
use rift_scene::Value;

use super::target::{Target, by_id_or_name, find_entity, written};
use super::words::{split_at, split_word};
use super::{Refusal, Result};

pub fn run(text: &str, world: &mut World) -> Result<String> {
    let (word, assignment) = split_word(text);
    let (path, value) = split_at(assignment, |letter| letter == '=')
        .filter(|(path, value)| !path.is_empty() && !value.is_empty())
        .ok_or_else(|| Refusal::new("write `set ENTITY PATH = VALUE`, or `set resource PATH = VALUE`"))?;
    let path = FieldPath::parse(path)?;
    let target = Target::find(word, &path, world)?;
    let value = match value {
        "none" => Value::None,
        _ if value.starts_with('#') => find_entity(value, world)?.into(),
        _ => parse_value(value)?,
    };

    let old = written(path.lookup(&target.read(&path.component, world)?), world);
    let new = match target {
        Target::Entity(entity) => edit_component(world, entity, &path, value, by_id_or_name)?,
        Target::Resource(ty) => edit_resource(world, ty, &path, value, by_id_or_name)?,
    };
    Ok(printable(&format!("{path} = {} (was {old})", written(path.lookup(&new), world))))
}
