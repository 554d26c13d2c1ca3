//! One type that stands for many run-time components, each in the pool of its label. No hook fires for these.

use std::any::TypeId;
use std::sync::Arc;

use crate::base::{Entity, Result};
use crate::storage::PoolId;
use crate::types::TypeInfo;
use crate::world::{Component, World};

fn pool_of<T: Component>(world: &World, entity: Entity, label: &str) -> Option<PoolId> {
    world.data().storage.find_labelled(TypeId::of::<T>(), Some(label)).filter(|_| world.contains(entity))
}

pub fn get_labelled<'w, T: Component>(world: &'w World, entity: Entity, label: &str) -> Option<&'w T> {
    world.data().storage.pool(pool_of::<T>(world, entity, label)?).get(entity.slot)
}

pub fn insert_labelled<T: Component>(world: &mut World, entity: Entity, label: &Arc<str>, value: T) -> Result<()> {
    world.check_alive(entity)?;
    let known = pool_of::<T>(world, entity, label);
    let pool =
        known.unwrap_or_else(|| world.parts_mut().0.storage.register_info(TypeInfo::component::<T>(), Some(label)));
    world.insert(pool, entity.slot, value);
    Ok(())
}

pub fn take_labelled<T: Component>(world: &mut World, entity: Entity, label: &str) -> Option<T> {
    world.take(pool_of::<T>(world, entity, label)?, entity)
}
