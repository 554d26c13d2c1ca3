//! The commands that set timers.

use super::{Commands, EntityCommands};
use crate::timer::Delay;
use crate::types::Event;
use crate::world::Bundle;

/// What `commands.after(delay)` gives. Each call sets one timer, which applies at the start of that tick.
///
/// ```
/// use rift::prelude::*;
///
/// #[derive(Component)] struct Weed;
///
/// system! { Sow { when { time.tick == 0 } run { commands.after(2).spawn(Weed); } } }
/// game_loop! { Game { main(Sow) } }
///
/// let mut world = World::new();
/// for weeds in [0, 0, 1] {
///     Game::tick(&mut world)?;
///     assert_eq!(world.len(), weeds);
/// }
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Clone, Copy)]
#[must_use = "no timer is set until one of its calls is made"]
pub struct Later<'a> {
    commands: Commands<'a>,
    delay: Delay,
}

impl<'a> Later<'a> {
    pub(super) fn new(commands: Commands<'a>, delay: Delay) -> Self {
        Self { commands, delay }
    }

    /// Spawns an entity then.
    pub fn spawn<B: Bundle>(&self, bundle: B) {
        let delay = self.delay;
        self.commands.push(None, move |world, _| {
            let result = world.spawn_after(delay, bundle);
            world.report(result);
        });
    }

    /// Emits an event then. Every system sees it in that tick.
    pub fn emit<E: Event>(&self, event: E) {
        let delay = self.delay;
        self.commands.push(None, move |world, _| world.after(delay).emit(event));
    }
}

/// What `entity.after(delay)` gives. Each call sets one timer, which applies at the start of that tick unless the entity
/// has died.
///
/// ```
/// use rift::prelude::*;
///
/// #[derive(Component)] struct Stunned;
///
/// system! { WearOff(added Stunned) { run { entity.after(30).remove::<Stunned>(); } } }
/// game_loop! { Game { main(WearOff) } }
///
/// let mut world = World::new();
/// let ogre = world.spawn(Stunned);
/// Game::tick(&mut world)?;
/// assert_eq!(world.ticks_left::<Stunned>(ogre), Some(30));
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Clone, Copy)]
#[must_use = "no timer is set until one of its calls is made"]
pub struct EntityLater<'a> {
    entity: EntityCommands<'a>,
    delay: Delay,
}

impl<'a> EntityLater<'a> {
    pub(super) fn new(entity: EntityCommands<'a>, delay: Delay) -> Self {
        Self { entity, delay }
    }

    /// Adds components then.
    pub fn add<B: Bundle>(&self, bundle: B) {
        let delay = self.delay;
        self.entity.push(move |world, entity| world.add_after(delay, entity, bundle));
    }

    /// Removes a component then, or each one of a tuple. It replaces the pending removal of that type, and removing the
    /// component sooner cancels it.
    pub fn remove<B: Bundle>(&self) {
        let delay = self.delay;
        self.entity.push(move |world, entity| {
            world.remove_after::<B>(delay, entity);
            Ok(())
        });
    }

    /// Despawns the entity then. It replaces the pending despawn.
    pub fn despawn(&self) {
        let delay = self.delay;
        self.entity.push(move |world, entity| {
            world.despawn_after(delay, entity);
            Ok(())
        });
    }
}
