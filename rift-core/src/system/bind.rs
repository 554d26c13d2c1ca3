//! Tying the declarations of a loop to the pools, resources and groups of a world. These ties last as long as the world.

use std::sync::Arc;

use super::plan::{DefaultResource, OldValues, Union, Watch};
use super::{
    Access, BoundJoin, BoundSystem, BoundTerms, Declaration, DeclaredJoin, DeclaredTerm, DeclaredTerms, JoinKind,
    Order, Pass, Plan, Scratch, Shortcut, Term, Use,
};
use crate::base::{Audience, BitSet, Error, ListMap, Listing, Result, StreamKey, ToList, opaque};
use crate::selection::{Presence, Selection};
use crate::storage::{PackRule, Pool, PoolId, ResourceId};
use crate::types::{MakeDefault, TypeInfo, Values};
use crate::world::{Data, Tracking, World};

/// Checks and binds every listing of a loop, in order. The systems must be linked before they run.
pub fn bind(world: &mut World, loop_name: &Arc<str>, declarations: Vec<Declaration>) -> Result<Vec<BoundSystem>> {
    for declaration in &declarations {
        declaration.check().map_err(|conflict| Error::Conflict { system: declaration.name.clone(), conflict })?;
    }
    let (mut times_listed, mut systems) = (ListMap::default(), Vec::with_capacity(declarations.len()));
    for declaration in declarations {
        let (system, audience) = (Arc::<str>::from(declaration.name.as_str()), declaration.audience);
        let count = times_listed.get_or_insert(system.clone(), 0);
        let number = std::mem::replace(count, *count + 1);
        systems.push(bind_listing(
            world,
            Listing { loop_name: loop_name.clone(), system, number, audience },
            declaration,
        ));
    }
    Ok(systems)
}

fn bind_listing(world: &mut World, listing: Listing, declaration: Declaration) -> BoundSystem {
    let (data, tracking) = world.parts_mut();
    let world = data.id;
    let mut binder = Binder {
        data,
        tracking,
        declaration: &declaration,
        watches: Vec::new(),
        old_values: Vec::new(),
        defaults: Vec::new(),
        readings: 0,
        resource_watches: 0,
        has_sets: false,
    };
    let mut signature = declaration.signature.as_ref().map(|terms| binder.terms(terms));
    // The shortest way into a pass catches no panic.
    if let Some(signature) = &mut signature {
        signature.is_bare &= !declaration.survives_panics;
    }
    let uses = declaration.uses.iter().map(|access| binder.entry(access)).to_list();
    let Binder { watches, old_values, defaults, readings, resource_watches, has_sets, .. } = binder;

    let is_reactive = has_sets || readings + resource_watches + watches.len() + old_values.len() + defaults.len() > 0;
    let in_any_order = signature.as_ref().filter(|terms| terms.is_plain && declaration.order() == Order::Fastest);
    let pack_rule =
        in_any_order.map(|BoundTerms { selection, .. }| PackRule::new(selection.required(), selection.excluded()));
    let scratch = Scratch { touched_by_uses: vec![BitSet::new(); uses.len()], ..Scratch::default() };
    let plan = Plan {
        world,
        walks_one_pool: pack_rule.as_ref().is_some_and(|rule| rule.required().len() == 1),
        streams: Pass::ALL.map(|pass| StreamKey::of_listing(&declaration.name, listing.number).with(pass as u64)),
        is_reactive,
        pack: None,
        signature,
        uses,
        pack_rule,
        watches,
        watchers: Vec::new(),
        readings: Vec::new(),
        old_values,
        resource_watches: Vec::new(),
        defaults,
        listing: Arc::new(listing),
        declaration,
    };
    let ready_in = if is_reactive { u64::MAX } else { world };
    let shortcut = Shortcut { ready_in, is_checked: false, checked_by: 0, pools: [PoolId::INACTIVE; _] };
    BoundSystem { shortcut, plan: opaque(plan), scratch }
}

/// What the signature and the uses of one listing share.
struct Binder<'a> {
    data: &'a mut Data,
    tracking: &'a mut Tracking,
    declaration: &'a Declaration,
    watches: Vec<Watch>,
    old_values: Vec<OldValues>,
    defaults: Vec<DefaultResource>,
    readings: usize,
    resource_watches: usize,
    /// Whether it has a group, a join or an `any`, whose members must be found before each run.
    has_sets: bool,
}

impl Binder<'_> {
    fn entry(&mut self, access: &Access) -> Use {
        match access {
            &Access::Resource { info, write, required } => Use::Resource { id: self.resource(info, required), write },
            &Access::Watch { info, differ } => {
                self.resource_watches += 1;
                Use::Watch { id: self.resource(info, true), differ, number: self.resource_watches - 1 }
            }
            Access::View(view) => {
                Use::View { terms: self.terms(view), hides_current: self.declaration.overlap(view).is_some() }
            }
            Access::Events(_) => {
                self.readings += 1;
                Use::Events(self.readings - 1)
            }
            Access::World => Use::World,
        }
    }

    fn resource(&mut self, info: &'static TypeInfo, required: bool) -> ResourceId {
        let id = self.data.resources.register(info);
        if let Some(&MakeDefault(make)) = info.attachment().filter(|_| required) {
            let stand_in =
                (self.declaration.audience == Audience::Render && !info.transient).then(|| Values::new(info));
            self.defaults.push(DefaultResource { id, make, stand_in });
        }
        id
    }

    fn join(&mut self, &DeclaredJoin { relation, kind, ref terms }: &DeclaredJoin) -> BoundJoin {
        let targets = self.data.storage.register_info((relation.targets)(), None);
        let sources = self.data.storage.register_info((relation.sources)(), None);
        BoundJoin {
            relation,
            kind,
            targets,
            followed: if kind == JoinKind::Sources { sources } else { targets },
            terms: self.terms(terms),
            pair: terms.pair.as_ref().map(|pair| pair.write),
            hides_current: self.declaration.overlap(terms).is_some(),
            shown: BitSet::new(),
        }
    }

    fn terms(&mut self, declared: &DeclaredTerms) -> BoundTerms {
        let joins = declared.joins.iter().map(|join| self.join(join)).to_list();
        let (storage, mut selection) = (&mut self.data.storage, Selection::default());
        for join in joins.iter().filter(|join| join.kind == JoinKind::Target) {
            selection.add(Some(join.targets), Presence::Required);
        }
        for term in &declared.terms {
            let presence = if term.required { Presence::Required } else { Presence::Optional };
            selection.add(Some(storage.register_info(term.info, None)), presence);
        }
        for info in &declared.excluded {
            selection.add(Some(storage.register_info(info, None)), Presence::Excluded);
        }
        let Tracking { groups, changes, .. } = self.tracking;
        let group = declared.group.map(|group| groups.register(&group, storage, changes));
        if let Some(group) = group {
            selection.put_within(groups.get(group).selection());
        }

        let terms = declared.terms.iter().map(|term| self.term(term, selection.hides_inactive())).to_list();
        let unions =
            declared.unions.iter().map(|places| Union { places: places.clone(), members: BitSet::new() }).to_list();
        let has_sets = group.is_some() || !joins.is_empty() || !unions.is_empty();
        self.has_sets |= has_sets;
        let is_plain = !has_sets
            && !selection.requires_nothing()
            && terms.iter().all(|term| !term.required || term.fresh.is_none());
        let is_bare = is_plain && selection.excluded().iter().all(|&pool| pool == PoolId::INACTIVE);
        BoundTerms { terms, selection, group, joins, unions, is_plain, is_bare }
    }

    fn term(&mut self, declared: &DeclaredTerm, hides_inactive: bool) -> Term {
        let &DeclaredTerm { info, write, required, .. } = declared;
        let pool = self.data.storage.register_info(info, None);
        let namesakes = || self.declaration.terms().filter(|other| other.info == info);
        // A component that the system does not write is as good as its copy.
        let old = declared.old.filter(|_| namesakes().any(|other| other.write)).map(|cloner| {
            self.old_values.iter().position(|old| old.source == pool).unwrap_or_else(|| {
                self.old_values.push(OldValues { source: pool, cloner, copy: Pool::new(info, None) });
                self.old_values.len() - 1
            })
        });
        let fresh = declared.freshness.map(|freshness| {
            let is_it = |watch: &Watch| watch.pool == pool && watch.hides_inactive == hides_inactive;
            let index = self.watches.iter().position(is_it).unwrap_or_else(|| {
                self.watches.push(Watch { pool, differ: namesakes().find_map(|other| other.differ), hides_inactive });
                self.watches.len() - 1
            });
            (index, freshness)
        });
        Term { pool, id: info.id(), write, required, fresh, old }
    }
}
