//! Answering a query.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use hashbrown::HashSet;
use rift_core::__private::all_entities;
use rift_core::{Entity, Name, World};

use super::{Answer, Condition, Direction, Operand, Operator, SceneQuery};
use crate::live::{RelationKind, component_names, has_component};
use crate::{Archetype, Result, Value};

impl SceneQuery {
    /// Asks the world as it is now, inactive entities included. It costs a scan for each comparison, and a sort.
    ///
    /// # Errors
    ///
    /// If a Rust component that the query reads fails to serialize, or shares its saved name with another.
    pub fn run(&self, world: &World) -> Result<Answer> {
        self.__answer(world, self.__keep(world, all_entities(world).collect())?)
    }

    /// Those of `entities` that meet the condition. With it a tool can spread a scan over several frames.
    #[doc(hidden)]
    pub fn __keep(&self, world: &World, entities: Vec<Entity>) -> Result<Vec<Entity>> {
        match &self.condition {
            Some(condition) => condition.keep(world, entities),
            None => Ok(entities),
        }
    }

    /// Whether it asks for all the entities that meet its condition, and for no order.
    #[doc(hidden)]
    pub fn __only_filters(&self) -> bool {
        !self.wants_components && self.order.is_empty() && self.limit.is_none()
    }

    /// The answer, given the entities that meet the condition.
    #[doc(hidden)]
    pub fn __answer(&self, world: &World, mut found: Vec<Entity>) -> Result<Answer> {
        let limit = self.limit.unwrap_or(usize::MAX);
        if self.wants_components {
            let mut names = BTreeSet::new();
            found.into_iter().for_each(|entity| names.extend(component_names(world, entity)));
            return Ok(Answer::Components(names.into_iter().take(limit).map(str::to_owned).collect()));
        }
        found.sort_by_cached_key(|&entity| {
            let name = world.get::<Name>(entity);
            (name.is_none(), name, world.id_of(entity))
        });
        // Each sort is stable, so the first key goes last.
        for (operand, direction) in self.order.iter().rev() {
            let keyed = found.iter().map(|&entity| Ok((operand.value_of(world, entity)?, entity)));
            let mut keyed = keyed.collect::<Result<Vec<_>>>()?;
            keyed.sort_by(|a, b| sort_order(a.0.as_ref(), b.0.as_ref(), *direction));
            found = keyed.into_iter().map(|(_, entity)| entity).collect();
        }
        found.truncate(limit);
        Ok(Answer::Entities(found))
    }
}

impl Condition {
    /// Those of `entities` for which it holds, in their order.
    pub(super) fn keep(&self, world: &World, mut entities: Vec<Entity>) -> Result<Vec<Entity>> {
        match self {
            Self::All(parts) => parts.iter().try_fold(entities, |left, part| part.keep(world, left)),
            Self::Any(parts) => {
                let failing =
                    |left: Vec<Entity>, part: &Self| part.keep(world, left.clone()).map(|kept| minus(left, &kept));
                let failed = parts.iter().try_fold(entities.clone(), failing)?;
                Ok(minus(entities, &failed))
            }
            Self::Not(inner) => inner.keep(world, entities.clone()).map(|kept| minus(entities, &kept)),
            Self::Under(name, _) => {
                let below: HashSet<Entity> =
                    world.by_name(name).into_iter().flat_map(|root| world.descendants(root)).collect();
                entities.retain(|entity| below.contains(entity));
                Ok(entities)
            }
            Self::Join(join) => join.keep(world, entities),
            Self::Holds(operand) => match operand.relation(world)? {
                Some(relation) => those(entities, |entity| Ok(relation.has_targets(world, entity))),
                None => those(entities, |entity| {
                    Ok(operand.is_present(world, entity)?
                        || operand.value_of(world, entity)?.is_some_and(|it| it != false.into()))
                }),
            },
            Self::Compare(operand, operator, literal) => those(entities, |entity| {
                let is_present = literal.as_bool().is_some() && operand.is_present(world, entity)?;
                let value = if is_present { Some(true.into()) } else { operand.value_like(literal, world, entity)? };
                Ok(value.is_some_and(|value| operator.holds(&value, literal)))
            }),
        }
    }
}

fn those(entities: Vec<Entity>, holds: impl Fn(Entity) -> Result<bool>) -> Result<Vec<Entity>> {
    entities.into_iter().filter_map(|entity| holds(entity).map(|holds| holds.then_some(entity)).transpose()).collect()
}

/// `some` is a subsequence of `all`.
fn minus(mut all: Vec<Entity>, some: &[Entity]) -> Vec<Entity> {
    let mut some = some.iter().peekable();
    all.retain(|entity| some.next_if_eq(&entity).is_none());
    all
}

impl Operand {
    /// The relation, if it is the bare name of one.
    pub(super) fn relation<'a>(&'a self, world: &'a World) -> Result<Option<RelationKind<'a>>> {
        match self {
            Self::Field(path, _) if path.steps.is_empty() => RelationKind::of(&path.component, world.resource()),
            _ => Ok(None),
        }
    }

    /// Whether it is a bare component that the entity has.
    fn is_present(&self, world: &World, entity: Entity) -> Result<bool> {
        match self {
            Self::Field(path, _) if path.steps.is_empty() => has_component(world, entity, &path.component),
            _ => Ok(false),
        }
    }

    /// Beside an integer, a handle counts as its entity's id.
    fn value_like(&self, literal: &Value, world: &World, entity: Entity) -> Result<Option<Value>> {
        let id_of = |entity| world.id_of(entity).map(|id| Value::Integer(id.get() as i64));
        Ok(match (self, literal) {
            (Self::Parent, Value::Integer(_)) => world.parent(entity).and_then(id_of),
            (Self::Field(path, _), Value::Integer(_)) => {
                path.value_of(world, entity)?.and_then(|value| value.as_entity().map_or(Some(value), id_of))
            }
            _ => self.value_of(world, entity)?,
        })
    }

    /// A handle counts as its entity's name.
    fn value_of(&self, world: &World, entity: Entity) -> Result<Option<Value>> {
        let name_of = |entity| world.get::<Name>(entity).map(|name| name.as_str().into());
        Ok(match self {
            Self::Name => name_of(entity),
            Self::Archetype => world.get::<Archetype>(entity).map(|archetype| archetype.as_str().into()),
            Self::Parent => world.parent(entity).and_then(name_of),
            Self::Id => world.id_of(entity).map(|id| Value::Integer(id.get() as i64)),
            Self::Field(path, _) => match path.value_of(world, entity)? {
                Some(Value::Entity(target)) => name_of(target),
                other => other,
            },
        })
    }
}

impl Operator {
    fn holds(self, value: &Value, literal: &Value) -> bool {
        let ordering = match (value, literal) {
            (Value::String(text), Value::String(part)) if self == Self::Contains => return text.contains(&**part),
            (Value::Bool(a), Value::Bool(b)) if matches!(self, Self::Equal | Self::NotEqual) => Some(a.cmp(b)),
            (Value::String(a), Value::String(b)) => Some(a.cmp(b)),
            (Value::Integer(a), Value::Integer(b)) => Some(a.cmp(b)),
            _ => value.as_f64().zip(literal.as_f64()).and_then(|(a, b)| a.partial_cmp(&b)),
        };
        ordering.is_some_and(|ordering| match self {
            Self::Equal => ordering.is_eq(),
            Self::NotEqual => ordering.is_ne(),
            Self::Less => ordering.is_lt(),
            Self::AtMost => ordering.is_le(),
            Self::Greater => ordering.is_gt(),
            Self::AtLeast => ordering.is_ge(),
            Self::Contains => false,
        })
    }
}

/// Numbers, strings, booleans, and last whatever is missing or has no order, in either direction.
fn sort_order(a: Option<&Value>, b: Option<&Value>, direction: Direction) -> Ordering {
    let rank = |value: Option<&Value>| match value {
        Some(Value::Integer(_)) => 0,
        Some(Value::Float(number)) if !number.is_nan() => 0,
        Some(Value::String(_)) => 1,
        Some(Value::Bool(_)) => 2,
        _ => 3,
    };
    // Integers too large for a float to tell apart are told apart by the second part.
    let number = |value: &Value| value.as_f64().map(|number| (number, value.as_i64().unwrap_or(number as i64)));
    rank(a).cmp(&rank(b)).then_with(|| {
        let ordering = match (a, b) {
            (Some(Value::String(a)), Some(Value::String(b))) => a.cmp(b),
            (Some(Value::Bool(a)), Some(Value::Bool(b))) => a.cmp(b),
            _ if rank(a) == 0 => a.and_then(number).partial_cmp(&b.and_then(number)).unwrap_or(Ordering::Equal),
            _ => Ordering::Equal,
        };
        if direction == Direction::Descending { ordering.reverse() } else { ordering }
    })
}
