//! Looking at a world as it would be had nobody emitted an event since the last tick.

use crate::event::Channel;
use crate::types::Values;
use crate::world::World;

/// Holds the inputs that were taken out of a world, and puts them back even if the user's `Serialize` panics.
struct Aside<'w> {
    world: &'w mut World,
    /// Each with the index of its queue.
    inputs: Vec<(usize, Values)>,
}

impl Drop for Aside<'_> {
    fn drop(&mut self) {
        let queues = self.world.parts_mut().0.events.queues_mut();
        for (index, values) in &mut self.inputs {
            values.move_to(0..values.len(), &mut queues[*index].live);
        }
    }
}

/// Calls `read` while the world lacks the events that were emitted since the last call of a loop.
pub fn without_inputs<R>(world: &mut World, read: impl FnOnce(&World) -> R) -> R {
    let mut inputs = Vec::new();
    for (index, queue) in world.parts_mut().0.events.queues_mut().iter_mut().enumerate() {
        let rows = queue.unsealed();
        if matches!(queue.channel, Channel::User(_)) && !rows.is_empty() {
            let mut values = Values::new(queue.live.info());
            queue.live.move_to(rows, &mut values);
            inputs.push((index, values));
        }
    }
    read(Aside { world, inputs }.world)
}
