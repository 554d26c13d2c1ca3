use std::num::NonZeroU32;
use std::ops::Range;

use super::components::Attach;
use super::{Bundle, Component, ComponentSink, TypeVisitor, World, check_distinct};
use crate::base::Entity;
use crate::command::Aim;
use crate::event::Channel;
use crate::storage::{MOST_IN_BULK, PoolId, PoolList, RowWriter, Storage};
use crate::types::Parent;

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
        let entity = self.spawn_without_flush(bundle);
        self.flush_hooks_or_report();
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
        let bundles = bundles.into_iter();
        let mut entities = Vec::with_capacity(bundles.size_hint().0);
        self.hold_panic_of(|world| world.spawn_all(bundles, &mut entities));
        self.flush_hooks_or_report();
        entities
    }

    #[inline]
    fn spawn_all<B: Bundle>(&mut self, mut bundles: impl Iterator<Item = B>, entities: &mut Vec<Entity>) {
        loop {
            if bundles.size_hint().0 >= LEAST_BULK && self.data.storage.entities.can_append() && suits_bulk::<B>() {
                let pools = register::<B>(&mut self.data.storage);
                let appended =
                    Appended { first: self.data.storage.entities.slot_count() as u32, world: self, pools: &pools };
                appended.world.data.storage.append(&pools, bundles, |bundle, row| bundle.__unpack(row));
                entities.extend(appended.slots().map(|slot| Entity { slot, generation: NonZeroU32::MIN }));
                break;
            }
            let Some(bundle) = bundles.next() else { break };
            entities.push(self.spawn_without_flush(bundle));
        }
    }

    pub(crate) fn spawn_for_command<B: Bundle>(&mut self, bundle: B, aim: Aim) {
        if let Err(error) = check_distinct::<B>() {
            return self.report(Err(error));
        }
        let parent = aim.target.filter(|&parent| self.contains(parent));
        let child = self.allocate_unless_reserved(aim.reserved);
        self.equip(child, bundle);
        if let Some(parent) = parent {
            self.link(child, Parent::new(parent), parent);
        }
        self.flush_hooks_or_report();
    }

    #[inline]
    fn allocate_unless_reserved(&mut self, reserved: Option<Entity>) -> Entity {
        let entities = &mut self.data.storage.entities;
        reserved.filter(|&handle| entities.spawn_reserved(handle)).unwrap_or_else(|| entities.allocate())
    }

    /// Spawns an entity without components, under the handle that `id()` has promised if there is one.
    pub(crate) fn spawn_bare(&mut self, reserved: Option<Entity>) -> Entity {
        let entity = self.allocate_unless_reserved(reserved);
        self.equip(entity, ());
        entity
    }

    #[inline]
    fn spawn_without_flush<B: Bundle>(&mut self, bundle: B) -> Entity {
        let entity = self.data.storage.entities.allocate();
        self.equip(entity, bundle);
        entity
    }

    /// Gives an entity that has just come to life its components.
    #[inline]
    fn equip<B: Bundle>(&mut self, entity: Entity, bundle: B) {
        if self.observes_lives() {
            self.note_spawn(entity);
        }
        bundle.__unpack(&mut Attach(self, entity));
        self.add_requirements_of::<B>(entity);
    }

    /// Frees a slot that `id()` reserved for a spawn that never applied. Its handle stays dead for good.
    pub(crate) fn release_reserved(&mut self, handle: Entity) {
        if self.data.storage.entities.release_reserved(handle) {
            self.changes().spawned_or_despawned(handle.slot);
        }
    }

    /// Whether anything must hear of each spawn and despawn.
    #[inline]
    pub(super) fn observes_lives(&mut self) -> bool {
        self.data.events.records_anything() || self.changes().follows_lives()
    }

    #[inline(never)]
    fn note_spawn(&mut self, entity: Entity) {
        self.changes().spawned_or_despawned(entity.slot);
        self.data.events.record(entity, |channel| matches!(channel, Channel::Spawned(_)));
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
        self.first..self.world.data.storage.entities.slot_count() as u32
    }
}

impl Drop for Appended<'_> {
    fn drop(&mut self) {
        let (slots, world) = (self.slots(), &mut *self.world);
        if world.observes_lives() {
            slots.clone().for_each(|slot| world.note_spawn(world.data.storage.entities.at(slot)));
        }
        let (data, tracking) = world.parts_mut();
        for &pool in self.pools.iter().filter(|&&pool| data.storage.pool(pool).observers().follow_membership()) {
            tracking.changes.marks.of(pool).moved.insert_range(slots.start as usize..slots.end as usize);
        }
    }
}

impl ComponentSink for RowWriter<'_> {
    #[inline(always)]
    fn put<T: Component>(&mut self, component: T) {
        self.write(component);
    }
}

/// The pool of each component of a bundle, in order.
pub(super) fn register<B: Bundle>(storage: &mut Storage) -> PoolList {
    struct Register<'s>(&'s mut Storage, PoolList);
    impl TypeVisitor for Register<'_> {
        fn visit<T: Component>(&mut self) {
            self.1.push(self.0.register::<T>());
        }
    }
    let mut register = Register(storage, PoolList::new());
    B::__types(&mut register);
    register.1
}

#[inline(always)]
#[track_caller]
fn assert_distinct<B: Bundle>() {
    if let Err(error) = check_distinct::<B>() {
        panic!("{error}");
    }
}

/// A hook must see each value as it arrives, and `requires` each entity, so their bundles go one by one.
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
            self.has_hook |= T::ON_ATTACH.is_some() | T::REQUIRES.is_some();
        }
    }
    let mut survey = Survey { components: 0, has_hook: false };
    B::__types(&mut survey);
    survey.components <= MOST_IN_BULK && !survey.has_hook
}
