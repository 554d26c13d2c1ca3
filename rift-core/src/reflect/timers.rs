//! What an entity's timers are going to do.

use std::time::Duration;

use super::Reflected;
use crate::base::Entity;
use crate::timer::{Action, Due, Length};
use crate::world::World;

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

/// An entity's pending timers, the soonest first. If it has any, this costs a look at every timer.
pub fn timers_of(world: &World, entity: Entity) -> Vec<(TimerWait, TimerEffect)> {
    let timers = &world.lock_tracking().timers;
    if !timers.has_any_of(entity.slot) {
        return Vec::new();
    }
    let wait = |due: &Due| match due {
        Due::After(Length::Ticks(ticks)) => TimerWait::Ticks(*ticks),
        Due::After(Length::Time(time)) => TimerWait::Time(*time),
        Due::At(name, tick) => TimerWait::Ticks(world.ticks_until(timers, name, *tick)),
    };
    let effect = |action: &Action| match action {
        Action::Despawn => Some(TimerEffect::Despawn),
        Action::Remove(info) => Some(TimerEffect::Remove(Reflected(info))),
        Action::Add(values) => Some(TimerEffect::Add(values.iter().map(|value| Reflected(value.info())).collect())),
        Action::Spawn(_) | Action::Emit(_) => None,
    };
    let mut own: Vec<_> = timers.iter().filter(|timer| timer.entity == Some(entity)).collect();
    own.sort_by_key(|timer| (wait(&timer.due), timer.number));
    own.into_iter().filter_map(|timer| Some((wait(&timer.due), effect(&timer.action)?))).collect()
}
