//! A view of a group's members, which can also find them by key and by position.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use super::terms::Terms;
use super::view::{Shared, View};
use crate::group::{GroupState, Key, KeyedBy, PositionedBy};
use crate::space::{Coordinates, Nearest};

/// A [`View`] of the members of the group `G`, as `view(…) in G` gives it. It derefs to the view.
///
/// ```
/// use rift::prelude::*;
///
/// #[derive(Component)] struct Tile([i32; 2]);
/// #[derive(Component)] struct Bomb([i32; 2]);
///
/// group! { OnMap(Tile) { position: [i32; 2] { (tile) -> tile.0 } } }
///
/// system! {
///     Explode(Bomb) {
///         uses { victims: view(Entity) in OnMap }
///         run { (bomb) -> victims.within(bomb.0, 2).for_each(|victim| commands.entity(victim).despawn()); }
///     }
/// }
///
/// let mut world = World::new();
/// world.spawn(Bomb([0, 0]));
/// let (near, far) = (world.spawn(Tile([1, 1])), world.spawn(Tile([5, 0])));
/// Explode::run_once(&mut world)?;
/// assert!(!world.contains(near) && world.contains(far));
/// # Ok::<(), rift::Error>(())
/// ```
pub struct GroupView<'w, Q: Terms, G> {
    pub(super) view: View<'w, Q>,
    pub(super) group: &'w GroupState,
    pub(super) marker: PhantomData<fn() -> G>,
}

impl<'w, Q: Terms, G> GroupView<'w, Q, G> {
    /// The items of the members with this key, in entity order. It costs one hash lookup and what it yields.
    #[inline]
    pub fn at<'a, K: Key>(&'a self, key: &K) -> impl Iterator<Item = Shared<'a, Q>> + use<'a, 'w, Q, G, K>
    where
        G: KeyedBy<K>,
    {
        self.view.read_each(self.group.buckets().slots_at(key))
    }

    /// Like [`at`](Self::at), with the `mut` terms writable.
    #[inline]
    pub fn at_mut<'a, K: Key>(&'a mut self, key: &K) -> impl Iterator<Item = Q::Item<'a>> + use<'a, 'w, Q, G, K>
    where
        G: KeyedBy<K>,
    {
        self.view.write_each(self.group.buckets().slots_at(key))
    }

    /// The items of the members at a straight distance of `radius` or less from `centre`, in entity order.
    #[inline]
    pub fn within<P: Coordinates>(&self, centre: P, radius: P::Unit) -> impl Iterator<Item = Shared<'_, Q>>
    where
        G: PositionedBy<P>,
    {
        self.view.read_each(self.group.space().within(centre, radius))
    }

    /// Like [`within`](Self::within), with the `mut` terms writable.
    #[inline]
    pub fn within_mut<P: Coordinates>(&mut self, centre: P, radius: P::Unit) -> impl Iterator<Item = Q::Item<'_>>
    where
        G: PositionedBy<P>,
    {
        self.view.write_each(self.group.space().within(centre, radius))
    }

    /// The items of the members inside the box from `min` to `max` or on its edge, in entity order.
    #[inline]
    pub fn in_box<P: Coordinates>(&self, min: P, max: P) -> impl Iterator<Item = Shared<'_, Q>>
    where
        G: PositionedBy<P>,
    {
        self.view.read_each(self.group.space().in_box(min, max))
    }

    /// Like [`in_box`](Self::in_box), with the `mut` terms writable.
    #[inline]
    pub fn in_box_mut<P: Coordinates>(&mut self, min: P, max: P) -> impl Iterator<Item = Q::Item<'_>>
    where
        G: PositionedBy<P>,
    {
        self.view.write_each(self.group.space().in_box(min, max))
    }

    /// The items of [`within`](Self::within), nearest first and ties in entity order. It looks only as far as you take.
    #[inline]
    pub fn nearest<P: Coordinates>(&self, centre: P, radius: P::Unit) -> impl Iterator<Item = Shared<'_, Q>>
    where
        G: PositionedBy<P>,
    {
        let (space, mut search) = (self.group.space(), Nearest::new(centre, radius));
        self.view.read_each(std::iter::from_fn(move || search.next(space)))
    }
}

impl<'w, Q: Terms, G> Deref for GroupView<'w, Q, G> {
    type Target = View<'w, Q>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.view
    }
}

impl<Q: Terms, G> DerefMut for GroupView<'_, Q, G> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.view
    }
}
