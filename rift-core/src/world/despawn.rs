use super::pairs::Unlinking;
use super::{Data, Keepsakes, World};
use crate::base::{BitSet, Entity, FirstPanic, Result};
use crate::event::Channel;
use crate::storage::{Pool, PoolId};
use crate::types::Name;

impl World {
    /// Despawns an entity, and then its descendants and whatever else a relation makes go with it.
    /// It costs what they hold, however many component types there are.
    ///
    /// # Errors
    ///
    /// If the entity is dead already, or a hook fails.
    pub fn despawn(&mut self, entity: Entity) -> Result<()> {
        // Its lists are read only after its footprint, and so would miss the cache one after the other.
        for targets in self.deferred.pool_notes.relations.iter().filter_map(|(_, [targets, _])| *targets) {
            Some(self.data.storage.pool(targets))
                .filter(|pool| !pool.members().is_empty())
                .inspect(|pool| pool.prefetch(entity.slot));
        }
        self.check_alive(entity)?;
        let mut panics = FirstPanic::default();
        self.despawn_tree(entity, &mut panics);
        self.release_memory_if_thinned();
        self.hold_panic(panics);
        self.flush_hooks()
    }

    /// Despawns every entity, with hooks and events as for `despawn`. Resources and clocks stay.
    pub fn clear(&mut self) {
        let mut panics = FirstPanic::default();
        self.deferred.pool_notes.keep_up_with(&self.data.storage);
        for slot in self.data.storage.entities.alive().clone().iter() {
            let entity = self.data.storage.entities.at(slot);
            self.unlink_relations(entity, |_| true, &mut Unlinking::Clear);
            self.despawn_alone(entity, &mut panics);
        }
        self.release_memory_if_thinned();
        self.hold_panic(panics);
        self.flush_hooks_or_report();
    }

    #[inline]
    fn despawn_tree(&mut self, root: Entity, panics: &mut FirstPanic) {
        self.deferred.pool_notes.keep_up_with(&self.data.storage);
        if !self.data.storage.footprint(root.slot).may_meet(self.deferred.pool_notes.relation_footprint) {
            return self.despawn_alone(root, panics);
        }
        let mut doomed = std::mem::take(&mut self.deferred.doomed);
        let mut next = Some(root);
        while let Some(entity) = next {
            // Relations can reach an entity twice, or in a cycle.
            if self.contains(entity) {
                self.unlink_relations(entity, |_| true, &mut Unlinking::Despawn(&mut doomed));
                self.despawn_alone(entity, panics);
            }
            next = doomed.pop();
        }
        self.deferred.doomed = doomed;
    }

    /// Ends an entity's pairs in the relations that `wanted` picks by the pool of their targets or sources.
    #[inline(always)]
    fn unlink_relations(&mut self, entity: Entity, wanted: impl Fn(&Pool) -> bool, why: &mut Unlinking<'_>) {
        // Backwards, because the entity that is pushed last is despawned first.
        for index in (0..self.deferred.pool_notes.relations.len()).rev() {
            let (relation, pools) = self.deferred.pool_notes.relations[index];
            let holds = |pool: Option<PoolId>| {
                pool.map(|pool| self.data.storage.pool(pool))
                    .is_some_and(|pool| pool.members().contains(entity.slot) && wanted(pool))
            };
            if holds(pools[0]) || holds(pools[1]) {
                (relation.unlink)(self, entity, pools, why);
            }
        }
    }

    /// Before a restore takes these slots' entities away: ends their transient pairs, whose other ends may stay.
    pub(crate) fn unlink_transient(&mut self, slots: &BitSet, panics: &mut FirstPanic) {
        self.deferred.pool_notes.keep_up_with(&self.data.storage);
        for slot in slots.iter() {
            if self.data.storage.entities.alive().contains(slot) {
                let entity = self.data.storage.entities.at(slot);
                self.unlink_relations(entity, |pool| pool.info().transient, &mut Unlinking::Restore);
                self.take_transient_lists(entity, panics);
            }
        }
        panics.merge(self.take_held_panic());
    }

    fn take_transient_lists(&mut self, entity: Entity, panics: &mut FirstPanic) {
        for index in 0..self.deferred.pool_notes.relations.len() {
            for pool in self.deferred.pool_notes.relations[index].1.into_iter().flatten() {
                let lists = self.data.storage.pool(pool);
                if lists.info().transient && lists.members().contains(entity.slot) {
                    self.data.storage.discard(pool, entity.slot, panics);
                    self.note_removal(pool, entity);
                }
            }
        }
    }

    /// A `Drop` or a hook that panics does not stop it, so no entity is left half gone.
    fn despawn_alone(&mut self, entity: Entity, panics: &mut FirstPanic) {
        let footprint = self.data.storage.footprint(entity.slot);
        if self.deferred.pool_notes.has_any_on_detach {
            self.call_detach_hooks(entity, footprint);
        }
        let (Data { storage, names, .. }, _) = self.parts_mut();
        if footprint.may_hold(PoolId::NAME)
            && let Some(name) = storage.pool(PoolId::NAME).get::<Name>(entity.slot)
        {
            names.remove(&name.0);
        }
        let (is_recorded, is_claimed) = (self.data.events.records_anything(), self.data.keepsakes.are_claimed());
        footprint.for_each(self.data.storage.pool_count(), |pool| {
            let may_be_kept = is_claimed && Keepsakes::would_keep(self.data.storage.pool(pool));
            if (is_recorded || may_be_kept || !self.data.storage.try_discard(pool, entity.slot))
                && self.data.storage.pool(pool).members().contains(entity.slot)
            {
                let (Data { storage, keepsakes, .. }, _) = self.parts_mut();
                match may_be_kept {
                    true => keepsakes.take_from(storage, pool, entity.slot, panics),
                    false => storage.discard(pool, entity.slot, panics),
                }
                self.note_removal(pool, entity);
            }
        });
        if self.timers().has_any_of(entity.slot) {
            self.timers().cancel_all_of(entity.slot, panics);
        }
        self.data.storage.entities.release(entity.slot);
        if self.observes_lives() {
            self.changes().spawned_or_despawned(entity.slot);
            self.data.events.record(entity, |channel| matches!(channel, Channel::Despawned(_)));
        }
    }
}
