//! Adding and removing components whose types are known only at run time, as for a timer, a parcel or a scene.

use std::any::TypeId;

use super::requires::Wanted;
use super::{Placing, World};
use crate::base::{Entity, Result};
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

    /// Like `remove`, so the hook's commands apply before the value is dropped. Returns whether there was one.
    pub(crate) fn remove_untyped(&mut self, component: TypeId, entity: Entity) -> bool {
        let Some(pool) = self.begin_removal(component, entity) else { return false };
        let value = self.data.storage.take_untyped(pool, entity.slot);
        self.flush_hooks_or_report();
        value.is_some()
    }

    /// Removes and drops a component as one step of an operation, whose caller flushes the hooks.
    #[cfg(debug_assertions)]
    pub(super) fn discard_untyped(&mut self, component: TypeId, entity: Entity) {
        if let Some(pool) = self.begin_removal(component, entity)
            && !self.data.storage.try_discard(pool, entity.slot)
        {
            let mut panics = crate::base::FirstPanic::default();
            self.data.storage.discard(pool, entity.slot, &mut panics);
            self.hold_panic(panics);
        }
    }

    /// If the entity has this writable component, does all of its removal but to take it out of the pool that this returns.
    fn begin_removal(&mut self, component: TypeId, entity: Entity) -> Option<PoolId> {
        let storage = &self.data.storage;
        let pool = storage.find_type(component)?;
        if !storage.entities.is_latest(entity) || !storage.pool(pool).members().contains(entity.slot) {
            return None;
        }
        self.call_detach_hook_in(pool, entity, storage.pool(pool).info().attachment()?);
        self.note_removal(pool, entity);
        self.timers().cancel_removal(entity.slot, component);
        Some(pool)
    }
}
