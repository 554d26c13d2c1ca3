//! Calling `on_attach` and `on_detach`, and applying what they queue.

use std::marker::PhantomData;

use super::component::DetachHook;
use super::{Component, Placing, Stop, World};
use crate::base::{Entity, Error, FirstPanic, Result, ToList, Unshared, sort_by, without_paths};
use crate::command::{Commands, IdleQueue, Slots};
use crate::storage::{Entities, Footprint, PoolId, PoolList};

/// In one operation, hooks that fire again in later rounds may queue this many commands, and `COMMANDS_PER_ENTITY` more
/// for each entity in the world and each command of the first round. Past that they are taken to be endless.
const BASE_COMMANDS: usize = 100_000;
const COMMANDS_PER_ENTITY: usize = 16;

#[derive(Default)]
pub(super) struct Hooks {
    queue: IdleQueue,
    /// Swapped with `queue` for each round.
    spare: IdleQueue,
    /// Whether the running operation has commands to apply or a panic to pass on before it returns.
    needs_flush: bool,
    /// A panic of a hook or a `Drop`, held back so that the operation can finish.
    panics: Unshared<FirstPanic>,
    round: usize,
    /// The components whose hooks have queued commands, with the first and the last round in which they did.
    issuers: Vec<(&'static str, usize, usize)>,
    /// How many commands they have queued after their first rounds.
    repeats: usize,
}

impl Hooks {
    fn call(&mut self, entities: &Entities, component: &'static str, hook: &dyn Fn(&Commands<'_>)) {
        self.needs_flush = true;
        let queue = self.queue.get();
        let before = queue.get_mut().command_count();
        self.panics.get().catch(|| hook(&Commands::new(queue, 0, &Slots::of(entities))));
        let queued = queue.get_mut().command_count() - before;
        match self.issuers.iter_mut().find(|(name, ..)| *name == component) {
            _ if queued == 0 => {}
            Some((_, first, _)) if *first == self.round => {}
            Some((.., last)) => (*last, self.repeats) = (self.round, self.repeats + queued),
            None => self.issuers.push((component, self.round, self.round)),
        }
    }

    pub fn release_memory(&mut self) {
        self.queue.release_memory();
        self.spare.release_memory();
    }

    /// The components whose hooks still queue commands in the later half of the rounds.
    fn runaway(&self) -> Error {
        let culprits = self.issuers.iter().filter(|&&(_, first, last)| last > first && 2 * last >= self.round);
        let mut components = culprits.map(|(name, ..)| without_paths(name)).to_list();
        sort_by(&mut components, String::cmp);
        Error::RunawayHooks { components }
    }
}

/// The calls of a component's hooks. Constants choose them, so that a debug build compiles none for a type without hooks.
pub(super) struct HookCalls<T>(PhantomData<T>);

impl<T: Component> HookCalls<T> {
    pub const ON_ATTACH: Option<fn(&mut World, Entity, PoolId)> =
        if T::ON_ATTACH.is_some() { Some(World::call_attach_hook::<T>) } else { None };
    pub const ON_DETACH: Option<fn(&mut World, Entity, &T)> =
        if T::ON_DETACH.is_some() { Some(World::call_detach_hook::<T>) } else { None };
}

impl World {
    fn call_attach_hook<T: Component>(&mut self, entity: Entity, pool: PoolId) {
        if let (Some(hook), Some(value)) = (T::ON_ATTACH, self.data.storage.pool(pool).get(entity.slot)) {
            self.deferred.hooks.call(&self.data.storage.entities, std::any::type_name::<T>(), &|commands| {
                hook(entity, value, commands)
            });
            self.hold_slots_for_hooks();
        }
    }

    fn call_detach_hook<T: Component>(&mut self, entity: Entity, value: &T) {
        let Some(hook) = T::ON_DETACH else { return };
        self.deferred
            .hooks
            .call(&self.data.storage.entities, std::any::type_name::<T>(), &|commands| hook(entity, value, commands));
        self.hold_slots_for_hooks();
    }

    /// For the value that the entity has in this pool, if any.
    pub(super) fn call_detach_hook_in(&mut self, pool: PoolId, entity: Entity, placing: &Placing) {
        let Some(DetachHook(hook)) = placing.on_detach else { return };
        let (pool, entities) = (self.data.storage.pool(pool), &self.data.storage.entities);
        let Some(value) = pool.value(entity.slot) else { return };
        self.deferred.hooks.call(entities, pool.info().full_name, &|commands| hook(entity, value, commands));
        self.hold_slots_for_hooks();
    }

    /// The operation may spawn before the hooks' commands apply, and must not take a slot that `id()` has promised.
    fn hold_slots_for_hooks(&mut self) {
        self.deferred.hooks.queue.get().get_mut().hold_slots(&mut self.data.storage.entities);
    }

    /// In the order of the types' names, because the order of pools differs after a load.
    pub(super) fn call_detach_hooks(&mut self, entity: Entity, footprint: Footprint) {
        let (storage, hooks) = (&self.data.storage, &self.deferred.pool_notes.on_detach);
        let mut hooked = PoolList::new();
        footprint.for_each(storage.pool_count(), |id| {
            if hooks[id.index()].is_some() && storage.pool(id).members().contains(entity.slot) {
                hooked.push(id);
            }
        });
        let name_of = |id: &PoolId| (storage.pool(*id).info().full_name, storage.pool(*id).label());
        sort_by(&mut hooked, |a, b| name_of(a).cmp(&name_of(b)));
        for &id in hooked.as_slice() {
            let (pool, hook) = (storage.pool(id), self.deferred.pool_notes.on_detach[id.index()]);
            if let (Some(DetachHook(hook)), Some(value)) = (hook, pool.value(entity.slot)) {
                let call = |commands: &Commands<'_>| hook(entity, value, commands);
                self.deferred.hooks.call(&storage.entities, pool.info().full_name, &call);
            }
        }
        self.hold_slots_for_hooks();
    }

    pub(super) fn take_held_panic(&mut self) -> FirstPanic {
        std::mem::take(self.deferred.hooks.panics.get())
    }

    /// Drops a value that an operation has replaced or taken out.
    #[inline]
    pub(super) fn discard<T>(&mut self, value: T) {
        // A constant chooses, so that a debug build compiles no catch for a type without a `Drop`.
        if let Some(drop) =
            const { if std::mem::needs_drop::<T>() { Some(Self::drop_caught::<T> as fn(&mut Self, T)) } else { None } }
        {
            drop(self, value);
        }
    }

    #[inline]
    fn drop_caught<T>(&mut self, value: T) {
        self.hold_panic_of(|_| drop(value));
    }

    /// Lets the running operation finish before the panic, if there was one, unwinds from its flush.
    #[inline]
    pub(super) fn hold_panic(&mut self, panics: FirstPanic) {
        if panics.is_held() {
            self.deferred.hooks.panics.get().merge(panics);
            self.deferred.hooks.needs_flush = true;
        }
    }

    #[inline]
    pub(super) fn hold_panic_of(&mut self, user_code: impl FnOnce(&mut Self)) {
        let mut panics = FirstPanic::default();
        panics.catch(|| user_code(self));
        self.hold_panic(panics);
    }

    /// Ends an operation: applies what its hooks queued, and what that makes other hooks queue.
    #[inline]
    pub(crate) fn flush_hooks(&mut self) -> Result<()> {
        if self.deferred.hooks.needs_flush {
            std::hint::cold_path();
            return self.apply_hook_commands();
        }
        Ok(())
    }

    /// Ends an operation that returns no `Result`.
    #[inline]
    pub(crate) fn flush_hooks_or_report(&mut self) {
        if self.deferred.hooks.needs_flush {
            let result = self.apply_hook_commands();
            self.report(result);
        }
    }

    /// Holds back the commands of hooks until `work` ends.
    #[cfg(any(feature = "reflect", feature = "net"))]
    pub(crate) fn as_one_operation<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        let holding = self.mark_applying_hooks();
        let result = work(self);
        drop(holding);
        self.flush_hooks_or_report();
        result
    }

    fn apply_hook_commands(&mut self) -> Result<()> {
        // An operation inside a round leaves its hooks' commands to the next round, so that a chain needs no stack.
        let Some(_applying) = self.mark_applying_hooks() else { return Ok(()) };
        let first_round = self.deferred.hooks.queue.get().get_mut().command_count();
        let limit = BASE_COMMANDS + COMMANDS_PER_ENTITY * (self.len() + first_round);
        let mut error = None;
        while std::mem::take(&mut self.deferred.hooks.needs_flush) {
            let mut round = self.deferred.hooks.queue.take();
            let hooks = &mut self.deferred.hooks;
            hooks.queue.put_back(hooks.spare.take());
            if self.deferred.hooks.repeats > limit {
                error = Some(self.deferred.hooks.runaway());
                let mut panics = FirstPanic::default();
                round.get_mut().abandon(self, &mut panics);
                self.deferred.hooks.panics.get().merge(panics);
                break;
            }
            self.deferred.hooks.round += 1;
            let mut panics = FirstPanic::default();
            let outcome = round.get_mut().apply_past_panics(self, &mut panics);
            self.hold_panic(panics);
            self.deferred.hooks.spare.put_back(round);
            if outcome.stop {
                let status = self.status_mut();
                (status.stop, status.hook_asked_to_stop) = (Stop::ByTick, true);
            }
            error = error.or(outcome.failure.map(|cause| Error::HookFailed { cause }));
        }
        self.deferred.hooks.issuers.clear();
        (self.deferred.hooks.round, self.deferred.hooks.repeats) = (0, 0);
        let panics = self.take_held_panic();
        if panics.is_held() {
            // The caller gets the panic, so the error goes to the next tick.
            self.report(error.take().map_or(Ok(()), Err));
        }
        panics.resume();
        error.map_or(Ok(()), Err)
    }

    /// Drops the commands that are left when a panic got past an operation.
    pub(crate) fn forget_hook_commands(&mut self, panics: &mut FirstPanic) {
        let mut hooks = std::mem::take(&mut self.deferred.hooks);
        if hooks.needs_flush {
            hooks.queue.get().get_mut().abandon(self, panics);
        }
    }
}
