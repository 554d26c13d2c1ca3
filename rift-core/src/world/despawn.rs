use crate::event::Channel;
use crate::storage::{FirstPanic, PoolId};
use crate::{Entity, Name, Result, World};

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
        panics.resume();
        self.settle()
    }

    /// Despawns every entity, with hooks and events as for `despawn`. Resources and clocks stay.
    pub fn clear(&mut self) {
        let mut panics = FirstPanic::default();
        for slot in self.storage.entities.alive().clone().iter() {
            self.despawn_alone(self.storage.entities.at(slot), &mut panics);
        }
        panics.resume();
        self.settle_or_report();
    }

    #[inline]
    fn despawn_tree(&mut self, root: Entity, panics: &mut FirstPanic) {
        let footprint = self.storage.footprint(root.slot);
        if !footprint.may_hold(PoolId::PARENT) && !footprint.may_hold(PoolId::CHILDREN) {
            return self.despawn_alone(root, panics);
        }
        self.leave_parents_list(root);
        let mut doomed = std::mem::take(&mut self.doomed);
        doomed.push(root);
        while let Some(entity) = doomed.pop() {
            doomed.extend(self.children(entity).iter().rev());
            self.despawn_alone(entity, panics);
        }
        self.doomed = doomed;
    }

    /// A `Drop` or a hook that panics does not stop it, so no entity is left half gone.
    fn despawn_alone(&mut self, entity: Entity, panics: &mut FirstPanic) {
        let footprint = self.storage.footprint(entity.slot);
        if self.storage.has_detach_hooks() {
            self.call_detach_hooks(entity, footprint, panics);
        }
        if footprint.may_hold(PoolId::NAME)
            && let Some(name) = self.storage.pool(PoolId::NAME).get::<Name>(entity.slot)
        {
            self.names.remove(&name.0);
        }
        let is_recorded = self.events.records_anything();
        footprint.for_each(self.storage.pool_count(), |pool| {
            if (is_recorded || !self.storage.try_discard(pool, entity.slot))
                && self.storage.pool(pool).members().contains(entity.slot)
            {
                self.storage.discard(pool, entity.slot, panics);
                self.note_removal(pool, entity);
            }
        });
        self.storage.entities.release(entity.slot);
        if self.observes_lives() {
            self.tracker.get_mut().spawned_or_despawned(entity.slot);
            self.events.record(entity, |channel| matches!(channel, Channel::Despawned(_)));
        }
    }
}
