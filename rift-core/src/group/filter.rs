use std::any::TypeId;
use std::fmt;
use std::sync::Arc;

use super::{AnyIndex, Group};
use crate::base::{BitSet, Entity, EntityId, ToList, short_name};
use crate::selection::{Presence, Selection};
use crate::storage::{PoolId, Storage};
use crate::types::{Excludable, Readable, TypeInfo};

/// A rule that picks entities, built at run time. See [`World::matching`](crate::World::matching) and [`Group`].
///
/// ```
/// use rift::prelude::*;
///
/// #[derive(Component)] struct Fish;
/// #[derive(Component)] struct Dead;
///
/// let mut world = World::new();
/// let living = world.spawn(Fish);
/// world.spawn((Fish, Dead));
/// assert!(world.matching(&Filter::new().with::<Fish>().without::<Dead>()).eq([living]));
/// ```
#[derive(Clone, Default)]
#[must_use = "each method returns the extended filter"]
pub struct Filter {
    pub(super) terms: Vec<FilterTerm>,
    pub(super) predicates: Vec<Arc<dyn Predicate>>,
    index_makers: Vec<Arc<dyn Fn() -> Box<dyn AnyIndex> + Send + Sync>>,
}

#[derive(Clone, Debug)]
pub(super) struct FilterTerm {
    info: &'static TypeInfo,
    label: Option<Arc<str>>,
    pub presence: Presence,
}

impl Filter {
    /// Picks every entity that is not [`Inactive`](crate::Inactive).
    pub fn new() -> Self {
        Self::default()
    }

    /// Picks the members of `G`, and can be narrowed further.
    pub fn of<G: Group>() -> Self {
        G::filter()
    }

    fn term(mut self, info: &'static TypeInfo, label: Option<&str>, presence: Presence) -> Self {
        self.terms.push(FilterTerm { info, label: label.map(Arc::from), presence });
        self
    }

    /// Keeps the entities that have `T`.
    pub fn with<T: Readable>(self) -> Self {
        self.term(TypeInfo::component::<T>(), None, Presence::Required)
    }

    /// Keeps the entities that lack the component `T`, or have no target of the relation `T`.
    pub fn without<T: Excludable>(self) -> Self {
        self.term(T::__pool_type(), None, Presence::Excluded)
    }

    /// Lets [`such_that`](Self::such_that) read `T` without requiring it.
    pub fn maybe<T: Readable>(self) -> Self {
        self.term(TypeInfo::component::<T>(), None, Presence::Optional)
    }

    /// Keeps the entities for which `predicate` holds. In a group it must depend on the candidate alone.
    pub fn such_that(self, predicate: impl Fn(&Candidate<'_>) -> bool + Send + Sync + 'static) -> Self {
        self.with_predicate(SuchThat(predicate))
    }

    #[cfg(feature = "reflect")]
    #[doc(hidden)]
    pub fn __term(self, info: &'static TypeInfo, label: Option<&str>, wanted: Option<bool>) -> Self {
        let presence = match wanted {
            Some(true) => Presence::Required,
            Some(false) => Presence::Excluded,
            None => Presence::Optional,
        };
        self.term(info, label, presence)
    }

    pub(crate) fn with_predicate(mut self, predicate: impl Predicate + 'static) -> Self {
        self.predicates.push(Arc::new(predicate));
        self
    }

    pub(crate) fn with_index(mut self, new_index: impl Fn() -> Box<dyn AnyIndex> + Send + Sync + 'static) -> Self {
        self.index_makers.push(Arc::new(new_index));
        self
    }

    /// An empty index for its key, and one for its position.
    pub(super) fn new_indexes(&self) -> Vec<Box<dyn AnyIndex>> {
        self.index_makers.iter().map(|make| make()).to_list()
    }

    pub(super) fn reads_values(&self) -> bool {
        !self.predicates.is_empty() || !self.index_makers.is_empty()
    }

    #[cfg_attr(debug_assertions, inline)]
    pub(crate) fn types(self) -> impl Iterator<Item = &'static TypeInfo> {
        self.terms.into_iter().map(|term| term.info)
    }

    /// The pool of each term, where the world has one.
    pub(super) fn pools(&self, storage: &Storage) -> Vec<Option<PoolId>> {
        self.terms.iter().map(|term| storage.find_labelled(term.info.id(), term.label.as_deref())).to_list()
    }

    /// Everything but the predicates.
    pub(super) fn selection(&self, pools: &[Option<PoolId>]) -> Selection {
        let mut selection = Selection::default();
        for (term, &pool) in self.terms.iter().zip(pools) {
            selection.add(pool, term.presence);
        }
        selection
    }

    /// The entities that it picks, in entity order.
    #[cfg_attr(debug_assertions, inline)]
    pub(crate) fn scan(self, storage: &Storage) -> impl Iterator<Item = Entity> {
        let pools = self.pools(storage);
        let slots = self.selection(&pools).matches(storage).into_slots().filter(move |&slot| {
            let scan = Scan { terms: &self.terms, pools: &pools, storage };
            self.predicates.iter().all(|predicate| predicate.accepts(scan, slot))
        });
        slots.map(|slot| storage.entities.at(slot))
    }
}

/// A filter's terms in one world: all that its predicates and its key may read.
#[derive(Clone, Copy)]
pub struct Scan<'a> {
    pub(super) terms: &'a [FilterTerm],
    pub(super) pools: &'a [Option<PoolId>],
    pub storage: &'a Storage,
}

pub trait Predicate: Send + Sync {
    fn accepts(&self, scan: Scan<'_>, slot: u32) -> bool;

    fn retain(&self, scan: Scan<'_>, slots: &mut BitSet) {
        slots.retain(|slot| self.accepts(scan, slot));
    }
}

struct SuchThat<F>(F);

impl<F: Fn(&Candidate<'_>) -> bool + Send + Sync> Predicate for SuchThat<F> {
    #[inline]
    fn accepts(&self, Scan { terms, pools, storage }: Scan<'_>, slot: u32) -> bool {
        self.0(&Candidate { terms, pools, storage, slot })
    }
}

impl fmt::Debug for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Filter").field("terms", &self.terms).field("predicates", &self.predicates.len()).finish()
    }
}

/// An entity that a [`Filter`] is asked about.
///
/// ```
/// use rift::prelude::*;
///
/// #[derive(Component)] struct Hunger(u8);
///
/// fn is_starving(candidate: &rift::Candidate) -> bool {
///     candidate.get::<Hunger>().is_some_and(|hunger| hunger.0 > 8)
/// }
///
/// let mut world = World::new();
/// let fish = world.spawn_batch([Hunger(2), Hunger(9)]);
/// assert!(world.matching(&Filter::new().with::<Hunger>().such_that(is_starving)).eq([fish[1]]));
/// ```
pub struct Candidate<'a> {
    terms: &'a [FilterTerm],
    pools: &'a [Option<PoolId>],
    storage: &'a Storage,
    slot: u32,
}

impl<'a> Candidate<'a> {
    /// Its handle.
    #[inline]
    pub fn entity(&self) -> Entity {
        self.storage.entities.at(self.slot)
    }

    /// Its id.
    #[inline]
    pub fn id(&self) -> EntityId {
        self.storage.entities.ids()[self.slot as usize]
    }

    /// Its `T`, if it has one.
    ///
    /// # Panics
    ///
    /// If the filter does not name `T`: a group would not notice when it changes.
    #[inline]
    #[track_caller]
    pub fn get<T: 'static>(&self) -> Option<&'a T> {
        let Some(index) =
            self.terms.iter().position(|term| term.info.id() == TypeId::of::<T>() && term.label.is_none())
        else {
            panic!(
                "a filter's predicate reads `{0}`; name it with `with::<{0}>()` or `maybe::<{0}>()`",
                short_name::<T>()
            )
        };
        self.storage.pool(self.pools[index]?).get(self.slot)
    }

    /// The outer `None` says that the filter does not name the component.
    #[cfg(feature = "reflect")]
    #[doc(hidden)]
    pub fn __labelled<T: 'static>(&self, label: &str) -> Option<Option<&'a T>> {
        let is_it = |term: &FilterTerm| term.info.id() == TypeId::of::<T>() && term.label.as_deref() == Some(label);
        let pool = self.pools[self.terms.iter().position(is_it)?];
        Some(pool.and_then(|pool| self.storage.pool(pool).get(self.slot)))
    }
}
