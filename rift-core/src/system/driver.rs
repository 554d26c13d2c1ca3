//! What the loop crate may do to a world besides running systems.

use super::Layout;
use crate::base::{FirstPanic, Result, StreamKey};
use crate::event::{Lifetime, RosterKey};
use crate::types::ErasedBox;
use crate::world::{Clocks, Data, Status, Tracking, World};

/// Hidden from programs, which would otherwise find these calls on `World`.
#[doc(hidden)]
pub struct Driver<'w>(pub &'w mut World);

impl<'w> Driver<'w> {
    #[inline(always)]
    pub fn world_id(self) -> u64 {
        self.0.data().id
    }

    /// How many restores and loads have replaced the contents of the world.
    pub fn restores(self) -> u64 {
        self.0.parts_mut().1.restores
    }

    /// Systems that were linked in an earlier epoch must be linked anew.
    #[inline(always)]
    pub fn epoch(self) -> u64 {
        self.0.parts_mut().1.epoch
    }

    /// What the streams of `rng` share in one tick.
    #[inline(always)]
    pub fn stream_of_tick(self, tick: u64) -> StreamKey {
        StreamKey::of_moment(self.0.data().seed, tick)
    }

    #[inline(always)]
    pub fn check_can_tick(self) -> Result<()> {
        self.0.check_can_tick()
    }

    #[inline(always)]
    pub fn clocks(self) -> &'w mut Clocks {
        self.0.clocks_mut()
    }

    #[inline(always)]
    pub fn status(self) -> &'w mut Status {
        self.0.status_mut()
    }

    #[inline(always)]
    pub fn loop_cache(self) -> &'w mut Option<ErasedBox> {
        self.0.loop_cache()
    }

    pub fn layout(self) -> Layout<'w> {
        Layout(&mut self.0.parts_mut().0.storage)
    }

    /// Before a tick's first system: fits the pools to what they hold, and frees what has long lain unused.
    pub fn tidy(self) {
        self.0.tidy();
    }

    /// Runs user code that has the whole world, which must not tick, save or restore it.
    pub fn lend<R>(self, user_code: impl FnOnce(&mut World) -> R) -> R {
        self.0.lend(user_code)
    }

    pub fn forget_hook_commands(self, panics: &mut FirstPanic) {
        self.0.forget_hook_commands(panics);
    }

    /// Gives a lifetime to the events that have none yet.
    #[inline(always)]
    pub fn seal_events(self, lifetime: impl Fn() -> Lifetime) {
        self.0.parts_mut().0.events.seal(lifetime);
    }

    /// Ages the events by one tick. Those emitted during it get the lifetime `ending`.
    #[inline(always)]
    pub fn age_events(self, ending: impl Fn() -> Lifetime, panics: &mut FirstPanic) {
        self.0.parts_mut().0.events.end_tick(ending, panics);
    }

    /// Whether the start and the end of a tick have anything to do about timers.
    #[inline(always)]
    pub fn has_timers(self) -> bool {
        let timers = self.0.timers();
        !timers.is_empty() | timers.ticking.is_some()
    }

    /// Whether a tick has anything to do before its first system.
    #[inline(always)]
    pub fn has_opening_or_timers(self) -> bool {
        self.0.has_opening() | self.has_timers()
    }

    /// A tick of the loop with this clock begins. The opening comes first, so that the timers of what it imports count it.
    pub fn open_tick(self, clock: usize, panics: &mut FirstPanic) {
        self.0.run_opening(panics);
        self.0.apply_due_timers(clock, panics);
    }

    /// The loop with this clock has ended a tick or its startup, and takes on the timers that were set meanwhile.
    pub fn assign_timers(self, clock: usize) {
        self.0.assign_timers(clock);
    }

    /// Emits `Joined` and `Left` for the rosters that `is_due` picks.
    pub fn announce_members(self, is_due: &dyn Fn(&RosterKey) -> bool) {
        let (Data { storage, events, .. }, Tracking { changes, groups, rosters, .. }) = self.0.parts_mut();
        rosters.announce(is_due, storage, changes, groups, events);
    }
}
