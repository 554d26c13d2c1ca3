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
    /// Whether it has either.
    pub is_special: bool,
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
        let mut len = usize::MAX;
        for term in self.terms.iter().filter(|term| term.required) {
            let pool = storage.pool(term.pool);
            if let Some(owners) = pool.owners() {
                return plan.walks_one_pool.then_some(Route::Rows { len: owners.len(), owners: Some(owners) });
            } else if !pool.members().is_solid() {
                return None;
            }
            len = len.min(pool.members().len());
        }
        Some(Route::Rows { len, owners: None })
    }

    #[inline(always)]
    pub(super) fn source<'s, 'w>(&'s self, context: &'s Context<'w>) -> PlannedTerms<'s, 'w> {
        PlannedTerms { terms: self.terms.iter(), context, solid_rows: usize::MAX, is_solid: true }
    }
}

pub(super) struct PlannedTerms<'s, 'w> {
    terms: std::slice::Iter<'s, Term>,
    context: &'s Context<'w>,
    /// Whether each required pool so far is direct and has no gaps, and the shortest of them.
    is_solid: bool,
    solid_rows: usize,
}

impl PlannedTerms<'_, '_> {
    #[inline(always)]
    pub fn is_used_up(&self) -> bool {
        self.terms.len() == 0
    }

    /// How many slots from 0 have every required component, if no others do and each is its own row.
    #[inline(always)]
    pub fn solid_rows(&self) -> Option<usize> {
        (self.is_solid && self.is_used_up()).then_some(self.solid_rows)
    }
}

/// The column of an `old` term, or of an optional `added` or `changed` one.
#[inline(never)]
fn special_column(context: Context<'_>, term: &Term) -> Column {
    let pool = context.pool(term);
    let Some((watcher, freshness)) = term.fresh.filter(|_| !term.required) else {
        return Column::new(pool, pool.members());
    };
    let fresh = context.tracker.watcher(watcher).fresh(freshness);
    assert!(fresh.nonzero_words().all(|(index, word)| word & !pool.members().word(index) == 0));
    Column::new(pool, fresh)
}

// SAFETY: each need is checked against its planned term, and a plan is made only from a declaration that passed
// `Declaration::check`, which refuses a written type that can be reached twice.
unsafe impl Source for PlannedTerms<'_, '_> {
    #[inline(always)]
    fn column(&mut self, need: Need) -> Column {
        let allows = |term: &&Term| term.id == need.id && term.required == need.required && (term.write || !need.write);
        let Some(term) = self.terms.next().filter(allows) else { unplanned() };
        if term.is_special {
            self.is_solid = false;
            return special_column(*self.context, term);
        }
        let pool = self.context.storage.pool(term.pool);
        if need.required {
            self.is_solid &= pool.is_direct() & pool.members().is_solid();
            self.solid_rows = self.solid_rows.min(pool.members().len());
        }
        Column::new(pool, pool.members())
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
