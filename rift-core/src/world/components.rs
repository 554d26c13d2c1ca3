//! Adding, removing and reading components.

use super::hooks::HookCalls;
use super::{Bundle, Component, ComponentSink, Data, TypeVisitor, World, check_distinct};
use crate::base::{Entity, Error, Result};
use crate::event::Channel;
use crate::storage::PoolId;
use crate::types::Readable;

/// Puts the parts of a bundle on a living entity.
pub(super) struct Attach<'w>(pub &'w mut World, pub Entity);

impl ComponentSink for Attach<'_> {
    #[inline]
    fn put<T: Component>(&mut self, component: T) {
        if const { T::ON_ATTACH.is_some() || T::ON_DETACH.is_some() } {
            Attach(self.0, self.1).put_with_upkeep(component);
        } else if let Err(component) = self.0.data.storage.try_insert(self.1.slot, component) {
            // Not rare, but long enough that a jump to it does not count.
            std::hint::cold_path();
            Attach(self.0, self.1).put_with_upkeep(component);
        }
    }
}

impl Attach<'_> {
    #[inline(never)]
    fn put_with_upkeep<T: Component>(self, component: T) {
        let Self(world, entity) = self;
        let pool = world.data.storage.register::<T>();
        let old = world.insert(pool, entity.slot, component);
        if let (Some(call), Some(old)) = (HookCalls::<T>::ON_DETACH, &old) {
            call(world, entity, old);
        }
        if let Some(call) = HookCalls::<T>::ON_ATTACH {
            call(world, entity, pool);
        }
        if let Some(old) = old {
            world.discard(old);
        }
    }
}

impl World {
    /// Adds components to an entity, replacing those that it has.
    ///
    /// # Errors
    ///
    /// If the entity is dead or the bundle holds a type twice, in which case nothing changes; or if a hook fails.
    #[inline]
    pub fn add<B: Bundle>(&mut self, entity: Entity, bundle: B) -> Result<()> {
        check_distinct::<B>()?;
        if !self.data.storage.entities.contains_by_footprint(entity) {
            return Err(Error::DeadEntity { entity });
        }
        bundle.__unpack(&mut Attach(self, entity));
        self.add_requirements_of::<B>(entity);
        self.flush_hooks()
    }

    /// Puts a component on a living entity with its hooks, but without what it `requires`. The caller flushes the hooks.
    #[cfg(feature = "net")]
    pub(crate) fn attach_alone<T: Component>(&mut self, entity: Entity, component: T) {
        Attach(self, entity).put(component);
    }

    /// Removes each component of a bundle that the entity has, in order and as one operation.
    #[inline]
    pub(crate) fn remove_all<B: Bundle>(&mut self, entity: Entity) -> Result<()> {
        struct Remove<'w>(&'w mut World, Entity);
        impl TypeVisitor for Remove<'_> {
            #[inline]
            fn visit<T: Component>(&mut self) {
                // The way without the type spares a debug build a dozen functions for each component.
                #[cfg(debug_assertions)]
                self.0.discard_untyped(std::any::TypeId::of::<T>(), self.1);
                #[cfg(not(debug_assertions))]
                if let Some(removed) = self.0.remove_without_flush::<T>(self.1) {
                    self.0.discard(removed);
                }
            }
        }
        B::__types(&mut Remove(self, entity));
        self.flush_hooks()
    }

    /// Takes a component off an entity. `None` if it has none, or is dead.
    #[inline]
    pub fn remove<T: Component>(&mut self, entity: Entity) -> Option<T> {
        let component = self.remove_without_flush(entity);
        if const { T::ON_DETACH.is_some() } {
            self.flush_hooks_or_report();
        }
        component
    }

    #[inline]
    fn remove_without_flush<T: Component>(&mut self, entity: Entity) -> Option<T> {
        if !self.data.storage.entities.is_latest(entity) {
            return None;
        } else if const { T::ON_DETACH.is_none() }
            && !self.data.events.records_anything()
            && !self.timers().has_any_of(entity.slot)
            && let Some(component) = self.data.storage.try_take(entity.slot)
        {
            return Some(component);
        }
        std::hint::cold_path();
        self.remove_with_upkeep(entity)
    }

    #[inline(never)]
    fn remove_with_upkeep<T: Component>(&mut self, entity: Entity) -> Option<T> {
        let component = self.take(self.data.storage.find_type(std::any::TypeId::of::<T>())?, entity)?;
        self.timers().cancel_removal(entity.slot, std::any::TypeId::of::<T>());
        if let Some(call) = HookCalls::<T>::ON_DETACH {
            call(self, entity, &component);
        }
        Some(component)
    }

    /// An entity's component. `None` if it has none, or is dead.
    #[inline]
    pub fn get<T: Readable>(&self, entity: Entity) -> Option<&T> {
        self.data.storage.get(entity)
    }

    /// An entity's component, to change. `None` if it has none, or is dead.
    #[inline]
    pub fn get_mut<T: Component>(&mut self, entity: Entity) -> Option<&mut T> {
        let pool = self.data.storage.find::<T>().filter(|_| self.data.storage.entities.is_latest(entity))?;
        self.borrow_mut(pool, entity.slot)
    }

    /// Whether the entity is alive and has a `T`.
    #[inline]
    pub fn has<T: Readable>(&self, entity: Entity) -> bool {
        self.get::<T>(entity).is_some()
    }

    /// Marks the change log, but calls no hook.
    #[inline]
    pub(crate) fn insert<T: 'static>(&mut self, pool: PoolId, slot: u32, value: T) -> Option<T> {
        let old = self.data.storage.insert(pool, slot, value);
        self.note_insertion(pool, slot, old.is_some());
        old
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn note_insertion(&mut self, pool: PoolId, slot: u32, has_replaced: bool) {
        if self.data.storage.pool(pool).observers().follow_membership() {
            let marks = self.changes().marks.of(pool);
            if has_replaced { &mut marks.written } else { &mut marks.moved }.mark(slot);
        }
    }

    /// Marks the change log and records `Removed`, but calls no hook.
    #[inline]
    pub(crate) fn take<T: 'static>(&mut self, pool: PoolId, entity: Entity) -> Option<T> {
        let value = self.data.storage.take(pool, entity.slot)?;
        self.note_removal(pool, entity);
        Some(value)
    }

    #[inline]
    pub(super) fn note_removal(&mut self, pool: PoolId, entity: Entity) {
        if self.data.storage.pool(pool).observers().follow_membership() {
            self.changes().marks.of(pool).moved.mark(entity.slot);
        }
        if self.data.events.records_anything() {
            self.record_removal(pool, entity);
        }
    }

    #[inline(never)]
    fn record_removal(&mut self, pool: PoolId, entity: Entity) {
        let (Data { storage, events, .. }, _) = self.parts_mut();
        let pool = storage.pool(pool);
        if pool.label().is_none() {
            events.record(entity, |channel| matches!(channel, Channel::Removed(info, _) if *info == pool.info()));
        }
    }

    #[inline]
    pub(crate) fn borrow_mut<T: 'static>(&mut self, id: PoolId, slot: u32) -> Option<&mut T> {
        let pool = self.data.storage.pool(id);
        if pool.observers().follow_values() && pool.members().contains(slot) {
            self.changes().marks.of(id).written.mark(slot);
        }
        self.data.storage.get_mut(id, slot)
    }
}
