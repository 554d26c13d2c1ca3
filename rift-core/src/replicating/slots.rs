//! The numbers behind handles, and other facts that no program sees.

use std::any::TypeId;
use std::num::NonZeroU32;

use crate::base::{BitSet, Entity, EntityId};
use crate::storage::PoolId;
use crate::types::{Resource, TypeInfo};
use crate::world::World;

/// A handle's slot.
#[inline]
pub fn slot_of(entity: Entity) -> u32 {
    entity.slot
}

/// A handle's generation.
#[inline]
pub fn generation_of(entity: Entity) -> NonZeroU32 {
    entity.generation
}

/// The handle with these two numbers.
#[inline]
pub fn handle(slot: u32, generation: NonZeroU32) -> Entity {
    Entity { slot, generation }
}

/// A handle that is dead in any world of up to 2³¹ slots. Two living entities never get the same, so a set of handles
/// keeps its size.
pub fn dead_handle(entity: Entity) -> Entity {
    Entity { slot: entity.slot | 1 << 31, ..entity }
}

/// The entity that lives in a slot.
#[inline]
pub fn entity_at(world: &World, slot: u32) -> Option<(Entity, EntityId)> {
    let entities = &world.data().storage.entities;
    entities.alive().contains(slot).then(|| (entities.at(slot), entities.ids()[slot as usize]))
}

/// The slots that have `Inactive`.
#[inline]
pub fn inactive_slots(world: &World) -> &BitSet {
    world.data().storage.pool(PoolId::INACTIVE).members()
}

/// The saved name and the version of a type that is marked `serializable`.
pub fn saved_as(info: &'static TypeInfo) -> Option<(&'static str, u32)> {
    info.codec.as_ref().map(|codec| (&*codec.name, codec.version))
}

/// A hash of a resource that is marked `serializable`. It costs nothing unless the resource was borrowed mutably.
pub fn resource_digest<R: Resource>(world: &World) -> Option<u64> {
    let resources = &world.data().resources;
    let cell = resources.cell(resources.find(TypeId::of::<R>())?);
    cell.info().codec.as_ref().and_then(|_| resources.digest(cell.info()).ok())
}
