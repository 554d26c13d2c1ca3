//! Renumbering the ids and handles in a value as it goes through serde.
//!
//! serde shows an id as a plain number, and within `tag`, `untagged` and `flatten` it hides a field's type from the format. So
//! only the code of `EntityId` and `Entity` can tell that one is passing.

use std::cell::RefCell;
use std::convert::identity;
use std::rc::Rc;

use super::Entity;

thread_local!(static IN_FORCE: RefCell<Option<[IdMap; 2]>> = const { RefCell::new(None) });

#[derive(Clone, Copy)]
pub(crate) enum Direction {
    Writing,
    Reading,
}

/// From one numbering of entities to another.
#[derive(Clone)]
pub struct IdMap {
    parts: Rc<Parts>,
}

struct Parts {
    ids: Box<dyn Fn(u64) -> u64>,
    handles: Box<dyn Fn(Entity) -> Entity>,
}

impl IdMap {
    /// `ids` gives the new number of each id. Handles stay as they are.
    pub fn new(ids: impl Fn(u64) -> u64 + 'static) -> Self {
        Self::with_handles(ids, identity)
    }

    /// `handles` gives the new handle for each.
    pub fn with_handles(ids: impl Fn(u64) -> u64 + 'static, handles: impl Fn(Entity) -> Entity + 'static) -> Self {
        Self { parts: Rc::new(Parts { ids: Box::new(ids), handles: Box::new(handles) }) }
    }

    /// Each id and handle that `work` serializes or deserializes on this thread goes through the map.
    pub fn during<R>(&self, work: impl FnOnce() -> R) -> R {
        self.during_with_inverse(self, work)
    }

    /// The same for `work` that reads back what it writes. What it deserializes goes through `inverse`.
    pub fn during_with_inverse<R>(&self, inverse: &Self, work: impl FnOnce() -> R) -> R {
        struct Restore(Option<[IdMap; 2]>);
        impl Drop for Restore {
            fn drop(&mut self) {
                IN_FORCE.set(self.0.take());
            }
        }
        let _outer = Restore(IN_FORCE.replace(Some([self.clone(), inverse.clone()])));
        work()
    }
}

impl Direction {
    #[inline]
    fn map<T: Copy>(self, value: T, apply: impl FnOnce(&IdMap) -> T) -> T {
        let mapped =
            |maps: &RefCell<Option<[IdMap; 2]>>| maps.borrow().as_ref().map(|maps| apply(&maps[self as usize]));
        // A value may be saved while its thread ends, and no map is in force then.
        IN_FORCE.try_with(mapped).ok().flatten().unwrap_or(value)
    }

    #[inline]
    pub fn id(self, id: u64) -> u64 {
        self.map(id, |map| (map.parts.ids)(id))
    }

    #[inline]
    pub fn handle(self, handle: Entity) -> Entity {
        self.map(handle, |map| (map.parts.handles)(handle))
    }
}
