//! What a zone does to its world.

use crate::base::{Entity, Result};
use crate::command::EntityCommands;
use crate::event::Channel;
use crate::parcel::Members;
pub use crate::parcel::{Importer, read_event, write_event};
use crate::types::{Event, TypeInfo};
use crate::world::World;

/// Makes each tick of any loop begin with `opening`, before the timers that are due. A restore or a load keeps it.
pub fn set_opening(world: &mut World, opening: fn(&mut World)) {
    world.set_opening(opening);
}

/// All events of a type that have not ended, whoever has seen them.
pub fn live_events<E: Event>(world: &World) -> &[E] {
    let events = &world.data().events;
    events.find(&Channel::User(TypeInfo::event::<E>())).map_or(&[], |queue| events.queue(queue).live.all().of())
}

/// An entity and all that a despawn of it would take, in entity order. There are none if it is dead.
pub fn members_of(world: &World, root: Entity) -> Vec<Entity> {
    Members::of(world, root).map_or_else(|_| Vec::new(), |members| members.handles)
}

/// Queues `work` as a command for the entity, which does nothing if that is dead by then.
pub fn defer_for(entity: &EntityCommands<'_>, work: impl FnOnce(&mut World, Entity) -> Result<()> + Send + 'static) {
    entity.push(work);
}
