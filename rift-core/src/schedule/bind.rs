//! Making a loop's plans in a world, and finding what its systems have seen there before.

use std::any::TypeId;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::plan::OldValues;
use super::{
    Access, Audience, Declaration, DeclaredTerms, Listing, LoopSpec, LoopState, Order, Pass, Phase, Plan, Plans,
    Progress, Scratch, Use,
};
use crate::bitset::BitSet;
use crate::event::{Channel, EventInfo, EventKind, Events, Reading};
use crate::group::{GroupInfo, GroupLog, LogKey};
use crate::query::{Selection, Term};
use crate::rng::StreamKey;
use crate::storage::{PackRule, Pool, PoolId, Resources, Storage};
use crate::time::{Clock, DEFAULT_TICK};
use crate::track::{GroupId, Tracker, Watcher, WatcherId};
use crate::{Error, Inactive, Result, World};

impl World {
    /// The place of a loop, with its plans made.
    #[inline(always)]
    pub(super) fn find_loop(&mut self, spec: &LoopSpec) -> Result<usize> {
        match self.loops.iter().position(|state| state.id == Some(spec.id)) {
            Some(place) if self.loops[place].plans.is_some() => Ok(place),
            known => self.bind(spec, known),
        }
    }

    #[cold]
    fn bind(&mut self, spec: &LoopSpec, known: Option<usize>) -> Result<usize> {
        let declarations = (spec.declare)();
        for declaration in &declarations {
            declaration.check().map_err(|conflict| Error::Conflict { system: declaration.name.clone(), conflict })?;
        }
        let place = known.map_or_else(|| self.adopt_loop(spec), Ok)?;
        let name = self.loops[place].progress.name.clone();
        let mut binder = Binder {
            storage: &mut self.storage,
            resources: &mut self.resources,
            events: &mut self.events,
            tracker: self.tracker.get_mut(),
            loop_name: name,
            listed: HashMap::new(),
            logged_groups: Vec::new(),
            new_logs: Vec::new(),
        };
        let listings: Vec<_> = declarations.into_iter().map(|declaration| binder.plan(declaration)).collect();
        if binder.finish(&listings) {
            // What was dropped has moved the places that plans hold.
            self.loops.iter_mut().for_each(|state| state.plans = None);
            return self.bind(spec, Some(place));
        }
        let start_of = |phase| listings.partition_point(|(plan, _)| plan.declaration.phase < phase);
        let (tick_start, render_start) = (start_of(Phase::Pre), start_of(Phase::Render));
        let has_reactive = listings.iter().any(|(plan, _)| plan.is_reactive);
        self.loops[place].plans = Some(Box::new(Plans { listings, tick_start, render_start, has_reactive }));
        if spec.tick.is_some() {
            self.reviewer.look_soon();
        }
        Ok(place)
    }

    /// Finds the clock that a save left for this loop, or starts one.
    fn adopt_loop(&mut self, spec: &LoopSpec) -> Result<usize> {
        let mut name = (spec.name)();
        let place_of = |name: &str| self.loops.iter().position(|state| *state.progress.name == *name);
        // Unit tests may run two systems of one name, and have no clock to confuse.
        while spec.tick.is_none() && place_of(&name).is_some() {
            name.push('\'');
        }
        let place = match place_of(&name) {
            Some(place) if self.loops[place].id.is_some() => return Err(Error::DuplicateLoop { name }),
            Some(place) => place,
            None => {
                let clock = Clock::new(spec.tick.unwrap_or(DEFAULT_TICK));
                self.loops.push(LoopState::new(Progress { name: name.into(), clock, startup_from: Some(0) }));
                self.loops.len() - 1
            }
        };
        (self.loops[place].id, self.loops[place].is_run_once) = (Some(spec.id), spec.tick.is_none());
        Ok(place)
    }
}

struct Binder<'w> {
    storage: &'w mut Storage,
    resources: &'w mut Resources,
    events: &'w mut Events,
    tracker: &'w mut Tracker,
    loop_name: Arc<str>,
    /// How often each system name has been listed so far.
    listed: HashMap<String, u32>,
    logged_groups: Vec<(TypeId, Arc<str>)>,
    new_logs: Vec<usize>,
}

/// What the selections of one listing share.
struct Shared<'d> {
    declaration: &'d Declaration,
    listing: Arc<Listing>,
    watchers: Vec<WatcherId>,
    old_values: Vec<OldValues>,
}

impl Binder<'_> {
    fn plan(&mut self, declaration: Declaration) -> (Plan, Scratch) {
        let count = self.listed.entry_ref(&declaration.name).or_insert(0);
        let number = std::mem::replace(count, *count + 1);
        let audience = if declaration.phase == Phase::Render { Audience::Render } else { Audience::Tick };
        let system = declaration.name.as_str().into();
        let listing = Arc::new(Listing { loop_name: self.loop_name.clone(), system, number, audience });

        let mut shared = Shared { declaration: &declaration, listing, watchers: Vec::new(), old_values: Vec::new() };
        let signature = declaration.signature.as_ref().map(|terms| self.selection(terms, &mut shared));
        let uses: Vec<Use> = declaration.uses.iter().map(|access| self.entry(access, &mut shared)).collect();
        let Shared { listing, watchers, old_values, .. } = shared;

        let in_any_order =
            signature.as_ref().filter(|signature| signature.is_plain && declaration.order() == Order::Fastest);
        let pack_rule = in_any_order.map(pack_rule);
        let scratch = Scratch { touched_by_uses: uses.iter().map(|_| BitSet::new()).collect(), ..Scratch::default() };
        let mut plan = Plan {
            walks_one_pool: pack_rule.as_ref().is_some_and(|rule| rule.required.len() == 1),
            streams: Pass::ALL.map(|pass| StreamKey::of_listing(&declaration.name, number).with(pass as u64)),
            is_reactive: !watchers.is_empty() || !old_values.is_empty(),
            pack: None,
            signature,
            uses,
            pack_rule,
            watchers,
            old_values,
            listing,
            declaration,
        };
        let has_group = plan.signature.iter().chain(plan.views()).any(|selection| selection.group.is_some());
        plan.is_reactive |= has_group || plan.readings().next().is_some();
        (plan, scratch)
    }

    fn entry(&mut self, access: &Access, shared: &mut Shared<'_>) -> Use {
        match access {
            &Access::Resource { info, write } => Use::Resource { id: self.resources.register(info), write },
            Access::View(view) => Use::View {
                selection: self.selection(view, shared),
                hides_current: shared.declaration.overlap(view).is_some(),
            },
            Access::Events(info) => Use::Events(self.reading(info, &shared.listing)),
            Access::World => Use::World,
        }
    }

    fn selection(&mut self, declared: &DeclaredTerms, shared: &mut Shared<'_>) -> Selection {
        let mut terms = Vec::new();
        for term in &declared.terms {
            let pool = self.storage.register_info(term.info, None);
            let is_written = shared.declaration.terms().any(|other| other.write && other.info == term.info);
            let old = term.old.filter(|_| is_written).map(|cloner| {
                shared.old_values.iter().position(|old| old.source == pool).unwrap_or_else(|| {
                    shared.old_values.push(OldValues { source: pool, cloner, copy: Pool::new(term.info, None) });
                    shared.old_values.len() - 1
                })
            });
            let fresh = term.freshness.map(|freshness| (self.watcher(pool, shared), freshness));
            let plain_access =
                if fresh.is_some() || old.is_some() { 0 } else { Term::access(term.write, term.required) };
            terms.push(Term {
                pool,
                id: term.info.id(),
                write: term.write,
                required: term.required,
                fresh,
                old,
                plain_access,
            });
        }
        let mut excluded: Vec<_> =
            declared.excluded.iter().map(|info| self.storage.register_info(info, None)).collect();
        let group = declared.group.map(|group| self.tracker.register_group(self.storage, &group));
        if !declared.names(TypeId::of::<Inactive>())
            && !group.is_some_and(|group| self.tracker.group(group).names_inactive())
        {
            excluded.push(PoolId::INACTIVE);
        }
        let mut required = terms.iter().filter(|term| term.required).peekable();
        let is_plain = group.is_none() && required.peek().is_some() && required.all(|term| term.fresh.is_none());
        Selection {
            is_bare: is_plain && excluded.iter().all(|&pool| pool == PoolId::INACTIVE),
            terms,
            excluded,
            group,
            is_plain,
        }
    }

    fn watcher(&mut self, pool: PoolId, shared: &mut Shared<'_>) -> WatcherId {
        let (watchers, values) = (&mut self.tracker.watchers, self.storage.pool(pool));
        let known = watchers.iter().position(|watcher| watcher.pool == pool && watcher.listing == shared.listing);
        let id = WatcherId(known.unwrap_or_else(|| {
            watchers.push(Watcher::new(shared.listing.clone(), pool, values.members().clone(), BitSet::new(), None));
            watchers.len() - 1
        }));
        if !shared.watchers.contains(&id) {
            let differ =
                shared.declaration.terms().filter(|term| term.info == values.info()).find_map(|term| term.differ);
            watchers[id.0].compare_with(differ, values);
            shared.watchers.push(id);
        }
        id
    }

    fn reading(&mut self, info: &EventInfo, listing: &Arc<Listing>) -> Reading {
        let audience = listing.audience;
        let (channel, log) = match info.kind {
            EventKind::User(info) => (Channel::User(info), None),
            EventKind::Spawned => (Channel::Spawned(audience), None),
            EventKind::Despawned => (Channel::Despawned(audience), None),
            EventKind::Removed(info) => (Channel::Removed(info, audience), None),
            EventKind::Joined(group) | EventKind::Left(group) => {
                let (place, group) = self.log(&group, audience);
                let channel = if matches!(info.kind, EventKind::Joined(_)) { Channel::Joined } else { Channel::Left };
                (channel(self.tracker.logs[place].key.clone()), Some((place, group)))
            }
        };
        let is_new_log = log.is_some_and(|(place, _)| self.new_logs.contains(&place));
        Reading::new(self.events, info, channel, listing, log.map(|(_, group)| group), is_new_log)
    }

    fn log(&mut self, info: &GroupInfo, audience: Audience) -> (usize, GroupId) {
        let key = LogKey { loop_name: self.loop_name.clone(), group_name: self.name_of(info), audience };
        let place = self.tracker.logs.iter().position(|log| log.key == key).unwrap_or_else(|| {
            self.new_logs.push(self.tracker.logs.len());
            self.tracker.logs.push(GroupLog::new(key, HashMap::new()));
            self.tracker.logs.len() - 1
        });
        let group = self.tracker.register_group(self.storage, info);
        self.tracker.follow_group(place, group);
        (place, group)
    }

    /// Two groups of one name in a loop are told apart by the order of their readers.
    fn name_of(&mut self, group: &GroupInfo) -> Arc<str> {
        if let Some((_, name)) = self.logged_groups.iter().find(|(id, _)| *id == group.id) {
            return name.clone();
        }
        let mut name = group.name();
        while self.logged_groups.iter().any(|(_, taken)| **taken == *name) {
            name.push('\'');
        }
        let name: Arc<str> = name.into();
        self.logged_groups.push((group.id, name.clone()));
        name
    }

    /// Starts the new logs, and drops what a save kept for systems that this loop no longer has. Returns whether it
    /// dropped anything.
    fn finish(self, listings: &[(Plan, Scratch)]) -> bool {
        let Self { storage, events, tracker, loop_name, new_logs, .. } = self;
        tracker.subscribe(storage);
        new_logs.into_iter().for_each(|place| tracker.update_log(storage, events, place));

        let plans = || listings.iter().map(|(plan, _)| plan);
        let watchers: HashSet<usize> = plans().flat_map(|plan| &plan.watchers).map(|id| id.0).collect();
        let readers: HashSet<_> =
            plans().flat_map(|plan| plan.readings().map(|reading| (reading.queue().place(), &*plan.listing))).collect();

        let (mut place, before) = (0, tracker.watchers.len());
        tracker.watchers.retain(|watcher| {
            place += 1;
            watcher.listing.loop_name != loop_name || watchers.contains(&(place - 1))
        });
        let mut dropped = tracker.watchers.len() != before;
        for (place, queue) in events.queues_mut().iter_mut().enumerate() {
            let before = queue.readers.len();
            queue
                .readers
                .retain(|reader| reader.listing.loop_name != loop_name || readers.contains(&(place, &*reader.listing)));
            dropped |= queue.readers.len() != before;
        }
        if dropped {
            let queues = events.take_queues().into_iter();
            queues.filter(|queue| matches!(queue.channel, Channel::User(_)) || !queue.readers.is_empty()).for_each(
                |queue| {
                    events.add(queue);
                },
            );
            tracker.logs.retain(|log| {
                [Channel::Joined, Channel::Left].iter().any(|channel| events.find(&channel(log.key.clone())).is_some())
            });
            tracker.subscribe(storage);
        }
        dropped
    }
}

fn pack_rule(signature: &Selection) -> PackRule {
    let required = signature.terms.iter().filter(|term| term.required).map(|term| term.pool);
    let mut rule = PackRule { required: required.collect(), excluded: signature.excluded[..].into() };
    rule.required.sort_unstable();
    rule.excluded.sort_unstable();
    rule.excluded.dedup();
    rule
}
