//! Finding the columns and the route of a signature or a view from its plan.

use std::any::TypeId;

use super::Terms;
use super::join::JoinFetch;
use super::terms::{Column, Need, Source};
use super::walk::Route;
use crate::group::GroupState;
use crate::storage::{Entities, Storage};
use crate::system::{BoundJoin, BoundTerms, Context, JoinKind, Term};

impl<'w> Context<'w> {
    #[inline]
    pub(super) fn signature(&self) -> &'w BoundTerms {
        let Some(signature) = &self.plan.signature else { unplanned() };
        signature
    }
}

impl BoundTerms {
    /// Whether each required value lies in the row of its slot.
    pub(super) fn is_direct(&self, context: &Context<'_>) -> bool {
        self.terms.iter().all(|term| !term.required || context.pool(term).is_direct())
    }

    /// Whether the required terms alone decide the matches just now.
    #[inline]
    pub(super) fn is_unfiltered(&self, storage: &Storage) -> bool {
        self.is_plain && self.selection.excluded().iter().all(|&pool| storage.pool(pool).members().is_empty())
    }

    /// Whether the required terms alone decide which members of `group` match just now.
    pub(super) fn only_requires(&self, context: &Context<'_>, group: &GroupState) -> bool {
        let is_moot =
            |pool| context.storage.pool(pool).members().is_empty() || group.selection().excluded().contains(&pool);
        !self.has_own_sets() && self.selection.excluded().iter().all(|&pool| is_moot(pool))
    }

    /// The route of a signature whose matches fill the first rows of its pools without a pack.
    pub(super) fn rows<'w>(&self, context: &Context<'w>) -> Option<Route<'w>> {
        let Context { storage, plan, .. } = *context;
        if !self.is_unfiltered(storage) {
            return None;
        }
        let mut required = self.terms.iter().filter(|term| term.required).map(|term| storage.pool(term.pool));
        match required.clone().next()?.owners() {
            Some(owners) => plan.walks_one_pool.then_some(Route::Rows { len: owners.len(), owners: Some(owners) }),
            None => required
                .try_fold(usize::MAX, |len, pool| {
                    (pool.is_direct() && pool.members().is_solid()).then(|| len.min(pool.members().len()))
                })
                .map(|len| Route::Rows { len, owners: None }),
        }
    }

    #[inline(always)]
    pub(super) fn source<'s, 'w>(&'s self, context: &'s Context<'w>) -> PlannedTerms<'s, 'w> {
        PlannedTerms { terms: self.terms.as_slice(), joins: self.joins.as_slice(), pair: None, context }
    }
}

pub(super) struct PlannedTerms<'s, 'w> {
    terms: &'s [Term],
    joins: &'s [BoundJoin],
    /// For the terms of a join, until one has taken it: the type of the pair's data, and whether that may be written.
    pair: Option<(TypeId, bool)>,
    context: &'s Context<'w>,
}

impl PlannedTerms<'_, '_> {
    #[inline(always)]
    pub fn is_used_up(&self) -> bool {
        self.terms.len() + self.joins.len() == 0
    }
}

// SAFETY: each need is checked against its planned term, and a plan is made only from a declaration that passed
// `Declaration::check`, which refuses a written type that can be reached twice.
unsafe impl Source for PlannedTerms<'_, '_> {
    #[inline]
    fn column(&mut self, need: Need) -> Column {
        // No iterator and no closure, since a debug build comes here for each term of each pass.
        let [term, rest @ ..] = self.terms else { unplanned() };
        if !(term.id == need.id && term.required == need.required && (term.write || !need.write)) {
            unplanned();
        }
        self.terms = rest;
        let pool = self.context.pool(term);
        let Some(fresh) = (if need.required { None } else { self.context.fresh(term) }) else {
            return Column::new(pool, pool.members());
        };
        assert!(fresh.nonzero_words().all(|(index, word)| word & !pool.members().word(index) == 0));
        Column::new(pool, fresh)
    }

    #[inline(always)]
    fn entities(&self) -> &Entities {
        &self.context.storage.entities
    }

    fn join<Q: Terms>(&mut self, kinds: &[JoinKind]) -> JoinFetch<Q::Fetch> {
        let Some(join) = self.joins.split_off_first().filter(|join| kinds.contains(&join.kind)) else { unplanned() };
        let pair = join.pair.map(|write| ((join.relation.data)().id(), write));
        let terms = Q::fetch(&mut PlannedTerms { pair, ..join.terms.source(self.context) });
        JoinFetch::new(join, self.context.storage, terms)
    }

    fn pair(&mut self, need: Need) {
        if !self.pair.take().is_some_and(|(id, write)| id == need.id && (write || !need.write)) {
            unplanned();
        }
    }
}

#[cold]
pub(super) fn unplanned() -> ! {
    panic!("a system ran with other types than it declared")
}
