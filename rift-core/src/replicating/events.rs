//! Reading events from outside the loops.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::base::{Audience, FirstPanic, Listing};
use crate::event::{Channel, ReadableEvent, Reading};
use crate::types::{Event, TypeInfo};
use crate::world::World;

/// Sees each event once. It reads as a render system does, so it leaves no trace in a save, has the events of ten ticks
/// kept for it, and is not shown the events that a restore brings back.
pub struct EventReader(Arc<Listing>);

impl Default for EventReader {
    fn default() -> Self {
        static READERS: AtomicU32 = AtomicU32::new(0);
        let (name, number) = (Arc::<str>::from("rift.net"), READERS.fetch_add(1, Relaxed));
        Self(Arc::new(Listing { loop_name: name.clone(), system: name, number, audience: Audience::Render }))
    }
}

impl EventReader {
    /// Calls `read` with the events since the last call. The first call gets all that are live.
    pub fn read<E: Event>(&self, world: &mut World, read: impl FnOnce(&[E])) {
        let (data, tracking) = world.parts_mut();
        let (channel, info) = (Channel::User(TypeInfo::event::<E>()), <E as ReadableEvent>::__info());
        let mut reading = Reading::new(&mut data.events, &info, channel, &self.0, None, false);
        reading.open(&mut data.events, &tracking.groups, &data.storage.entities, &[]);
        // An open queue has lent out its live events, and must get them back whatever happens.
        let mut panics = FirstPanic::default();
        panics.catch(|| read(reading.unseen(&data.events).of()));
        reading.close(&mut data.events);
        reading.advance(&mut data.events, true);
        panics.resume();
    }
}
