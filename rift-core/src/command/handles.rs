use std::cell::RefCell;

use super::deferred::Deferred;
use super::{Aim, Command, EntityLater, Later, Queue, Slots};
use crate::base::{Cause, Entity, Result};
use crate::storage::LazyGeneration;
use crate::timer::Delay;
use crate::types::{Event, Resource};
use crate::world::{Bundle, Component, Relation, World};

/// Queues changes to the world. They apply when the system ends, in the order written, issuer by issuer.
///
/// A command aimed at an entity or a component that is gone by then does nothing.
///
/// ```
/// use rift::prelude::*;
///
/// #[derive(Component)] struct Coin;
///
/// // A body has `commands` in scope, and can pass it to a helper.
/// fn drop_loot(commands: &Commands, coins: usize) {
///     for _ in 0..coins {
///         commands.spawn(Coin);
///     }
/// }
/// system! { OpenChest { run { drop_loot(commands, 3); } } }
///
/// let mut world = World::new();
/// OpenChest::run_once(&mut world)?;
/// assert_eq!(world.query::<&Coin>().count(), 3);
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Commands<'a> {
    queue: &'a RefCell<Queue>,
    issuer: u32,
    slots: &'a Slots<'a>,
}

/// Queues changes to one entity: `entity` in a body, or `commands.entity(e)`.
///
/// ```
/// use rift::prelude::*;
///
/// #[derive(Component)] struct Egg;
/// #[derive(Component)] struct Chick;
///
/// fn hatch(egg: EntityCommands) {
///     egg.remove::<Egg>();
///     egg.add(Chick);
/// }
/// system! { Hatch(Egg) { run { hatch(entity); } } }
///
/// let mut world = World::new();
/// let bird = world.spawn(Egg);
/// Hatch::run_once(&mut world)?;
/// assert!(world.has::<Chick>(bird) && !world.has::<Egg>(bird));
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct EntityCommands<'a> {
    commands: Commands<'a>,
    target: Target<'a>,
}

#[derive(Clone, Copy)]
enum Target<'a> {
    /// The generation is fetched only when it is needed, which keeps a load out of every turn.
    Current(u32, LazyGeneration<'a>),
    Other(Entity),
}

/// An entity that `commands.spawn` has queued.
///
/// ```
/// use rift::prelude::*;
///
/// #[derive(Component)] struct Knight;
/// #[derive(Component)] struct Sword;
///
/// system! { Arm(Knight) { run { commands.spawn(Sword).child_of(entity.id()); } } }
///
/// let mut world = World::new();
/// let knight = world.spawn(Knight);
/// Arm::run_once(&mut world)?;
/// assert!(world.has::<Sword>(world.children(knight)[0]));
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct SpawnCommands<'a> {
    queue: &'a RefCell<Queue>,
    record: usize,
    slots: &'a Slots<'a>,
}

struct Call<F>(F);

impl<F: FnOnce(&mut World, Aim) + Send + 'static> Command for Call<F> {
    #[inline]
    fn apply(self, world: &mut World, aim: Aim) {
        self.0(world, aim);
    }
}

struct Emit<E>(E);

impl<E: Event> Command for Emit<E> {
    fn apply(self, world: &mut World, _: Aim) {
        world.emit(self.0);
    }

    #[inline]
    fn apply_all(events: impl ExactSizeIterator<Item = Self>, world: &mut World, _: Aim) {
        world.parts_mut().0.events.live_mut::<E>().extend(events.map(|event| event.0));
    }
}

#[inline]
fn in_use(queue: &RefCell<Queue>) -> std::cell::RefMut<'_, Queue> {
    let mut queue = queue.borrow_mut();
    queue.used = true;
    queue
}

/// Out of line, so that a body's rare command does not crowd its loop.
#[inline(never)]
fn push_call(queue: &RefCell<Queue>, issuer: u32, target: Option<Entity>, call: impl Command) -> usize {
    let tape = &mut in_use(queue).tape;
    tape.push(issuer, target, call);
    tape.len() - 1
}

#[inline(never)]
fn push_event<E: Event>(queue: &RefCell<Queue>, issuer: u32, event: Emit<E>) {
    let mut queue = in_use(queue);
    if queue.in_order {
        queue.tape.push_open(issuer, event);
    } else {
        queue.tape.push(issuer, None, event);
    }
}

impl<'a> Commands<'a> {
    #[inline(always)]
    pub(crate) fn new(queue: &'a RefCell<Queue>, issuer: u32, slots: &'a Slots<'a>) -> Self {
        Self { queue, issuer, slots }
    }

    /// Returns the record's index.
    #[inline(always)]
    pub(super) fn push(&self, target: Option<Entity>, call: impl FnOnce(&mut World, Aim) + Send + 'static) -> usize {
        push_call(self.queue, self.issuer, target, Call(call))
    }

    /// Spawns an entity.
    #[inline]
    pub fn spawn<B: Bundle>(&self, bundle: B) -> SpawnCommands<'a> {
        let record = self.push(None, |world, aim| world.spawn_for_command(bundle, aim));
        SpawnCommands { queue: self.queue, record, slots: self.slots }
    }

    /// Queues a call that may spawn several entities. It gets the handle that `id()` has promised, if any, for the one that it
    /// returns.
    pub(crate) fn spawn_by(
        &self,
        spawn: impl FnOnce(&mut World, Option<Entity>) -> Result<Option<Entity>> + Send + 'static,
    ) -> SpawnCommands<'a> {
        let record = self.push(None, |world, aim| {
            let parent = aim.target.filter(|&parent| world.contains(parent));
            let result = world.lend(|world| spawn(world, aim.reserved)).and_then(|child| match child.zip(parent) {
                Some((child, parent)) if world.contains(child) && world.contains(parent) => {
                    world.set_parent(child, parent)
                }
                _ => Ok(()),
            });
            world.report(result);
        });
        SpawnCommands { queue: self.queue, record, slots: self.slots }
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
            push_event(self.queue, self.issuer, event);
        }
    }

    /// Sets a timer: `commands.after(10).emit(Dawn)`. The delay is a number of ticks or a `Duration`.
    #[inline]
    pub fn after(&self, delay: impl Into<Delay>) -> Later<'a> {
        Later::new(*self, delay.into())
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
        in_use(self.queue).fail(self.issuer, cause);
    }

    /// Ends `run` after this tick, and sets `world.stopped()`.
    #[inline]
    pub fn stop(&self) {
        in_use(self.queue).stop = true;
    }
}

impl SpawnCommands<'_> {
    /// Makes the new entity the last child of `parent`, if that is still alive.
    pub fn child_of(&self, parent: Entity) {
        self.queue.borrow_mut().tape.aim_mut(self.record).target = Some(parent);
    }

    /// The new entity's handle. It is alive once the spawn applies, and is the same on any number of threads.
    ///
    /// In a parallel system the call waits until the turns of all earlier entities are over.
    pub fn id(&self) -> Entity {
        self.queue.borrow_mut().handle_of(self.record, self.slots)
    }
}

impl<'a> EntityCommands<'a> {
    #[inline(always)]
    pub(crate) fn current(commands: Commands<'a>, slot: u32, generation: LazyGeneration<'a>) -> Self {
        Self { commands, target: Target::Current(slot, generation) }
    }

    /// The entity's handle.
    #[inline(always)]
    pub fn id(&self) -> Entity {
        match self.target {
            Target::Current(slot, generation) => Entity { slot, generation: generation.get() },
            Target::Other(entity) => entity,
        }
    }

    #[inline(always)]
    pub(crate) fn push(&self, call: impl FnOnce(&mut World, Entity) -> Result<()> + Send + 'static) {
        self.commands.push(Some(self.id()), |world, aim| {
            if let Some(entity) = aim.target
                && world.contains(entity)
            {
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

    /// Removes a component, or each one of a tuple.
    #[inline(always)]
    pub fn remove<B: Bundle>(&self) {
        let remove = World::remove_all::<B>;
        // As a pointer, the removals of all types are one kind of command, which a debug build compiles once.
        #[cfg(debug_assertions)]
        let remove: fn(&mut World, Entity) -> Result<()> = remove;
        self.push(remove);
    }

    /// Sets a timer, which dies with the entity: `entity.after(3).remove::<Stunned>()`. The delay is a number of ticks or a
    /// `Duration`.
    #[inline]
    pub fn after(&self, delay: impl Into<Delay>) -> EntityLater<'a> {
        EntityLater::new(*self, delay.into())
    }

    /// Relates the entity to `target`, as [`World::relate`] does. If either is dead by then, it does nothing.
    #[inline(always)]
    pub fn relate<R: Relation>(&self, relation: R, target: Entity) {
        self.push(
            move |world, source| if world.contains(target) { world.relate(source, relation, target) } else { Ok(()) },
        );
    }

    /// Ends the pair with `target`, if there is one.
    #[inline(always)]
    pub fn unrelate<R: Relation>(&self, target: Entity) {
        self.push(move |world, source| {
            world.unrelate::<R>(source, target);
            Ok(())
        });
    }

    /// Ends the pairs with all of the entity's targets. Those with its sources stay, unless the relation is symmetric.
    #[inline(always)]
    pub fn unrelate_all<R: Relation>(&self) {
        self.push(World::unrelate_all::<R>);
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
