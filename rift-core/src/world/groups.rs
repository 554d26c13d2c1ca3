use std::marker::PhantomData;

use super::{Tracking, World};
use crate::base::Entity;
use crate::group::{Filter, Group, GroupId, GroupInfo, GroupState, Key, KeyedBy, PositionedBy};
use crate::space::{Coordinates, Nearest};

impl World {
    /// The members of `G`, in entity order. The first call scans the world, and later ones cost what has changed.
    pub fn group<G: Group>(&self) -> Members<'_, G> {
        let Tracking { changes, groups, .. } = &mut *self.lock_tracking();
        let group = groups.register(&GroupInfo::of::<G>(), &self.data.storage, changes);
        groups.get_mut(group).refresh(&self.data.storage, changes);
        Members { world: self, group, rest: None, marker: PhantomData }
    }

    /// The entities that `filter` picks, in entity order. It costs a scan, where a [`Group`] is kept current.
    #[cfg_attr(debug_assertions, inline)]
    pub fn matching<'w>(&'w self, filter: &Filter) -> impl Iterator<Item = Entity> + use<'w> {
        filter.clone().scan(&self.data.storage)
    }
}

/// The iterator of [`World::group`].
///
/// ```
/// use rift::prelude::*;
///
/// #[derive(Component)] struct Hunger(u8);
/// group! { Hungry(Hunger) { where { (hunger) -> hunger.0 > 5 } } }
///
/// let mut world = World::new();
/// let fish = world.spawn_batch([Hunger(2), Hunger(9)]);
/// let hungry = world.group::<Hungry>();
/// assert_eq!((hungry.len(), hungry.contains(fish[0])), (1, false));
/// assert!(hungry.eq([fish[1]]));
/// ```
pub struct Members<'w, G> {
    world: &'w World,
    group: GroupId,
    /// Listed at the first step, so that `len` and `at` do not cost the whole group.
    rest: Option<std::vec::IntoIter<Entity>>,
    marker: PhantomData<fn() -> G>,
}

impl<'w, G> Members<'w, G> {
    fn read<R>(&self, read: impl FnOnce(&GroupState) -> R) -> R {
        read(self.world.lock_tracking().groups.get(self.group))
    }

    fn list(&self, slots: impl Iterator<Item = u32>) -> std::vec::IntoIter<Entity> {
        slots.map(|slot| self.world.data.storage.entities.at(slot)).collect::<Vec<_>>().into_iter()
    }

    /// Whether no members are left to yield.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether `entity` is in the group.
    pub fn contains(&self, entity: Entity) -> bool {
        self.world.contains(entity) && self.read(|group| group.members().contains(entity.slot))
    }

    /// The members with this key, in entity order.
    pub fn at<K: Key>(&self, key: &K) -> impl ExactSizeIterator<Item = Entity> + use<G, K>
    where
        G: KeyedBy<K>,
    {
        self.read(|group| self.list(group.buckets().slots_at(key)))
    }

    /// The members at a straight distance of `radius` or less from `centre`, in entity order.
    pub fn within<P: Coordinates>(
        &self,
        centre: P,
        radius: P::Unit,
    ) -> impl ExactSizeIterator<Item = Entity> + use<G, P>
    where
        G: PositionedBy<P>,
    {
        self.read(|group| self.list(group.space().within(centre, radius)))
    }

    /// The members inside the box from `min` to `max` or on its edge, in entity order.
    pub fn in_box<P: Coordinates>(&self, min: P, max: P) -> impl ExactSizeIterator<Item = Entity> + use<G, P>
    where
        G: PositionedBy<P>,
    {
        self.read(|group| self.list(group.space().in_box(min, max)))
    }

    /// The members of [`within`](Self::within), nearest first and ties in entity order. It looks only as far as you take.
    pub fn nearest<P: Coordinates>(&self, centre: P, radius: P::Unit) -> impl Iterator<Item = Entity> + use<'w, G, P>
    where
        G: PositionedBy<P>,
    {
        let (world, group, mut search) = (self.world, self.group, Nearest::new(centre, radius));
        // Each step takes the lock anew, so that the caller may read groups in between.
        std::iter::from_fn(move || search.next(world.lock_tracking().groups.get(group).space()))
            .map(|slot| world.data.storage.entities.at(slot))
    }
}

impl<G> Iterator for Members<'_, G> {
    type Item = Entity;

    fn next(&mut self) -> Option<Entity> {
        if self.rest.is_none() {
            self.rest = Some(self.read(|group| self.list(group.members().iter())));
        }
        self.rest.as_mut()?.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.rest.as_ref().map_or_else(|| self.read(|group| group.members().len()), ExactSizeIterator::len);
        (len, Some(len))
    }

    fn count(self) -> usize {
        self.len()
    }
}

impl<G> ExactSizeIterator for Members<'_, G> {}
