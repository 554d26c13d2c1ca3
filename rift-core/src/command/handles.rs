use std::cell::RefCell;
use std::num::NonZeroU32;

use super::deferred::Deferred;
use super::{Command, Queue};
use crate::base::{Cause, Entity, Result};
use crate::types::{Event, Resource};
use crate::world::{Bundle, Component, World};

/// Queues changes to the world. They apply when the system ends, in the order written, issuer by issuer.
///
/// A command aimed at an entity or a component that is gone by then does nothing.
#[derive(Clone, Copy)]
pub struct Commands<'a> {
    queue: &'a RefCell<Queue>,
    issuer: u32,
}

/// Queues changes to one entity: `entity` in a body, or `commands.entity(e)`.
#[derive(Clone, Copy)]
pub struct EntityCommands<'a> {
    commands: Commands<'a>,
    target: Target<'a>,
}

#[derive(Clone, Copy)]
enum Target<'a> {
    /// The generation is fetched only when it is needed, which keeps a load out of every turn.
    Current(u32, &'a NonZeroU32),
    Other(Entity),
}

/// An entity that `commands.spawn` has queued.
#[derive(Clone, Copy)]
pub struct SpawnCommands<'a> {
    queue: &'a RefCell<Queue>,
    record: usize,
}

struct Call<F>(F);

impl<F: FnOnce(&mut World, Option<Entity>) + Send + 'static> Command for Call<F> {
    #[inline]
    fn apply(self, world: &mut World, target: Option<Entity>) {
        self.0(world, target);
    }
}

struct Emit<E>(E);

impl<E: Event> Command for Emit<E> {
    fn apply(self, world: &mut World, _: Option<Entity>) {
        world.emit(self.0);
    }

    #[inline]
    fn apply_all(events: impl ExactSizeIterator<Item = Self>, world: &mut World, _: Option<Entity>) {
        world.parts_mut().0.events.live_mut::<E>().extend(events.map(|event| event.0));
    }
}

impl<'a> Commands<'a> {
    #[inline(always)]
    pub(crate) fn new(queue: &'a RefCell<Queue>, issuer: u32) -> Self {
        Self { queue, issuer }
    }

    #[inline]
    fn queue(self) -> std::cell::RefMut<'a, Queue> {
        let mut queue = self.queue.borrow_mut();
        queue.used = true;
        queue
    }

    /// Out of line, so that a body's rare command does not crowd its loop. Returns the record's index.
    #[inline(never)]
    fn push(self, target: Option<Entity>, call: impl FnOnce(&mut World, Option<Entity>) + Send + 'static) -> usize {
        let tape = &mut self.queue().tape;
        tape.push(self.issuer, target, Call(call));
        tape.len() - 1
    }

    /// Spawns an entity.
    #[inline]
    pub fn spawn<B: Bundle>(&self, bundle: B) -> SpawnCommands<'a> {
        let record = self.push(None, |world, parent| world.spawn_for_command(bundle, parent));
        SpawnCommands { queue: self.queue, record }
    }

    /// Aims commands at `entity`.
    #[inline]
    pub fn entity(&self, entity: Entity) -> EntityCommands<'a> {
        EntityCommands { commands: *self, target: Target::Other(entity) }
    }

    /// Emits an event. It lives until this loop has finished the next tick.
    #[inline(always)]
    pub fn emit<E: Event>(&self, event: E) {
        let joined = self.queue.borrow_mut().tape.try_join(Emit(event));
        if let Err(event) = joined {
            self.push_event(event);
        }
    }

    #[inline(never)]
    fn push_event<E: Event>(self, event: Emit<E>) {
        let mut queue = self.queue();
        if queue.in_order {
            queue.tape.push_open(self.issuer, event);
        } else {
            queue.tape.push(self.issuer, None, event);
        }
    }

    /// Inserts a resource, replacing the one of its type.
    #[inline]
    pub fn insert_resource<R: Resource>(&self, resource: R) {
        self.defer(|world| world.insert_resource(resource));
    }

    /// Runs `work` with the whole world. It returns nothing, an `Option` to drop, or a `rift::Result<()>` whose error ends
    /// the tick.
    #[inline]
    pub fn defer<R: Deferred>(&self, work: impl FnOnce(&mut World) -> R + Send + 'static) {
        self.push(None, |world, _| {
            let result = world.lend(work).into_result();
            world.report(result);
        });
    }

    /// Ends the tick with an error, once this system has finished and its commands have applied. The first error wins.
    #[inline]
    pub fn fail(&self, error: impl Into<Cause>) {
        let cause = error.into();
        self.queue().fail(self.issuer, cause);
    }

    /// Ends `run` after this tick, and sets `world.stopped()`.
    #[inline]
    pub fn stop(&self) {
        self.queue().stop = true;
    }
}

impl SpawnCommands<'_> {
    /// Makes the new entity the last child of `parent`, if that is still alive.
    pub fn child_of(&self, parent: Entity) {
        self.queue.borrow_mut().tape.set_target(self.record, parent);
    }
}

impl<'a> EntityCommands<'a> {
    #[inline(always)]
    pub(crate) fn current(commands: Commands<'a>, slot: u32, generation: &'a NonZeroU32) -> Self {
        Self { commands, target: Target::Current(slot, generation) }
    }

    /// The entity's handle.
    #[inline(always)]
    pub fn id(&self) -> Entity {
        match self.target {
            Target::Current(slot, &generation) => Entity { slot, generation },
            Target::Other(entity) => entity,
        }
    }

    #[inline(always)]
    fn push(&self, call: impl FnOnce(&mut World, Entity) -> Result<()> + Send + 'static) {
        self.commands.push(Some(self.id()), |world, target| {
            if let Some(entity) = target.filter(|&entity| world.contains(entity)) {
                let result = call(world, entity);
                world.report(result);
            }
        });
    }

    /// Adds components, replacing those that it has.
    #[inline(always)]
    pub fn add<B: Bundle>(&self, bundle: B) {
        self.push(|world, entity| world.add(entity, bundle));
    }

    /// Removes a component.
    #[inline(always)]
    pub fn remove<T: Component>(&self) {
        self.push(|world, entity| {
            world.remove::<T>(entity);
            Ok(())
        });
    }

    /// Changes a component in place.
    #[inline(always)]
    pub fn update<T: Component>(&self, change: impl FnOnce(&mut T) + Send + 'static) {
        self.push(|world, entity| {
            world.get_mut(entity).map(change);
            Ok(())
        });
    }

    /// Despawns the entity and its descendants.
    #[inline(always)]
    pub fn despawn(&self) {
        self.push(World::despawn);
    }

    /// Makes the entity the last child of `parent`. A cycle changes nothing, and ends the tick with an error.
    #[inline(always)]
    pub fn child_of(&self, parent: Entity) {
        self.push(move |world, child| if world.contains(parent) { world.set_parent(child, parent) } else { Ok(()) });
    }

    /// Takes the entity from its parent.
    #[inline(always)]
    pub fn unparent(&self) {
        self.push(World::unparent);
    }
}
