use std::num::NonZeroU32;
use std::ops::Range;

use super::components::Attach;
use crate::bundle::{Bundle, TypeVisitor, check_distinct};
use crate::event::Channel;
use crate::storage::{MOST_IN_BULK, PoolId};
use crate::{Component, Entity, World};

/// Fewer bundles than this are quicker to spawn one by one.
const LEAST_BULK: usize = 16;

impl World {
    /// Spawns an entity in the lowest free slot. If a hook despawns it, the handle is dead already.
    ///
    /// # Panics
    ///
    /// If the bundle holds a type twice. Nothing is spawned then.
    #[inline]
    #[track_caller]
    pub fn spawn<B: Bundle>(&mut self, bundle: B) -> Entity {
        assert_distinct::<B>();
        let entity = self.spawn_unsettled(bundle);
        self.settle_or_report();
        entity
    }

    /// Spawns an entity for each bundle, as `spawn` would, but faster. The commands of hooks run after the whole batch.
    ///
    /// # Panics
    ///
    /// If the bundle holds a type twice. Nothing is spawned then.
    #[track_caller]
    pub fn spawn_batch<B: Bundle>(&mut self, bundles: impl IntoIterator<Item = B>) -> Vec<Entity> {
        assert_distinct::<B>();
        let mut bundles = bundles.into_iter();
        let mut entities = Vec::with_capacity(bundles.size_hint().0);
        loop {
            if bundles.size_hint().0 >= LEAST_BULK && !self.storage.entities.has_free_slot() && suits_bulk::<B>() {
                let pools = self.storage.register_bundle::<B>();
                let appended = Appended { first: self.storage.entities.ids().len() as u32, world: self, pools: &pools };
                appended.world.storage.append(&pools, bundles);
                entities.extend(appended.slots().map(|slot| Entity { slot, generation: NonZeroU32::MIN }));
                break;
            }
            let Some(bundle) = bundles.next() else { break };
            entities.push(self.spawn_unsettled(bundle));
        }
        self.settle_or_report();
        entities
    }

    pub(crate) fn spawn_for_command<B: Bundle>(&mut self, bundle: B, parent: Option<Entity>) {
        if let Err(error) = check_distinct::<B>() {
            return self.report(Err(error));
        }
        let parent = parent.filter(|&parent| self.contains(parent));
        let child = self.spawn_unsettled(bundle);
        parent.into_iter().for_each(|parent| self.link(child, parent));
        self.settle_or_report();
    }

    #[inline]
    fn spawn_unsettled<B: Bundle>(&mut self, bundle: B) -> Entity {
        let entity = self.storage.entities.allocate();
        if self.observes_lives() {
            self.note_spawn(entity);
        }
        bundle.__unpack(&mut Attach(self, entity));
        entity
    }

    /// Whether anything must hear of each spawn and despawn.
    #[inline]
    pub(super) fn observes_lives(&mut self) -> bool {
        self.events.records_anything() || self.tracker.get_mut().follows_spawns()
    }

    #[inline(never)]
    fn note_spawn(&mut self, entity: Entity) {
        self.tracker.get_mut().spawned_or_despawned(entity.slot);
        self.events.record(entity, |channel| matches!(channel, Channel::Spawned(_)));
    }
}

/// Announces the entities of a batch, also when its iterator panics.
struct Appended<'w> {
    world: &'w mut World,
    pools: &'w [PoolId],
    first: u32,
}

impl Appended<'_> {
    fn slots(&self) -> Range<u32> {
        self.first..self.world.storage.entities.ids().len() as u32
    }
}

impl Drop for Appended<'_> {
    fn drop(&mut self) {
        let (slots, world) = (self.slots(), &mut *self.world);
        if world.observes_lives() {
            slots.clone().for_each(|slot| world.note_spawn(world.storage.entities.at(slot)));
        }
        let tracker = world.tracker.get_mut();
        tracker.meet_new_pools(&world.storage);
        for &pool in self.pools.iter().filter(|&&pool| world.storage.pool(pool).observers().follow_membership()) {
            slots.clone().for_each(|slot| tracker.arrived(&world.storage, pool, slot));
        }
    }
}

#[inline(always)]
#[track_caller]
fn assert_distinct<B: Bundle>() {
    if let Err(error) = check_distinct::<B>() {
        panic!("{error}");
    }
}

/// A hook must see each value as it arrives, so its bundles go one by one.
#[inline(always)]
fn suits_bulk<B: Bundle>() -> bool {
    struct Survey {
        components: usize,
        has_hook: bool,
    }
    impl TypeVisitor for Survey {
        #[inline(always)]
        fn visit<T: Component>(&mut self) {
            self.components += 1;
            self.has_hook |= T::ON_ATTACH.is_some();
        }
    }
    let mut survey = Survey { components: 0, has_hook: false };
    B::__types(&mut survey);
    survey.components <= MOST_IN_BULK && !survey.has_hook
}
