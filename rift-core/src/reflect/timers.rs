//! What an entity's timers are going to do, and setting such timers.

use std::sync::Arc;
use std::time::Duration;

use super::{Parsed, Reflected};
use crate::base::{Entity, Result};
use crate::timer::{Action, Due, Length};
use crate::world::{Wait, World};

pub enum TimerEffect {
    Despawn,
    Remove(Reflected),
    Add(Vec<Reflected>),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum TimerWait {
    /// As `World::ticks_left` counts them.
    Ticks(u64),
    /// No loop has taken the timer on yet, so the length of a tick is unknown.
    Time(Duration),
}

impl From<Length> for TimerWait {
    fn from(length: Length) -> Self {
        match length {
            Length::Ticks(ticks) => Self::Ticks(ticks),
            Length::Time(time) => Self::Time(time),
        }
    }
}

/// An entity's pending timers, the soonest first.
pub fn timers_of(world: &World, entity: Entity) -> Vec<(TimerWait, TimerEffect)> {
    let timers = &world.lock_tracking().timers;
    let wait = |due: &Due| TimerWait::from(world.wait_for(timers, due).length);
    let effect = |action: &Action| match action {
        Action::Despawn => Some(TimerEffect::Despawn),
        Action::Remove(info) => Some(TimerEffect::Remove(Reflected(info))),
        Action::Add(values) => Some(TimerEffect::Add(values.iter().map(|value| Reflected(value.info())).collect())),
        Action::Spawn(_) | Action::Emit(_) => None,
    };
    let mut own: Vec<_> = timers.all_of(entity.slot).filter(|timer| timer.entity == Some(entity)).collect();
    own.sort_by_key(|timer| (wait(&timer.due), timer.number));
    own.into_iter().filter_map(|timer| Some((wait(&timer.due), effect(&timer.action)?))).collect()
}

/// A timer of one entity, with its values.
pub struct EntityTimer {
    pub wait: TimerWait,
    /// The loop whose ticks count. If there is none, or the world has not run it, the next one to tick does.
    pub loop_name: Option<Arc<str>>,
    pub change: TimerChange,
}

pub enum TimerChange {
    Despawn,
    Remove(Reflected),
    Add(Vec<Parsed>),
}

impl EntityTimer {
    /// The entity is alive, and the types are different writable components.
    pub fn set_on(self, world: &mut World, entity: Entity) {
        let length = match self.wait {
            TimerWait::Ticks(ticks) => Length::Ticks(ticks),
            TimerWait::Time(time) => Length::Time(time),
        };
        let action = match self.change {
            TimerChange::Despawn => Action::Despawn,
            TimerChange::Remove(ty) => Action::Remove(ty.0),
            TimerChange::Add(bundle) => Action::Add(bundle.into_iter().map(|part| part.value).collect()),
        };
        world.resume_timer(Wait { length, loop_name: self.loop_name }, entity, action);
    }
}

/// Those of an entity's timers that a save would hold, each after its number, in the order set.
pub fn copy_timers_of(world: &World, entity: Entity) -> Result<Vec<(u64, EntityTimer)>> {
    let (timers, mut copies) = (&world.lock_tracking().timers, Vec::new());
    for timer in timers.all_of(entity.slot).filter(|timer| timer.action.is_lasting()) {
        timer.action.types().filter(|info| !info.transient).try_for_each(|info| info.codec().map(drop))?;
        let Wait { length, loop_name } = world.wait_for(timers, &timer.due);
        let change = match timer.action.clone() {
            Action::Remove(info) => TimerChange::Remove(Reflected(info)),
            Action::Add(bundle) => TimerChange::Add(bundle.into_iter().map(Parsed::of).collect()),
            _ => TimerChange::Despawn,
        };
        copies.push((timer.number, EntityTimer { wait: length.into(), loop_name, change }));
    }
    copies.sort_unstable_by_key(|&(number, _)| number);
    Ok(copies)
}

/// How many loops have run in the world.
pub fn loop_count(world: &World) -> usize {
    world.clocks().lasting().len()
}
