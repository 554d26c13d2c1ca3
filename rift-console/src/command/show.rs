//! `show` and `resources`.

use rift_core::__private::{Reflected, ReflectedRelation, timers_of};
use rift_core::{Children, Entity, Name, Parent, World};
use rift_scene::__private::{FieldPath, printable, timer_in_words};
use rift_scene::{Archetype, SceneQuery, SceneWorld, Value};

use super::target::{Target, find_entity, title, written};
use super::words::split_word;
use super::{Refusal, Result};
use crate::limits::ROWS;

pub fn run(text: &str, world: &World) -> Result<String> {
    let lines = match split_word(text) {
        ("" | "resource", "") => return Err(Refusal::new("write `show ENTITY`, or `show resource PATH`")),
        (word, "") => whole_entity(find_entity(word, world)?, world)?,
        (word, path) => {
            let path = FieldPath::parse(path)?;
            let whole = Target::find(word, &path, world)?.read(&path.component, world)?;
            let value = path.lookup(&whole).ok_or_else(|| {
                let known = whole.as_table().into_iter().flat_map(|table| table.iter().map(|(key, _)| key));
                Refusal::suggesting(&format!("there is no `{path}`"), &path.keys().join("."), known)
            })?;
            assignments(&path, value, world)
        }
    };
    Ok(joined(lines))
}

pub fn resources(world: &World) -> String {
    let name = |ty: Reflected| ty.saved_name().map_or_else(|| hidden(ty), str::to_owned);
    let mut lines: Vec<_> = Reflected::resources_of(world).map(name).collect();
    lines.sort();
    joined(lines)
}

/// No name or key in a line can break it in two.
fn joined(lines: Vec<String>) -> String {
    lines.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n")
}

fn hidden(ty: Reflected) -> String {
    format!("{} (not serializable)", ty.0.name())
}

/// A line for each field of a table, and one for any other value.
fn assignments(path: &FieldPath, value: &Value, world: &World) -> Vec<String> {
    let line = |path: &FieldPath, value| format!("{path} = {}", written(Some(value), world));
    match value.as_table().filter(|table| !table.is_empty()) {
        Some(table) => table.iter().map(|(key, field)| line(&path.join(key), field)).collect(),
        None => vec![line(path, value)],
    }
}

fn whole_entity(entity: Entity, world: &World) -> Result<Vec<String>> {
    let mut lines = vec![title(entity, world)];
    lines.extend(world.get::<Archetype>(entity).map(|archetype| format!("archetype {}", archetype.as_str())));
    for name in world.component_names(entity) {
        // One component that fails to serialize should not hide the others.
        match Target::Entity(entity).read(name, world) {
            Ok(value) => lines.extend(assignments(&FieldPath::parse(&SceneQuery::quote(name))?, &value, world)),
            Err(Refusal(reason)) => lines.push(format!("{name}: {reason}")),
        }
    }
    let is_shown =
        |ty: &Reflected| ty.saved_name().is_some() || ty.is::<Name>() || ty.is::<Parent>() || ty.is::<Children>();
    let mut others: Vec<_> = Reflected::components_of(world, entity).filter(|(ty, _)| !is_shown(ty)).collect();
    others.sort_by_key(|(ty, _)| ty.0.name());
    lines.extend(others.into_iter().map(|(ty, _)| hidden(ty)));

    lines.extend(world.parent(entity).map(|parent| format!("parent -> {}", title(parent, world))));
    lines.extend(capped(world.children(entity).iter().map(|&child| format!("parent <- {}", title(child, world)))));
    for relation in ReflectedRelation::all_in(world) {
        lines.extend(pairs(relation, entity, world));
    }
    let timers = timers_of(world, entity).into_iter();
    lines.extend(capped(timers.map(|(wait, effect)| format!("timer: {}", timer_in_words(wait, &effect)))));
    Ok(lines)
}

/// With the arrows of the query language.
fn pairs(relation: ReflectedRelation, entity: Entity, world: &World) -> Vec<String> {
    let name = relation.data().saved_name().map_or_else(|| relation.data().0.name(), str::to_owned);
    let mut lines = capped(relation.pairs(world, entity).map(|(target, data)| {
        let data = data.ok().filter(|data| data.as_table().is_none_or(|table| !table.is_empty()));
        let data = data.map(|data| format!(" with {}", written(Some(&data), world)));
        format!("{name} -> {}{}", title(target, world), data.unwrap_or_default())
    }));
    if !relation.rules().is_symmetric {
        let sources = relation.sources(world, entity).into_iter();
        lines.extend(capped(sources.map(|source| format!("{name} <- {}", title(source, world)))));
    }
    lines
}

fn capped(lines: impl ExactSizeIterator<Item = String>) -> Vec<String> {
    let more = lines.len().saturating_sub(ROWS);
    lines.take(ROWS).chain((more > 0).then(|| format!("… and {more} more"))).collect()
}
