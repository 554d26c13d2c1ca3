//! A signature or a view, tied to the pools of one world.

use std::any::TypeId;

use super::matches::Matches;
use super::terms::{Column, Need, Source};
use super::walk::Route;

use crate::event::Events;
use crate::schedule::Plan;
use crate::storage::{Entities, Pool, PoolId, Resources, Storage};
use crate::track::{Freshness, GroupId, Tracker, WatcherId};

pub struct Term {
    pub pool: PoolId,
    pub id: TypeId,
    pub write: bool,
    pub required: bool,
    /// For `added` and `changed`.
    pub fresh: Option<(WatcherId, Freshness)>,
    /// For `old`: the place of the plan's copy.
    pub old: Option<usize>,
    /// Its [`Term::access`], or 0 if it has either of those.
    pub plain_access: u8,
}

impl Term {
    /// Never 0.
    #[inline(always)]
    pub fn access(write: bool, required: bool) -> u8 {
        1 | u8::from(write) << 1 | u8::from(required) << 2
    }
}

pub struct Selection {
    /// The terms that bind a component, in order.
    pub terms: Vec<Term>,
    /// Holds `Inactive` too, unless the selection names it.
    pub excluded: Vec<PoolId>,
    pub group: Option<GroupId>,
    /// Whether having and lacking components decides the matches, with at least one required.
    pub is_plain: bool,
    /// Whether it is plain and excludes nothing but `Inactive`.
    pub is_bare: bool,
}

/// What the passes of one system read from the world.
#[derive(Clone, Copy)]
pub struct Context<'w> {
    pub storage: &'w Storage,
    pub resources: &'w Resources,
    pub events: &'w Events,
    pub tracker: &'w Tracker,
    pub plan: &'w Plan,
}

impl<'w> Context<'w> {
    #[inline]
    pub(super) fn signature(&self) -> &'w Selection {
        self.plan.signature.as_ref().unwrap_or_else(|| unplanned())
    }

    #[inline]
    fn pool(&self, term: &Term) -> &'w Pool {
        term.old.map_or_else(|| self.storage.pool(term.pool), |place| &self.plan.old_values[place].copy)
    }
}

impl Selection {
    pub fn matches<'w>(&self, context: &Context<'w>) -> Matches<'w> {
        let mut matches = Matches::default();
        for term in self.terms.iter().filter(|term| term.required) {
            matches.require(context.pool(term).members());
            if let Some((watcher, freshness)) = term.fresh {
                matches.require(context.tracker.watcher(watcher).fresh(freshness));
            }
        }
        if matches.requires_nothing() {
            matches.require(context.storage.entities.alive());
        }
        if let Some(group) = self.group {
            matches.require(context.tracker.group(group).members());
        }
        self.excluded.iter().for_each(|&pool| matches.exclude(context.storage.pool(pool).members()));
        matches
    }

    /// Whether each required value lies in the row of its slot.
    pub(super) fn is_direct(&self, context: &Context<'_>) -> bool {
        self.terms.iter().all(|term| !term.required || context.pool(term).is_direct())
    }

    /// Whether the required terms alone decide the matches just now.
    #[inline]
    pub(super) fn is_unfiltered(&self, storage: &Storage) -> bool {
        self.is_plain && self.excluded.iter().all(|&pool| storage.pool(pool).members().is_empty())
    }

    /// The route of a signature whose matches fill the first rows of its pools.
    pub(super) fn rows<'w>(&self, context: &Context<'w>) -> Option<Route<'w>> {
        let Context { storage, plan, .. } = *context;
        if let Some(owners) = plan.pack.and_then(|pack| storage.packed_slots(pack)) {
            return Some(Route::Rows { len: owners.len(), owners: Some(owners) });
        }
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
        PlannedTerms { terms: self.terms.iter(), context }
    }
}

pub(super) struct PlannedTerms<'s, 'w> {
    terms: std::slice::Iter<'s, Term>,
    context: &'s Context<'w>,
}

impl PlannedTerms<'_, '_> {
    #[inline(always)]
    pub fn is_used_up(&self) -> bool {
        self.terms.len() == 0
    }
}

// SAFETY: each need is checked against its planned term, and a plan is made only from a declaration that passed
// `Declaration::check`, which refuses a written type that can be reached twice.
unsafe impl Source for PlannedTerms<'_, '_> {
    fn column(&mut self, need: Need) -> Column {
        let allows = |term: &&Term| term.id == need.id && term.required == need.required && (term.write || !need.write);
        let Some(term) = self.terms.next().filter(allows) else { unplanned() };
        let pool = self.context.pool(term);
        let Some((watcher, freshness)) = term.fresh.filter(|_| !need.required) else {
            return Column::new(pool, pool.members());
        };
        let fresh = self.context.tracker.watcher(watcher).fresh(freshness);
        assert!(fresh.nonzero_words().all(|(index, word)| word & !pool.members().word(index) == 0));
        Column::new(pool, fresh)
    }

    #[inline(always)]
    fn entities(&self) -> &Entities {
        &self.context.storage.entities
    }
}

#[cold]
pub(super) fn unplanned() -> ! {
    panic!("a system ran with other types than it declared")
}
