//! Putting one value as a file must state it, so that a load gives it back.
//!
//! It tries the plainest form first, and reads each as a load would until one comes back equal.

use std::num::NonZeroU32;

use hashbrown::HashMap;
use rift_core::__private::{Held, IdMap, ToValue, all_entities, last_id};
use rift_core::{Entity, EntityId, Name, World};

use super::kind::{Built, Kind, layered};
use super::marks::{self, unmarked};
use super::plan::ids_in_world;
use crate::{Result, Table, Value};

/// A component, or the data of a pair.
#[derive(Clone, Copy)]
pub enum Original<'w> {
    /// With the fields that a file gave and its type has no room for.
    Rust(Held<'w>, Option<&'w Value>),
    RunTime(&'w Value),
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// As people write it, without the fields that equal their defaults.
    Plain,
    /// With a mark for each `None` and each handle.
    Marked,
    /// And with every field.
    Whole,
}

pub struct Stating<'w> {
    world: &'w World,
    /// Those that a file must make up a name for.
    unnamed: HashMap<String, Entity>,
    despawned: HashMap<Entity, NonZeroU32>,
    into_file: IdMap,
    out_of_file: IdMap,
}

pub fn name_of(world: &World, entity: Entity) -> String {
    if let Some(name) = world.get::<Name>(entity).filter(|name| !name.is_empty()) {
        return name.to_string();
    }
    let mut name = format!("entity_{}", world.id_of(entity).map_or(0, EntityId::get));
    while world.by_name(&name).is_some() {
        name.push('_');
    }
    name
}

impl<'w> Stating<'w> {
    /// The file's ids are those of the world less `shift`.
    pub fn new(world: &'w World, shift: u64) -> Self {
        let unnamed =
            all_entities(world).filter(|&entity| world.get::<Name>(entity).is_none_or(|name| name.is_empty()));
        let own = shift + 1..=last_id(world);
        Self {
            world,
            unnamed: unnamed.map(|entity| (name_of(world, entity), entity)).collect(),
            despawned: HashMap::new(),
            out_of_file: ids_in_world(last_id(world) - shift, shift, HashMap::new()),
            into_file: IdMap::new(move |id| if own.contains(&id) { id - shift } else { id }),
        }
    }

    /// `None` if no form comes back equal. Fields are left out where `defaults` has them, so that a later change to those
    /// still reaches the entity. `kind` reads a component, and is absent for the data of a pair.
    pub fn state(
        &mut self,
        original: Original<'_>,
        kind: Option<&Kind<'_>>,
        defaults: &Value,
    ) -> Result<Option<Value>> {
        for form in [Form::Plain, Form::Marked, Form::Whole] {
            let value = match original {
                Original::RunTime(value) => value.clone(),
                Original::Rust(held, extra) => {
                    let exactness = if form == Form::Plain { ToValue::Plain } else { ToValue::Exact };
                    layered(&self.into_file.during(|| held.read(exactness))?, extra)
                }
            };
            let value = if form == Form::Plain { without_empty_fields(&value) } else { value };
            let stated = |value: &Value| value.map_leaves(&mut |leaf| self.leaf(leaf, form));
            let own = |value: Value| if form == Form::Whole { value } else { without_defaults(value, defaults) };
            // A dead handle gets another number in a new world, so the trial keeps it as it is.
            let trial = own(stated(&value));
            if self.comes_back(&layered(&trial, Some(defaults)), original, kind) {
                return Ok(Some(self.with_dead_handles_marked(&trial)));
            }
        }
        Ok(None)
    }

    fn leaf(&self, leaf: &Value, form: Form) -> Value {
        match *leaf {
            Value::None => marks::none(),
            Value::Entity(entity) if !self.world.contains(entity) => leaf.clone(),
            Value::Entity(entity) if form == Form::Plain => name_of(self.world, entity).into(),
            Value::Entity(entity) => marks::entity(&name_of(self.world, entity)),
            _ => leaf.clone(),
        }
    }

    fn with_dead_handles_marked(&mut self, value: &Value) -> Value {
        value.map_leaves(&mut |leaf| {
            let next = NonZeroU32::MIN.saturating_add(self.despawned.len() as u32);
            leaf.as_entity()
                .map_or_else(|| leaf.clone(), |dead| marks::despawned(*self.despawned.entry(dead).or_insert(next)))
        })
    }

    fn comes_back(&self, stated: &Value, original: Original<'_>, kind: Option<&Kind<'_>>) -> bool {
        let resolve = |name: &str| self.unnamed.get(name).copied().or_else(|| self.world.by_name(name));
        let built = self.out_of_file.during(|| match (kind, original) {
            (Some(kind), _) => kind.build(stated, &resolve, &mut Vec::new()),
            (None, Original::Rust(held, _)) => {
                let parsed = held.ty().parse(&*unmarked(stated, &resolve).ok()?, &resolve).ok()?;
                Some(Built::Rust(Box::new((parsed, None))))
            }
            (None, Original::RunTime(_)) => None,
        });
        match (built, original) {
            (Some(Built::Rust(built)), Original::Rust(held, _)) => held.is_same_as(&built.0),
            (Some(Built::RunTime(back)), Original::RunTime(value)) => have_same_bits(&back, value),
            // A save from before the name had a Rust type left it, and it now loads as that type.
            (Some(Built::Rust(_)), Original::RunTime(_)) => true,
            _ => false,
        }
    }
}

fn without_empty_fields(value: &Value) -> Value {
    match value {
        Value::Array(items) => Value::Array(items.iter().map(without_empty_fields).collect()),
        Value::Table(table) => {
            let filled = table.iter().filter(|(_, field)| **field != Value::None);
            Value::Table(filled.map(|(key, field)| (key.clone(), without_empty_fields(field))).collect())
        }
        leaf => leaf.clone(),
    }
}

fn without_defaults(value: Value, defaults: &Value) -> Value {
    let Value::Table(fields) = &value else { return value };
    let as_float = |value: &Value| {
        let exact = |leaf: &Value| leaf.as_f64().filter(|number| number.abs() < crate::limits::ID as f64);
        value.map_leaves(&mut |leaf| exact(leaf).map_or_else(|| leaf.clone(), Value::Float))
    };
    let own = fields
        .iter()
        .filter(|(key, field)| defaults.get(key).is_none_or(|default| as_float(default) != as_float(field)));
    own.map(|(key, field)| (key.clone(), field.clone())).collect::<Table>().into()
}

/// Unlike `==`, it tells `0.0` from `-0.0`, and takes NaN for itself.
fn have_same_bits(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Float(a), Value::Float(b)) => a.to_bits() == b.to_bits(),
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(&**b).all(|(a, b)| have_same_bits(a, b))
        }
        (Value::Table(a), Value::Table(b)) => {
            a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| a.0 == b.0 && have_same_bits(a.1, b.1))
        }
        _ => a == b,
    }
}
