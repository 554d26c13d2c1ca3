//! Handles for entities whose spawn has yet to apply.

use std::num::NonZeroU32;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Entities;
use crate::base::{Entity, ToList, opaque};

/// The free slots of a world that a system has as `&mut World`. Its commands cannot look into that world, which may spawn
/// meanwhile, so both take their slots from here.
pub struct Offer(Mutex<Offered>);

struct Offered {
    /// The next handle of each slot that was free when the system began, the lowest last.
    free: Vec<Entity>,
    /// The first slot that nobody has used.
    end: u32,
    /// The handles that the world has not been told of yet.
    promised: Vec<Entity>,
}

impl Offer {
    fn lock(&self) -> MutexGuard<'_, Offered> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn promise(&self) -> Entity {
        let mut offered = self.lock();
        let handle = offered.free.pop().unwrap_or(Entity { slot: offered.end, generation: NonZeroU32::MIN });
        offered.end = offered.end.max(handle.slot + 1);
        *offered.promised.push_mut(handle)
    }
}

impl Entities {
    /// The handle that a spawn would get if it could take no slot below `from`.
    pub fn next_handle(&self, from: u32) -> Entity {
        match self.free.first_from(from) {
            Some(slot) => Entity { slot, generation: self.generations[slot as usize].saturating_add(1) },
            None => Entity { slot: from.max(self.slot_count() as u32), generation: NonZeroU32::MIN },
        }
    }

    /// The handles that the next spawns will get.
    pub fn coming_handles(&mut self) -> impl Iterator<Item = Entity> {
        self.offer().inspect(|offer| self.reserve_promised(offer));
        std::iter::successors(Some(self.next_handle(0)), |last| Some(self.next_handle(last.slot + 1)))
    }

    /// Keeps other spawns from the slot of a promised handle. New slots must be reserved in ascending order. It does
    /// nothing if that has been done, or if the handle was promised by another world.
    pub fn reserve(&mut self, handle: Entity) {
        if let Some(offer) = self.offer() {
            self.reserve_promised(&offer);
        } else if self.next_handle(handle.slot) == handle && handle.slot as usize <= self.slot_count() {
            self.take_slot(handle);
        }
    }

    fn take_slot(&mut self, handle: Entity) {
        if !self.free.remove(handle.slot) {
            self.add_slot();
        }
        self.generations.set(handle.slot, handle.generation);
        self.reserved.insert(handle.slot);
    }

    pub fn is_reserved(&self, handle: Entity) -> bool {
        self.reserved.contains(handle.slot) && self.is_latest(handle)
    }

    /// Returns whether the handle was reserved, and so is alive now.
    pub fn spawn_reserved(&mut self, handle: Entity) -> bool {
        self.is_reserved(handle) && {
            self.reserved.remove(handle.slot);
            self.bring_to_life(handle.slot);
            true
        }
    }

    /// Returns whether the handle was still reserved, and so its slot is free now.
    pub fn release_reserved(&mut self, handle: Entity) -> bool {
        self.is_reserved(handle) && {
            self.reserved.remove(handle.slot);
            self.release(handle.slot);
            true
        }
    }

    /// It costs the number of free slots.
    pub fn open_offer(&mut self) -> Arc<Offer> {
        let mut free = self.free.iter().map(|slot| self.next_handle(slot)).to_list();
        free.reverse();
        let offer = Arc::new(Offer(Mutex::new(Offered { free, end: self.slot_count() as u32, promised: Vec::new() })));
        self.offer = Some(opaque(Arc::downgrade(&offer)));
        offer
    }

    pub fn offer(&self) -> Option<Arc<Offer>> {
        self.offer.as_ref()?.upgrade()
    }

    pub fn close_offer(&mut self) {
        self.offer().inspect(|offer| self.reserve_promised(offer));
        self.offer = None;
    }

    fn reserve_promised(&mut self, offer: &Offer) {
        for handle in offer.lock().promised.drain(..) {
            self.take_slot(handle);
        }
    }

    pub(super) fn allocate_beside_offer(&mut self) -> Entity {
        let Some(offer) = self.offer() else {
            self.offer = None;
            return self.allocate_lowest();
        };
        self.reserve_promised(&offer);
        let (entity, mut offered) = (self.allocate_lowest(), offer.lock());
        offered.free.pop_if(|handle| handle.slot == entity.slot);
        offered.end = self.slot_count() as u32;
        entity
    }
}
