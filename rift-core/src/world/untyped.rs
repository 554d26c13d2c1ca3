//! Adding and removing components whose types are known only at run time, as for a timer, a parcel or a scene.

use std::any::TypeId;

use super::requires::Wanted;
use super::{Placing, World};
use crate::base::{Entity, FirstPanic, Result};
use crate::storage::PoolId;
use crate::types::Values;

fn placing_of(value: &Values) -> &'static Placing {
    value.info().attachment().expect("the type is a writable component")
}

impl World {
    /// Like `add`, for one value of each of some different components.
    pub(crate) fn add_untyped(&mut self, entity: Entity, components: Vec<Values>) -> Result<()> {
        self.check_alive(entity)?;
        let mut requirements = smallvec::SmallVec::new();
        for mut value in components {
            let (placing, pool) = (placing_of(&value), self.data.storage.register_info(value.info(), None));
            if let Some(require) = placing.requires {
                requirements.push(require);
            }
            self.call_detach_hook_in(pool, entity, placing);
            let old = self.insert_untyped(pool, entity.slot, &mut value);
            if let Some(call) = placing.on_attach {
                call(self, entity, pool);
            }
            self.discard(old);
        }
        self.add_requirements(entity, requirements, Wanted::All);
        self.flush_hooks()
    }

    /// Adds one value without its hook. What it requires is added only if that is transient, and so was never written out.
    #[cfg(feature = "reflect")]
    pub(crate) fn put_back(&mut self, entity: Entity, mut value: Values) -> Result<()> {
        self.check_alive(entity)?;
        let (placing, pool) = (placing_of(&value), self.data.storage.register_info(value.info(), None));
        self.insert_untyped(pool, entity.slot, &mut value);
        self.add_requirements(entity, placing.requires.into_iter().collect(), Wanted::Transient);
        self.flush_hooks()
    }

    /// Like `insert`, with the last of `values`.
    pub(crate) fn insert_untyped(&mut self, pool: PoolId, slot: u32, values: &mut Values) -> Option<Values> {
        let old = self.data.storage.insert_untyped(pool, slot, values);
        self.note_insertion(pool, slot, old.is_some());
        old
    }

    /// Like `remove`, but it drops the value. Returns whether there was one.
    pub(crate) fn remove_untyped(&mut self, component: TypeId, entity: Entity) -> bool {
        let had_it = self.discard_untyped(component, entity);
        self.flush_hooks_or_report();
        had_it
    }

    /// The same as one step of an operation, whose caller flushes the hooks. A read-only component stays.
    pub(super) fn discard_untyped(&mut self, component: TypeId, entity: Entity) -> bool {
        let storage = &self.data.storage;
        let Some(pool) = storage.find_type(component) else { return false };
        let has_it = storage.entities.is_latest(entity) && storage.pool(pool).members().contains(entity.slot);
        let (true, Some(placing)) = (has_it, storage.pool(pool).info().attachment()) else { return false };
        self.call_detach_hook_in(pool, entity, placing);
        let mut panics = FirstPanic::default();
        if !self.data.storage.try_discard(pool, entity.slot) {
            self.data.storage.discard(pool, entity.slot, &mut panics);
        }
        self.note_removal(pool, entity);
        self.timers().cancel_removal(entity.slot, component);
        self.hold_panic(panics);
        true
    }
}
