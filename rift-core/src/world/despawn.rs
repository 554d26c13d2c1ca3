use super::{Data, World};
use crate::base::{Entity, FirstPanic, Result};
use crate::event::Channel;
use crate::storage::PoolId;
use crate::types::Name;

impl World {
    /// Despawns an entity and then its descendants. It costs what they hold, however many component types there are.
    ///
    /// # Errors
    ///
    /// If the entity is dead already, or a hook fails.
    pub fn despawn(&mut self, entity: Entity) -> Result<()> {
        self.check_alive(entity)?;
        let mut panics = FirstPanic::default();
        self.despawn_tree(entity, &mut panics);
        self.hold_panic(panics);
        self.flush_hooks()
    }

    /// Despawns every entity, with hooks and events as for `despawn`. Resources and clocks stay.
    pub fn clear(&mut self) {
        let mut panics = FirstPanic::default();
        for slot in self.data.storage.entities.alive().clone().iter() {
            self.despawn_alone(self.data.storage.entities.at(slot), &mut panics);
        }
        self.hold_panic(panics);
        self.flush_hooks_or_report();
    }

    #[inline]
    fn despawn_tree(&mut self, root: Entity, panics: &mut FirstPanic) {
        let footprint = self.data.storage.footprint(root.slot);
        if !footprint.may_hold(PoolId::PARENT) && !footprint.may_hold(PoolId::CHILDREN) {
            return self.despawn_alone(root, panics);
        }
        self.leave_parents_list(root);
        let mut doomed = std::mem::take(&mut self.deferred.doomed);
        doomed.push(root);
        while let Some(entity) = doomed.pop() {
            doomed.extend(self.children(entity).iter().rev());
            self.despawn_alone(entity, panics);
        }
        self.deferred.doomed = doomed;
    }

    /// A `Drop` or a hook that panics does not stop it, so no entity is left half gone.
    fn despawn_alone(&mut self, entity: Entity, panics: &mut FirstPanic) {
        let footprint = self.data.storage.footprint(entity.slot);
        if self.deferred.hooks.has_any_on_detach(&self.data.storage) {
            self.call_detach_hooks(entity, footprint);
        }
        if footprint.may_hold(PoolId::NAME)
            && let Some(name) = self.data.storage.pool(PoolId::NAME).get::<Name>(entity.slot)
        {
            self.data.names.remove(&name.0);
        }
        let (is_recorded, is_claimed) = (self.data.events.records_anything(), self.data.keepsakes.are_claimed());
        footprint.for_each(self.data.storage.pool_count(), |pool| {
            let may_be_kept = is_claimed && self.data.storage.pool(pool).info().transient;
            if (is_recorded || may_be_kept || !self.data.storage.try_discard(pool, entity.slot))
                && self.data.storage.pool(pool).members().contains(entity.slot)
            {
                let Data { storage, keepsakes, .. } = &mut self.data;
                match may_be_kept {
                    true => keepsakes.take_from(storage, pool, entity.slot, panics),
                    false => storage.discard(pool, entity.slot, panics),
                }
                self.note_removal(pool, entity);
            }
        });
        self.data.storage.entities.release(entity.slot);
        if self.observes_lives() {
            self.changes().spawned_or_despawned(entity.slot);
            self.data.events.record(entity, |channel| matches!(channel, Channel::Despawned(_)));
        }
    }
}
