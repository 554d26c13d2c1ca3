use std::any::TypeId;
use std::fmt;
use std::sync::Arc;

use super::index::{AnyIndex, Index};
use super::{Group, Key};
use crate::bitset::EMPTY;
use crate::description::TypeInfo;
use crate::query::Matches;
use crate::storage::{PoolId, Storage};
use crate::type_name::short_name;
use crate::{Entity, EntityId, Inactive, Readable, World};

type Predicate = Arc<dyn Fn(&Candidate<'_>) -> bool + Send + Sync>;

/// A rule that picks entities, built at run time. See [`World::matching`] and [`Group`].
#[derive(Clone, Default)]
#[must_use = "each method returns the extended filter"]
pub struct Filter {
    pub(super) terms: Vec<FilterTerm>,
    predicates: Vec<Predicate>,
    pub(super) new_index: Option<Arc<dyn Fn() -> Box<dyn AnyIndex> + Send + Sync>>,
}

#[derive(Clone, Debug)]
pub(super) struct FilterTerm {
    info: &'static TypeInfo,
    label: Option<Arc<str>>,
    pub presence: Presence,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Presence {
    Required,
    Excluded,
    Optional,
}

impl Filter {
    /// Picks every entity that is not [`Inactive`].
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

    /// Keeps the entities that lack `T`.
    pub fn without<T: Readable>(self) -> Self {
        self.term(TypeInfo::component::<T>(), None, Presence::Excluded)
    }

    /// Lets [`such_that`](Self::such_that) read `T` without requiring it.
    pub fn maybe<T: Readable>(self) -> Self {
        self.term(TypeInfo::component::<T>(), None, Presence::Optional)
    }

    /// Keeps the entities for which `predicate` holds. In a group it must depend on the candidate alone.
    pub fn such_that(mut self, predicate: impl Fn(&Candidate<'_>) -> bool + Send + Sync + 'static) -> Self {
        self.predicates.push(Arc::new(predicate));
        self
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

    #[doc(hidden)]
    pub fn __keyed_by<K: Key>(mut self, key: fn(&Candidate<'_>) -> K) -> Self {
        self.new_index = Some(Arc::new(move || Box::new(Index::new(key))));
        self
    }

    pub(crate) fn names_inactive(&self) -> bool {
        self.terms.iter().any(|term| term.info.id() == TypeId::of::<Inactive>())
    }

    pub(super) fn reads_values(&self) -> bool {
        !self.predicates.is_empty() || self.new_index.is_some()
    }

    /// The pool of each term, where the world has one.
    pub(super) fn pools(&self, storage: &Storage) -> Vec<Option<PoolId>> {
        self.terms.iter().map(|term| storage.find_labelled(term.info.id(), term.label.as_deref())).collect()
    }

    /// The entities that pass all but the predicates.
    pub(super) fn matches<'w>(&self, pools: &[Option<PoolId>], storage: &'w Storage) -> Matches<'w> {
        let mut matches = Matches::default();
        for (term, pool) in self.terms.iter().zip(pools) {
            let members = pool.map_or(&EMPTY, |pool| storage.pool(pool).members());
            match term.presence {
                Presence::Required => matches.require(members),
                Presence::Excluded => matches.exclude(members),
                Presence::Optional => {}
            }
        }
        if matches.requires_nothing() {
            matches.require(storage.entities.alive());
        }
        if !self.names_inactive() {
            matches.exclude(storage.pool(PoolId::INACTIVE).members());
        }
        matches
    }

    #[inline]
    pub(super) fn candidate<'a>(
        &'a self,
        pools: &'a [Option<PoolId>],
        storage: &'a Storage,
        slot: u32,
    ) -> Candidate<'a> {
        Candidate { terms: &self.terms, pools, storage, slot }
    }

    #[inline]
    pub(super) fn accepts(&self, candidate: &Candidate<'_>) -> bool {
        self.predicates.iter().all(|predicate| predicate(candidate))
    }
}

impl fmt::Debug for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Filter").field("terms", &self.terms).field("predicates", &self.predicates.len()).finish()
    }
}

/// An entity that a [`Filter`] is asked about.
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
        let Some(place) =
            self.terms.iter().position(|term| term.info.id() == TypeId::of::<T>() && term.label.is_none())
        else {
            panic!(
                "a filter's predicate reads `{0}`; name it with `with::<{0}>()` or `maybe::<{0}>()`",
                short_name::<T>()
            )
        };
        self.storage.pool(self.pools[place]?).get(self.slot)
    }

    /// The outer `None` says that the filter does not name the component.
    #[cfg(feature = "reflect")]
    #[doc(hidden)]
    pub fn __labelled<T: 'static>(&self, label: &str) -> Option<Option<&'a T>> {
        let is_it = |term: &FilterTerm| term.info.id() == TypeId::of::<T>() && term.label.as_deref() == Some(label);
        let pool = self.pools[self.terms.iter().position(is_it)?];
        Some(pool.and_then(|pool| self.storage.pool(pool).get(self.slot)))
    }

    #[doc(hidden)]
    #[inline]
    pub fn __required<T: 'static>(&self) -> &'a T {
        self.get().expect("a candidate has every required component")
    }
}

impl World {
    /// The entities that `filter` picks, in entity order. It costs a scan, where a [`Group`] is kept current.
    pub fn matching<'w>(&'w self, filter: &Filter) -> impl Iterator<Item = Entity> + use<'w> {
        let (storage, filter) = (&self.storage, filter.clone());
        let pools = filter.pools(storage);
        let slots = filter.matches(&pools, storage).into_slots();
        slots
            .filter(move |&slot| filter.accepts(&filter.candidate(&pools, storage, slot)))
            .map(|slot| storage.entities.at(slot))
    }
}
