//! Setting timers, and applying those that are due.

use std::any::TypeId;
use std::sync::Arc;

use super::{Bundle, Component, ComponentSink, Progress, World, check_distinct};
use crate::base::{Entity, FirstPanic, Result};
use crate::event::Channel;
use crate::storage::Storage;
use crate::timer::{Action, Delay, Due, Length, Timer, Timers};
use crate::types::{Event, TypeInfo, Values};

/// How long a timer has yet to wait, in a form that means the same in another world.
#[derive(Clone)]
pub struct Wait {
    pub length: Length,
    /// The loop whose ticks count, once one has taken the timer on.
    pub loop_name: Option<Arc<str>>,
}

/// What [`World::after`] gives. Each call sets one timer.
///
/// ```
/// use rift::prelude::*;
///
/// #[derive(Event)] struct Alarm;
///
/// system! { Wake { uses { alarms: events(Alarm) } when { !alarms.is_empty() } run { commands.stop(); } } }
/// game_loop! { Game { main(Wake) } }
///
/// let mut world = World::new();
/// world.after(3).emit(Alarm);
/// while !world.stopped() {
///     Game::tick(&mut world)?;
/// }
/// assert_eq!(world.time().tick, 3);
/// # Ok::<(), rift::Error>(())
/// ```
#[must_use = "no timer is set until one of its calls is made"]
pub struct WorldLater<'w> {
    world: &'w mut World,
    delay: Delay,
}

impl WorldLater<'_> {
    /// Spawns an entity then.
    ///
    /// # Panics
    ///
    /// If the bundle holds a type twice. No timer is set then.
    #[track_caller]
    pub fn spawn<B: Bundle>(self, bundle: B) {
        if let Err(error) = self.world.spawn_after(self.delay, bundle) {
            panic!("{error}");
        }
    }

    /// Emits an event then. Every system sees it in that tick.
    pub fn emit<E: Event>(self, event: E) {
        let event = Values::of(TypeInfo::event::<E>(), event);
        // A save finds a generic type only among those that the world has met.
        self.world.data.events.register(Channel::User(event.info()));
        self.world.timers().set(self.delay.0, None, Action::Emit(vec![event]));
    }
}

impl World {
    /// Sets a timer: `world.after(10).emit(Dawn)`. It applies at the start of that tick from now, counted in the loop that
    /// is running, or else in the next one to tick. The delay is a number of ticks or a `Duration`.
    pub fn after(&mut self, delay: impl Into<Delay>) -> WorldLater<'_> {
        WorldLater { world: self, delay: delay.into() }
    }

    /// In how many ticks a timer removes the entity's `T`: 1 if that is at the start of the next. `None` if no timer will.
    pub fn ticks_left<T: Component>(&self, entity: Entity) -> Option<u64> {
        let timers = &self.lock_tracking().timers;
        match timers.removal(entity.slot, TypeId::of::<T>()).filter(|_| self.contains(entity))? {
            Due::After(length) => Some(length.in_ticks(self.clocks.active_clock().step)),
            Due::At(name, tick) => Some(self.ticks_until(timers, name, *tick)),
        }
    }

    /// 1 for the next tick of that loop to begin.
    pub(crate) fn ticks_until(&self, timers: &Timers, loop_name: &Arc<str>, tick: u64) -> u64 {
        let begun = self.clocks.ticks_of(loop_name) + u64::from(timers.ticking.as_ref() == Some(loop_name));
        tick.saturating_sub(begun).saturating_add(1)
    }

    pub(crate) fn wait_for(&self, timers: &Timers, due: &Due) -> Wait {
        match due {
            &Due::After(length) => Wait { length, loop_name: None },
            Due::At(name, tick) => {
                Wait { length: Length::Ticks(self.ticks_until(timers, name, *tick)), loop_name: Some(name.clone()) }
            }
        }
    }

    /// Sets a timer that has begun its wait elsewhere. It keeps its loop if this world has run one of that name.
    #[cfg_attr(debug_assertions, inline)]
    pub(crate) fn resume_timer(&mut self, wait: Wait, entity: Entity, action: Action) {
        // A loop that is in the middle of a tick takes the timer on by itself, when that tick ends.
        let running = self.clocks.active_name().filter(|_| self.is_lent());
        let name = wait.loop_name.filter(|name| running != Some(name));
        let due = match name.and_then(|name| self.clocks.lasting().into_iter().find(|known| known.name == name)) {
            Some(Progress { name, clock, .. }) => {
                Due::At(name, clock.ticks.saturating_add(wait.length.in_ticks(clock.step) - 1))
            }
            None => Due::After(wait.length),
        };
        // A save finds a generic type only among those that the world has met.
        for info in action.types() {
            self.data.storage.register_info(info, None);
        }
        self.timers().set_due(due, Some(entity), action);
    }

    #[inline(always)]
    pub(crate) fn timers(&mut self) -> &mut Timers {
        &mut self.parts_mut().1.timers
    }

    /// The components of a bundle without their types, so that a snapshot or a save can hold each.
    fn take_apart<B: Bundle>(&mut self, bundle: B) -> Result<Vec<Values>> {
        struct Parts<'s>(&'s mut Storage, Vec<Values>);
        impl ComponentSink for Parts<'_> {
            fn put<T: Component>(&mut self, component: T) {
                let pool = self.0.register::<T>();
                self.1.push(Values::of(self.0.pool(pool).info(), component));
            }
        }
        check_distinct::<B>()?;
        let mut parts = Parts(&mut self.data.storage, Vec::new());
        bundle.__unpack(&mut parts);
        Ok(parts.1)
    }

    pub(crate) fn spawn_after<B: Bundle>(&mut self, delay: Delay, bundle: B) -> Result<()> {
        self.take_apart(bundle).map(|parts| self.timers().set(delay.0, None, Action::Spawn(parts)))
    }

    pub(crate) fn add_after<B: Bundle>(&mut self, delay: Delay, entity: Entity, bundle: B) -> Result<()> {
        self.take_apart(bundle).map(|parts| self.timers().set(delay.0, Some(entity), Action::Add(parts)))
    }

    pub(crate) fn remove_after<B: Bundle>(&mut self, delay: Delay, entity: Entity) {
        for pool in super::spawn::register::<B>(&mut self.data.storage) {
            let action = Action::Remove(self.data.storage.pool(pool).info());
            self.timers().set(delay.0, Some(entity), action);
        }
    }

    pub(crate) fn despawn_after(&mut self, delay: Delay, entity: Entity) {
        self.timers().set(delay.0, Some(entity), Action::Despawn);
    }

    /// Gives the timers that have no loop yet to the one with this clock, between two of its ticks.
    pub(crate) fn assign_timers(&mut self, clock: usize) {
        let Progress { name, clock, .. } = self.clocks.of_loop(clock).progress.clone();
        self.timers().assign(&name, clock.ticks, clock.step);
        self.timers().ticking = None;
    }

    /// Applies the timers that are due as a tick of the loop with this clock begins. An error or a panic of a hook does
    /// not stop the rest.
    pub(crate) fn apply_due_timers(&mut self, clock: usize, panics: &mut FirstPanic) {
        self.assign_timers(clock);
        let (progress, id) = (&self.clocks.of_loop(clock).progress, self.data.id);
        let (name, tick) = (Arc::clone(&progress.name), progress.clock.ticks);
        self.timers().ticking = Some(name.clone());
        while let Some(tickets) = self.timers().take_due(&name, tick) {
            for ticket in tickets {
                // A hook may have put another world here, to which the tickets mean nothing.
                if self.data.id != id {
                    return;
                }
                if let Some(timer) = self.timers().claim(ticket) {
                    let result = panics.catch(|| self.apply_timer(timer));
                    self.report(result.unwrap_or(Ok(())));
                }
            }
        }
    }

    fn apply_timer(&mut self, Timer { entity, action, .. }: Timer) -> Result<()> {
        match (action, entity) {
            (Action::Despawn, Some(entity)) => return self.despawn(entity),
            (Action::Add(components), Some(entity)) => return self.add_untyped(entity, components),
            (Action::Remove(info), Some(entity)) => _ = self.remove_untyped(info.id(), entity),
            (Action::Spawn(components), _) => {
                let entity = self.spawn(());
                return self.add_untyped(entity, components);
            }
            (Action::Emit(events), _) => {
                for event in events {
                    self.data.events.emit_untyped(event);
                }
            }
            (_, None) => {}
        }
        Ok(())
    }
}
