//! Reading and writing values whose type is known only by its saved name, for scenes and editors.

#![allow(missing_docs, reason = "only `Value` and `Table` are a public interface")]

mod fault;
mod fields;
mod from_value;
mod labelled;
mod merge;
mod prefab;
mod recipe;
mod reflected;
mod relation;
mod timers;
mod to_value;
mod trace;
#[warn(missing_docs)]
mod value;

use std::num::NonZeroU32;

pub use fault::{Fault, FaultKind, UnknownField};
pub use fields::FieldShape;
pub use labelled::{get_labelled, insert_labelled, take_labelled};
pub use prefab::{Template, spawn_bare};
pub(crate) use reflected::Mirror;
pub use reflected::{Held, Parsed, Reflected};
pub use relation::ReflectedRelation;
pub use timers::{EntityTimer, TimerChange, TimerEffect, TimerWait, copy_timers_of, loop_count, timers_of};
pub use to_value::{SOME, ToValue};
pub use trace::ValueShape;
pub use value::{Table, Value};

use crate::base::{Entity, EntityId};
use crate::world::World;

/// Finds the entity that a name in a value stands for.
pub type Resolve<'a> = &'a dyn Fn(&str) -> Option<Entity>;

/// Stands for the `index`th of some entities that are not spawned yet.
pub fn placeholder_entity(index: u32) -> Entity {
    Entity { slot: index, generation: NonZeroU32::MAX }
}

/// A handle that is alive in no world. Each number gives another.
pub fn despawned_entity(number: NonZeroU32) -> Entity {
    Entity { slot: u32::MAX, generation: number }
}

/// The highest id that the world has issued, or 0.
pub fn last_id(world: &World) -> u64 {
    world.data().storage.entities.last_id()
}

/// Counts every id up to `id` as issued.
pub fn skip_ids_through(world: &mut World, id: EntityId) {
    world.parts_mut().0.storage.entities.skip_ids_through(id);
}

/// Every living entity, inactive ones too, in entity order.
pub fn all_entities(world: &World) -> impl Iterator<Item = Entity> {
    world.data().storage.entities.alive().iter().map(|slot| world.data().storage.entities.at(slot))
}

/// Roughly what a snapshot takes. It leaves out whatever the values own on the heap, and costs a look at every pool.
pub fn approximate_bytes(world: &World) -> usize {
    const PER_SLOT: usize = 24;
    const PER_MEMBER: usize = 8;
    let lasting = world.data().storage.pools().map(|(_, pool)| pool).filter(|pool| !pool.info().transient);
    let values = lasting.map(|pool| pool.members().len() * (pool.info().shape.size() + PER_MEMBER));
    let resources = Reflected::resources_of(world).filter(|ty| !ty.is_transient()).map(|ty| ty.0.shape.size());
    values.chain(resources).sum::<usize>() + world.data().storage.entities.slot_count() * PER_SLOT
}

/// Runs `work` as one operation: the commands of its hooks wait until it ends.
pub fn as_one_operation<R>(world: &mut World, work: impl FnOnce(&mut World) -> R) -> R {
    world.as_one_operation(work)
}

/// serde does not say what an absent value would have held, and `""` means none only for an entity.
fn is_optional_entity<T: ?Sized>() -> bool {
    std::any::type_name::<T>().trim_start_matches('&') == std::any::type_name::<Option<Entity>>()
}
