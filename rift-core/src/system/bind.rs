//! Tying the declarations of a loop to the pools, resources and groups of a world. These ties last as long as the world.

use std::sync::Arc;

use hashbrown::HashMap;

use super::plan::{OldValues, Watch};
use super::{
    Access, BoundSystem, BoundTerms, Declaration, DeclaredTerm, DeclaredTerms, Order, Pass, Plan, Scratch, Term, Use,
};
use crate::base::{BitSet, Error, Listing, Result, StreamKey};
use crate::selection::{Presence, Selection};
use crate::storage::{PackRule, Pool, PoolId, PoolList};
use crate::world::{Data, Tracking, World};

/// Checks and binds every listing of a loop, in order. The systems must be [linked](super::link) before they run.
pub fn bind(world: &mut World, loop_name: &Arc<str>, declarations: Vec<Declaration>) -> Result<Vec<BoundSystem>> {
    for declaration in &declarations {
        declaration.check().map_err(|conflict| Error::Conflict { system: declaration.name.clone(), conflict })?;
    }
    let mut times_listed: HashMap<String, u32> = HashMap::new();
    let bind_one = |declaration: Declaration| {
        let count = times_listed.entry_ref(&declaration.name).or_insert(0);
        let number = std::mem::replace(count, *count + 1);
        let (system, audience) = (declaration.name.as_str().into(), declaration.audience);
        bind_listing(world, Listing { loop_name: loop_name.clone(), system, number, audience }, declaration)
    };
    Ok(declarations.into_iter().map(bind_one).collect())
}

fn bind_listing(world: &mut World, listing: Listing, declaration: Declaration) -> BoundSystem {
    let (data, tracking) = world.parts_mut();
    let world = data.id;
    let mut binder =
        Binder { data, tracking, declaration: &declaration, watches: Vec::new(), old_values: Vec::new(), readings: 0 };
    let signature = declaration.signature.as_ref().map(|terms| binder.terms(terms));
    let uses: Vec<Use> = declaration.uses.iter().map(|access| binder.entry(access)).collect();
    let Binder { watches, old_values, readings, .. } = binder;

    let has_group = declaration.signature.iter().chain(declaration.views()).any(|terms| terms.group.is_some());
    let is_reactive = has_group || readings > 0 || !watches.is_empty() || !old_values.is_empty();
    let in_any_order = signature.as_ref().filter(|terms| terms.is_plain && declaration.order() == Order::Fastest);
    let pack_rule = in_any_order.map(|BoundTerms { selection, .. }| {
        PackRule::new(selection.required(), &selection.excluded().collect::<PoolList>())
    });
    let scratch = Scratch { touched_by_uses: vec![BitSet::new(); uses.len()], ..Scratch::default() };
    let plan = Plan {
        ready_in: if is_reactive { u64::MAX } else { world },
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
        listing: Arc::new(listing),
        declaration,
    };
    BoundSystem { plan, scratch }
}

/// What the signature and the uses of one listing share.
struct Binder<'a> {
    data: &'a mut Data,
    tracking: &'a mut Tracking,
    declaration: &'a Declaration,
    watches: Vec<Watch>,
    old_values: Vec<OldValues>,
    readings: usize,
}

impl Binder<'_> {
    fn entry(&mut self, access: &Access) -> Use {
        match access {
            &Access::Resource { info, write } => Use::Resource { id: self.data.resources.register(info), write },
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

    fn terms(&mut self, declared: &DeclaredTerms) -> BoundTerms {
        let (storage, mut selection) = (&mut self.data.storage, Selection::default());
        for term in &declared.terms {
            let presence = if term.required { Presence::Required } else { Presence::Optional };
            selection.add(Some(storage.register_info(term.info, None)), presence);
        }
        for info in &declared.excluded {
            selection.add(Some(storage.register_info(info, None)), Presence::Excluded);
        }
        let Tracking { groups, changes, .. } = self.tracking;
        let group = declared.group.map(|group| groups.register(&group, storage, changes));
        group.into_iter().for_each(|group| selection.put_within(groups.get(group).selection()));

        let terms: Vec<Term> = declared.terms.iter().map(|term| self.term(term, selection.hides_inactive())).collect();
        let is_plain = group.is_none()
            && !selection.requires_nothing()
            && terms.iter().all(|term| !term.required || term.fresh.is_none());
        let is_bare = is_plain && selection.excluded().all(|pool| pool == PoolId::INACTIVE);
        BoundTerms { terms, selection, group, is_plain, is_bare }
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
        let plain_access = if fresh.is_some() || old.is_some() { 0 } else { Term::access(write, required) };
        Term { pool, id: info.id(), write, required, fresh, old, plain_access }
    }
}
