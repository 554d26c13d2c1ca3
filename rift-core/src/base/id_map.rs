//! Renumbering the ids in a value as it goes through serde.
//!
//! serde shows an id as a plain number, and within `tag`, `untagged` and `flatten` it hides a field's type from the format. So
//! only `EntityId`'s own code can tell that one is passing.

use std::cell::RefCell;
use std::rc::Rc;

thread_local!(static IN_FORCE: RefCell<Option<IdMap>> = const { RefCell::new(None) });

/// From one numbering of ids to another.
#[derive(Clone)]
pub struct IdMap(Rc<dyn Fn(u64) -> u64>);

impl IdMap {
    /// `map` gives the new number of each.
    pub fn new(map: impl Fn(u64) -> u64 + 'static) -> Self {
        Self(Rc::new(map))
    }

    /// Each id that `work` serializes or deserializes on this thread goes through the map.
    pub fn during<R>(&self, work: impl FnOnce() -> R) -> R {
        struct Restore(Option<IdMap>);
        impl Drop for Restore {
            fn drop(&mut self) {
                IN_FORCE.set(self.0.take());
            }
        }
        let _outer = Restore(IN_FORCE.replace(Some(self.clone())));
        work()
    }
}

pub(super) fn mapped(id: u64) -> u64 {
    // A value may be saved while its thread ends, and no map is in force then.
    IN_FORCE.try_with(|map| map.borrow().as_ref().map_or(id, |map| map.0(id))).unwrap_or(id)
}
