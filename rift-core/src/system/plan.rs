//! A declaration, tied to the pools, groups and queues of one world.

use std::any::{Any, TypeId};
use std::ops::Range;
use std::sync::Arc;

use super::{Declaration, JoinKind};
use crate::base::{BitSet, Listing, Opaque, StreamKey};
use crate::change::{AllMarks, Differ, Freshness, Logs, WatchedResources, WatcherId};
use crate::event::{Events, Reading};
use crate::group::{GroupId, Groups};
use crate::selection::{Matches, Selection};
use crate::storage::{PackId, PackRule, Pool, PoolId, ResourceId, Resources, Storage};
use crate::types::{Cloner, Values};
use crate::world::{Data, RelationInfo, Tracking, World};

/// Which body is running. The numbers key `rng`, so they are fixed for good.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub enum Pass {
    Run = 0,
    Cleanup = 1,
    OrderBy = 2,
}

impl Pass {
    pub(super) const ALL: [Self; 3] = [Self::Run, Self::Cleanup, Self::OrderBy];
}

/// One listing of a system, ready to run in the world that it was bound to.
#[doc(hidden)]
#[repr(C, align(64))]
pub struct BoundSystem {
    pub(crate) shortcut: Shortcut,
    pub(crate) plan: Opaque<Plan>,
    pub(crate) scratch: Scratch,
}

impl BoundSystem {
    pub fn declaration(&self) -> &Declaration {
        &self.plan.declaration
    }

    pub fn listing(&self) -> &Arc<Listing> {
        &self.plan.listing
    }

    /// Whether it must be opened before its bodies and finished after them: it has more than plain terms and resources.
    #[inline]
    pub fn is_reactive(&self) -> bool {
        self.plan.is_reactive
    }
}

/// All that a plain system reads of its plan, in one cache line. A long schedule would otherwise not fit in the cache.
pub struct Shortcut {
    /// The id of its world if nothing needs preparing before its passes, and else no world's. So one comparison tells
    /// both that the world is the right one and that the passes can begin.
    pub ready_in: u64,
    /// Whether a pass has compared its types with the signature, and if they allow the shortest way in, which types it had.
    pub is_checked: bool,
    pub checked_by: usize,
    /// Those of the signature's terms.
    pub pools: [PoolId; 8],
}

pub struct Plan {
    pub(super) world: u64,
    pub signature: Option<BoundTerms>,
    pub uses: Vec<Use>,
    /// A pack with the rule `pack_rule`.
    pub pack: Option<PackId>,
    /// Whether the signature requires one component, and may visit in the order of its rows.
    pub walks_one_pool: bool,
    pub(super) is_reactive: bool,
    /// By pass.
    pub(super) streams: [StreamKey; 3],
    /// The pack that would serve the signature, if it may visit in any order.
    pub(super) pack_rule: Option<PackRule>,
    pub(super) watches: Vec<Watch>,
    /// Once linked: the watcher of each watch with whether it hides inactive entities, and a reading for each `events`.
    pub(super) watchers: Vec<(WatcherId, bool)>,
    pub readings: Vec<Reading>,
    pub(super) old_values: Vec<OldValues>,
    /// Once linked: for each `watch(R)`, its index among the world's.
    pub(super) resource_watches: Vec<usize>,
    /// The resources that it needs and that are marked `default`.
    pub(super) defaults: Vec<DefaultResource>,
    pub(super) listing: Arc<Listing>,
    /// It has passed `Declaration::check`.
    pub declaration: Declaration,
}

pub enum Use {
    Resource {
        id: ResourceId,
        write: bool,
    },
    View {
        terms: BoundTerms,
        hides_current: bool,
    },
    Watch {
        id: ResourceId,
        differ: Differ,
        /// Its place among the plan's `resource_watches`.
        number: usize,
    },
    /// The index of its reading.
    Events(usize),
    World,
}

/// A component that a system follows with `added` or `changed`.
pub(super) struct Watch {
    pub pool: PoolId,
    pub differ: Option<Differ>,
    pub hides_inactive: bool,
}

/// A resource that is made when it is missing.
pub(super) struct DefaultResource {
    pub id: ResourceId,
    pub make: fn(&mut Values),
    /// Render must not add a lasting resource to the world, so it reads a value of its own until a tick has made one.
    pub stand_in: Option<Values>,
}

/// A pool as it was before the system began.
pub(super) struct OldValues {
    pub source: PoolId,
    pub cloner: Cloner,
    pub copy: Pool,
}

/// How far a reactive system has got in its run, which decides what it has seen if it panics.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Stage {
    #[default]
    NotReached,
    InWhen,
    InBodies,
}

/// What a listing keeps from run to run.
#[derive(Default)]
pub struct Scratch {
    pub stage: Stage,
    /// By use: the entities that a view lent out mutably, noted only where something follows their components.
    pub touched_by_uses: Vec<BitSet>,
    pub keys: Option<Box<dyn Any + Send + Sync>>,
    pub order: Vec<u32>,
}

/// A term that binds a component.
pub struct Term {
    pub pool: PoolId,
    pub id: TypeId,
    pub write: bool,
    pub required: bool,
    /// For `added` and `changed`: the index of the plan's watch.
    pub fresh: Option<(usize, Freshness)>,
    /// For `old`: the index of the plan's copy.
    pub old: Option<usize>,
}

impl Term {
    /// Whether it binds all of its pool, as that is now.
    pub fn is_plain(&self) -> bool {
        self.fresh.is_none() && self.old.is_none()
    }
}

/// A join, tied to the pools of its relation.
pub struct BoundJoin {
    pub relation: &'static RelationInfo,
    pub kind: JoinKind,
    /// The lists that hold the pairs' data, and the lists that it follows.
    pub targets: PoolId,
    pub followed: PoolId,
    pub terms: BoundTerms,
    /// If it binds the pair's data: whether it writes that.
    pub pair: Option<bool>,
    pub hides_current: bool,
    /// Who matches its terms, found before each run.
    pub shown: BitSet,
}

/// `any(…)`: its places among the terms, and who matches at least one of them, found before each run.
pub(super) struct Union {
    pub places: Range<usize>,
    pub members: BitSet,
}

/// A signature, a view, or the terms of a join.
pub struct BoundTerms {
    pub terms: Vec<Term>,
    pub selection: Selection,
    pub group: Option<GroupId>,
    pub joins: Vec<BoundJoin>,
    pub(super) unions: Vec<Union>,
    /// Whether having and lacking components decides the matches, with at least one required.
    pub is_plain: bool,
    /// Whether it is plain and excludes nothing but `Inactive`.
    pub is_bare: bool,
}

impl BoundTerms {
    /// A join with `-> (…)` may still turn some of them down.
    pub fn matches<'w>(&'w self, context: &Context<'w>) -> Matches<'w> {
        self.matches_in(context.sets())
    }

    fn matches_in<'w>(&'w self, sets: Sets<'w>) -> Matches<'w> {
        let mut matches = self.selection.matches(sets.storage);
        if !self.is_plain {
            for term in &self.terms {
                if term.required
                    && let Some(fresh) = sets.fresh(term)
                {
                    matches.require(fresh);
                }
            }
            if let Some(group) = self.group {
                matches.require(sets.groups.get(group).members());
            }
            for union in &self.unions {
                matches.require(&union.members);
            }
        }
        matches
    }

    /// Whether a join, an `any`, an `added` or a `changed` has a say in who matches.
    pub fn has_own_sets(&self) -> bool {
        let is_fresh = |term: &Term| term.required && term.fresh.is_some();
        !self.joins.is_empty() || !self.unions.is_empty() || self.terms.iter().any(is_fresh)
    }

    pub(super) fn refresh_groups(&self, refresh: &mut impl FnMut(GroupId)) {
        if let Some(group) = self.group {
            refresh(group);
        }
        for join in &self.joins {
            join.terms.refresh_groups(refresh);
        }
    }

    pub(super) fn find_sets(&mut self, sets: Sets<'_>) {
        for Union { places, members } in &mut self.unions {
            members.clear();
            for term in &self.terms[places.clone()] {
                members.insert_all(sets.fresh(term).unwrap_or(sets.storage.pool(term.pool).members()));
            }
        }
        for BoundJoin { terms, shown, .. } in &mut self.joins {
            terms.find_sets(sets);
            shown.clear();
            terms.matches_in(sets).add_to(shown);
        }
    }

    /// The pools that it writes and whose values something follows.
    #[inline]
    pub fn followed_writes(&self, storage: &Storage) -> impl Iterator<Item = PoolId> {
        let written = self.terms.iter().filter(|term| term.write).map(|term| term.pool);
        written.filter(|&pool| storage.pool(pool).observers().follow_values())
    }
}

/// What the passes of one system read from the world.
#[derive(Clone, Copy)]
pub struct Context<'w> {
    pub storage: &'w Storage,
    pub resources: &'w Resources,
    pub events: &'w Events,
    pub logs: &'w Logs,
    pub groups: &'w Groups,
    pub watched_resources: &'w WatchedResources,
    pub plan: &'w Plan,
}

impl<'w> Context<'w> {
    /// Also gives the one part of the tracking that a pass writes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn of(world: &'w mut World, plan: &'w Plan) -> (Self, &'w mut AllMarks) {
        let (Data { storage, resources, events, .. }, Tracking { changes, groups, watched_resources, .. }) =
            world.parts_mut();
        (Self { storage, resources, events, logs: &changes.logs, groups, watched_resources, plan }, &mut changes.marks)
    }

    /// The values that a term binds.
    #[inline]
    pub fn pool(&self, term: &Term) -> &'w Pool {
        match term.old {
            None => self.storage.pool(term.pool),
            Some(index) => &self.plan.old_values[index].copy,
        }
    }

    /// What a `watch(R)` found when the loop last reached the system.
    pub fn watched_before(&self, number: usize) -> &'w Values {
        &self.watched_resources.0[self.plan.resource_watches[number]].before
    }

    /// What a term with `added` or `changed` matches.
    #[inline]
    pub fn fresh(&self, term: &Term) -> Option<&'w BitSet> {
        self.sets().fresh(term)
    }

    #[inline]
    fn sets(&self) -> Sets<'w> {
        Sets { storage: self.storage, logs: self.logs, groups: self.groups, watchers: &self.plan.watchers }
    }
}

/// The part of a [`Context`] that decides who matches. It leaves the plan's terms free to be changed.
#[derive(Clone, Copy)]
pub(super) struct Sets<'w> {
    pub storage: &'w Storage,
    pub logs: &'w Logs,
    pub groups: &'w Groups,
    pub watchers: &'w [(WatcherId, bool)],
}

impl<'w> Sets<'w> {
    #[inline]
    fn fresh(&self, term: &Term) -> Option<&'w BitSet> {
        term.fresh.map(|(watch, freshness)| self.logs.watcher(self.watchers[watch].0).fresh(freshness))
    }
}

impl Plan {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn stream(&self, pass: Pass, moment: StreamKey) -> StreamKey {
        self.streams[pass as usize].and(moment)
    }

    /// What render reads in place of a missing resource that is marked `default`.
    #[cold]
    pub fn stand_in(&self, id: ResourceId) -> Option<&Values> {
        self.defaults.iter().find(|default| default.id == id)?.stand_in.as_ref()
    }

    pub(super) fn views(&self) -> impl Iterator<Item = &BoundTerms> {
        self.uses.iter().filter_map(|entry| if let Use::View { terms, .. } = entry { Some(terms) } else { None })
    }

    /// A pool's id means nothing in another world, so using it there could break the borrows that were checked.
    pub(super) fn assert_is_for(&self, world: &World) {
        assert!(self.world == world.data().id, "a system ran on another world than it was bound to");
    }
}
