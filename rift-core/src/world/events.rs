use super::World;
use crate::event::ReadableEvent;
use crate::types::Event;

impl World {
    /// Emits an event from outside a tick. It lives through the next tick.
    pub fn emit<E: Event>(&mut self, event: E) {
        self.data.events.live_mut::<E>().push(event);
    }

    /// The events that were emitted during the last tick or `run_once`, in order.
    ///
    /// Built-in events are recorded only while a started loop reads them outside `render`.
    pub fn events<E: ReadableEvent>(&self) -> &[E] {
        let tracking = self.lock_tracking();
        self.data.events.recent::<E>(|group| tracking.rosters.keys_of(group, &tracking.groups))
    }
}
