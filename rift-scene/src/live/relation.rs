//! What a relation's name stands for, and reading its pairs.

use rift_core::__private::{ReflectedRelation, all_entities, get_labelled};
use rift_core::{Entity, World};

use super::components::RunTime;
use super::rust_type;
use crate::schema::RelationSchema;
use crate::{Result, Schemas, Value};

/// The keys of a pair that is written as a table.
pub const TARGET: &str = "target";
pub const DATA: &str = "data";
pub const ORDER: &str = "order";

/// A relation that has a Rust type, a schema or both. Without the type, an entity's pairs are a run-time component.
#[derive(Clone, Copy)]
pub struct RelationKind<'a> {
    pub name: &'a str,
    pub rust: Option<ReflectedRelation>,
    pub schema: Option<&'a RelationSchema>,
}

/// Every name of a relation that has a schema or a Rust type.
pub fn known_relations(schemas: &Schemas) -> impl Iterator<Item = &str> {
    schemas.relation_names().chain(ReflectedRelation::names().map(|name| name as &str))
}

impl<'a> RelationKind<'a> {
    /// A component of that name comes first, so that a new relation never changes what a scene means.
    pub fn of(name: &'a str, schemas: Option<&'a Schemas>) -> Result<Option<Self>> {
        if schemas.is_some_and(|schemas| schemas.component(name).is_some()) || rust_type(name)?.is_some() {
            return Ok(None);
        }
        let (rust, schema) = (ReflectedRelation::named(name)?, schemas.and_then(|schemas| schemas.relation(name)));
        Ok((rust.is_some() || schema.is_some()).then_some(Self { name, rust, schema }))
    }

    pub fn is_one(self) -> bool {
        self.rust.map_or_else(|| self.schema.is_some_and(|it| it.is_one), |it| it.rules().is_one)
    }

    pub fn is_symmetric(self) -> bool {
        self.rust.map_or_else(|| self.schema.is_some_and(|it| it.is_symmetric), |it| it.rules().is_symmetric)
    }

    pub fn targets(self, world: &World, source: Entity) -> Vec<Entity> {
        if let Some(rust) = self.rust {
            return rust.targets(world, source);
        }
        let target = |pair: &Value| pair.get(TARGET)?.as_entity().filter(|&target| world.contains(target));
        self.run_time_pairs(world, source).iter().filter_map(target).collect()
    }

    pub fn has_targets(self, world: &World, source: Entity) -> bool {
        self.rust.map_or_else(|| !self.targets(world, source).is_empty(), |rust| rust.has_targets(world, source))
    }

    /// Every entity that has a target.
    pub fn all_sources(self, world: &World) -> Vec<Entity> {
        match self.rust {
            Some(rust) => rust.all_sources(world).collect(),
            None => all_entities(world).filter(|&entity| self.has_targets(world, entity)).collect(),
        }
    }

    pub fn run_time_pairs(self, world: &World, source: Entity) -> &[Value] {
        get_labelled(world, source, self.name).and_then(|RunTime(pairs)| pairs.as_array()).unwrap_or_default()
    }
}
