//! Calling `on_attach` and `on_detach`, and applying what they queue.

use smallvec::SmallVec;

use super::Stop;
use crate::command::IdleQueue;
use crate::storage::{FirstPanic, Footprint, PoolId};
use crate::type_name::without_paths;
use crate::{Commands, Entity, Error, Result, World};

/// In one operation, hooks that fire again in later rounds may queue this many commands, and `COMMANDS_PER_ENTITY` more
/// for each entity in the world and each command of the first round. Past that they are taken to be endless.
const BASE_COMMANDS: usize = 100_000;
const COMMANDS_PER_ENTITY: usize = 16;

#[derive(Default)]
pub(super) struct Hooks {
    queue: IdleQueue,
    /// Swapped with `queue` for each round.
    spare: IdleQueue,
    have_fired: bool,
    round: usize,
    /// The components whose hooks have queued commands, with the first and the last round in which they did.
    issuers: Vec<(&'static str, usize, usize)>,
    /// How many commands they have queued after their first rounds.
    repeats: usize,
}

impl Hooks {
    fn call(&mut self, component: &'static str, hook: impl FnOnce(&Commands<'_>)) {
        self.have_fired = true;
        let queue = self.queue.get();
        let before = queue.get_mut().command_count();
        hook(&Commands::new(queue, 0));
        let queued = queue.get_mut().command_count() - before;
        match self.issuers.iter_mut().find(|(name, ..)| *name == component) {
            _ if queued == 0 => {}
            Some((_, first, _)) if *first == self.round => {}
            Some((.., last)) => (*last, self.repeats) = (self.round, self.repeats + queued),
            None => self.issuers.push((component, self.round, self.round)),
        }
    }

    /// The components whose hooks still queue commands in the later half of the rounds.
    fn runaway(&self) -> Error {
        let culprits = self.issuers.iter().filter(|&&(_, first, last)| last > first && 2 * last >= self.round);
        let mut components: Vec<String> = culprits.map(|(name, ..)| without_paths(name)).collect();
        components.sort();
        Error::RunawayHooks { components }
    }
}

impl World {
    pub(super) fn call_attach_hook<T: 'static>(&mut self, hook: crate::Hook<T>, entity: Entity, pool: PoolId) {
        if let Some(value) = self.storage.pool(pool).get(entity.slot) {
            self.hooks.call(std::any::type_name::<T>(), |commands| hook(entity, value, commands));
        }
    }

    pub(super) fn call_detach_hook<T>(&mut self, hook: crate::Hook<T>, entity: Entity, value: &T) {
        self.hooks.call(std::any::type_name::<T>(), |commands| hook(entity, value, commands));
    }

    /// In the order of the types' names, because the order of pools differs after a load.
    pub(super) fn call_detach_hooks(&mut self, entity: Entity, footprint: Footprint, panics: &mut FirstPanic) {
        let mut hooked = SmallVec::<[_; 8]>::new();
        footprint.for_each(self.storage.pool_count(), |id| {
            let pool = self.storage.pool(id);
            hooked.extend(pool.info().on_detach.zip(pool.value(entity.slot)).map(|call| (pool, call)));
        });
        hooked.sort_unstable_by_key(|(pool, _)| (pool.info().full_name, pool.label()));
        for (pool, (hook, value)) in hooked {
            panics.catch(|| self.hooks.call(pool.info().full_name, |commands| hook(entity, value, commands)));
        }
    }

    /// Ends an operation: applies what its hooks queued, and what that makes other hooks queue.
    #[inline]
    pub(super) fn settle(&mut self) -> Result<()> {
        if self.hooks.have_fired { self.apply_hook_commands() } else { Ok(()) }
    }

    /// Ends an operation that returns no `Result`.
    #[inline]
    pub(super) fn settle_or_report(&mut self) {
        if self.hooks.have_fired {
            let result = self.apply_hook_commands();
            self.report(result);
        }
    }

    /// Holds back the commands of hooks until `work` ends.
    #[cfg(feature = "reflect")]
    pub(crate) fn as_one_operation<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        let holding = self.mark_applying_hooks();
        let result = work(self);
        drop(holding);
        self.settle_or_report();
        result
    }

    fn apply_hook_commands(&mut self) -> Result<()> {
        // An operation inside a round leaves its hooks' commands to the next round, so that a chain needs no stack.
        let Some(_applying) = self.mark_applying_hooks() else { return Ok(()) };
        let first_round = self.hooks.queue.get().get_mut().command_count();
        let limit = BASE_COMMANDS + COMMANDS_PER_ENTITY * (self.len() + first_round);
        let mut error = None;
        while std::mem::take(&mut self.hooks.have_fired) {
            let mut round = self.hooks.queue.take();
            self.hooks.queue.put_back(self.hooks.spare.take());
            if self.hooks.repeats > limit {
                error = Some(self.hooks.runaway());
                break;
            }
            self.hooks.round += 1;
            let outcome = round.get_mut().drain(Some(self));
            self.hooks.spare.put_back(round);
            if outcome.stop {
                (self.stop, self.hook_asked_to_stop) = (Stop::ByTick, true);
            }
            error = error.or(outcome.failure.map(|cause| Error::HookFailed { cause }));
        }
        self.hooks.issuers.clear();
        (self.hooks.round, self.hooks.repeats) = (0, 0);
        error.map_or(Ok(()), Err)
    }

    /// Drops the commands that a panic left behind.
    pub(crate) fn forget_hook_commands(&mut self) {
        self.hooks = Hooks::default();
    }
}
