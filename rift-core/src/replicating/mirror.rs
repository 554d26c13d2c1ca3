//! Writing into a client's world.

use crate::base::Entity;
use crate::storage::PoolId;
use crate::types::Name;
use crate::world::{Component, World};

/// Holds back the commands of hooks until `work` ends, so that they meet a whole tick.
pub fn as_one_operation<R>(world: &mut World, work: impl FnOnce(&mut World) -> R) -> R {
    world.as_one_operation(work)
}

/// Overwrites a component as a system would, or else attaches it without what it `requires`. A dead entity is left alone.
pub fn put<T: Component>(world: &mut World, entity: Entity, value: T) {
    if let Some(old) = world.get_mut::<T>(entity) {
        *old = value;
    } else if world.contains(entity) {
        world.attach_alone(entity, value);
    }
}

/// Takes an entity's name away, if it has one.
pub fn remove_name(world: &mut World, entity: Entity) {
    if world.contains(entity)
        && let Some(name) = world.take::<Name>(PoolId::NAME, entity)
    {
        world.parts_mut().0.names.remove(&name.0);
    }
}
