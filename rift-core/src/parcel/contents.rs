//! What travels with an entity, and gathering it from a world.

use std::sync::Arc;

use crate::base::{Entity, ListSet, Result, ToList, sort_by, sort_by_number};
use crate::storage::{Pool, PoolId};
use crate::timer::Action;
use crate::types::{Name, Slice, TypeInfo};
use crate::world::{Placing, RelationInfo, Wait, World};

/// Some entities, the *members*, each known by its place among them. `V` holds values of one type.
pub struct Contents<V> {
    /// By member.
    pub names: Vec<Option<Arc<str>>>,
    pub components: Vec<Column<V>>,
    pub relations: Vec<Pairs<V>>,
    /// In the order set.
    pub timers: Vec<PendingTimer>,
}

/// One component of the members that have it.
pub struct Column<V> {
    pub info: &'static TypeInfo,
    pub label: Option<Arc<str>>,
    /// Ascending.
    pub owners: Vec<u32>,
    pub values: V,
}

/// The pairs of one relation, in the order to relate them.
pub struct Pairs<V> {
    pub relation: &'static RelationInfo,
    pub ends: Vec<(u32, Target)>,
    pub data: V,
}

#[derive(Clone, Copy)]
pub enum Target {
    Member(u32),
    Outsider(Entity),
}

pub struct PendingTimer {
    pub owner: u32,
    pub wait: Wait,
    pub action: Action,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Export,
    Duplicate,
}

/// An entity and all that a despawn of it would take.
pub struct Members {
    /// In entity order.
    pub handles: Vec<Entity>,
    /// The place of the entity that was asked for.
    pub root: u32,
}

fn for_each_pool_of<'w>(world: &'w World, entity: Entity, mut visit: impl FnMut(PoolId, &'w Pool)) {
    let storage = &world.data().storage;
    storage.entities.footprint_of(entity.slot).for_each(storage.pool_count(), |id| {
        if storage.pool(id).members().contains(entity.slot) {
            visit(id, storage.pool(id));
        }
    });
}

impl Members {
    #[cfg_attr(debug_assertions, inline)]
    pub fn of(world: &World, root: Entity) -> Result<Self> {
        world.check_alive(root)?;
        let (mut handles, mut seen, mut next) = (vec![root], ListSet::default(), 0);
        seen.insert(root);
        while let Some(&entity) = handles.get(next) {
            for_each_pool_of(world, entity, |_, pool| {
                let takes_along = |it: &&RelationInfo| it.rules.despawns_sources && (it.sources)() == pool.info();
                if let Some(relation) = pool.info().relation_info().filter(takes_along) {
                    for source in (relation.sources_of)(world, entity) {
                        if seen.insert(source) {
                            handles.push(source);
                        }
                    }
                }
            });
            next += 1;
        }
        sort_by_number(&mut handles, |handle| handle.slot.into());
        Ok(Self { root: handles.partition_point(|&handle| handle < root) as u32, handles })
    }

    /// Fails on a type that does not suit the purpose. What is transient is left out.
    #[cfg_attr(debug_assertions, inline)]
    pub fn contents<'w>(&self, world: &'w World, purpose: Purpose) -> Result<Contents<Vec<Slice<'w>>>> {
        let check = |info: &TypeInfo| match purpose {
            Purpose::Export => info.codec().map(drop),
            Purpose::Duplicate => info.cloner().map(drop),
        };
        let mut owners_by_pool = vec![Vec::new(); world.data().storage.pool_count()];
        for (owner, &entity) in (0..).zip(&self.handles) {
            for_each_pool_of(world, entity, |id, _| owners_by_pool[id.index()].push(owner));
        }
        let mut pools = Vec::new();
        for ((_, pool), owners) in world.data().storage.pools().zip(owners_by_pool) {
            if !owners.is_empty() && !pool.info().transient {
                pools.push((pool, owners));
            }
        }
        // The order of pools differs after a load, and must not choose the error.
        sort_by(&mut pools, |(a, _), (b, _)| (a.info().full_name, a.label()).cmp(&(b.info().full_name, b.label())));

        let (mut components, mut relations) = (Vec::new(), Vec::new());
        for (pool, owners) in pools {
            let info = pool.info();
            if info.attachment::<Placing>().is_some() {
                check(info)?;
                let values = owners.iter().filter_map(|&owner| pool.value(self.handles[owner as usize].slot)).to_list();
                components.push(Column { info, label: pool.label().cloned(), owners, values });
            } else if let Some(relation) = info.relation_info().filter(|relation| (relation.targets)() == info) {
                let pairs = self.pairs(world, relation, purpose);
                if !pairs.ends.is_empty() {
                    check((relation.data)())?;
                    relations.push(pairs);
                }
            }
        }
        let name_of = |&entity| world.get::<Name>(entity).filter(|_| purpose == Purpose::Export).map(|it| it.0.clone());
        let names = self.handles.iter().map(name_of).to_list();
        Ok(Contents { names, components, relations, timers: self.timers(world, check)? })
    }

    #[cfg_attr(debug_assertions, inline)]
    fn pairs<'w>(&self, world: &'w World, relation: &'static RelationInfo, purpose: Purpose) -> Pairs<Vec<Slice<'w>>> {
        // A copy would take the original's only partner away from it.
        let keeps_outsiders = purpose == Purpose::Duplicate && !(relation.rules.is_symmetric && relation.rules.is_one);
        let place_of = |entity| self.handles.binary_search(&entity).ok().map(|place| place as u32);
        let (mut ends, mut data) = (Vec::new(), Vec::new());
        for ([source, target], value) in relation.pairs_in_order(world, &self.handles) {
            let target = match place_of(target) {
                Some(place) => Target::Member(place),
                None if keeps_outsiders => Target::Outsider(target),
                None => continue,
            };
            let Some(source) = place_of(source) else { continue };
            ends.push((source, target));
            data.push(value);
        }
        Pairs { relation, ends, data }
    }

    fn timers(&self, world: &World, check: impl Fn(&TypeInfo) -> Result<()>) -> Result<Vec<PendingTimer>> {
        let timers = &world.lock_tracking().timers;
        let mut lasting = Vec::new();
        for (owner, handle) in (0..).zip(&self.handles) {
            for timer in timers.all_of(handle.slot) {
                if timer.action.is_lasting() {
                    lasting.push((owner, timer));
                }
            }
        }
        sort_by_number(&mut lasting, |(_, timer)| timer.number);
        let mut copies = Vec::new();
        for &(owner, timer) in &lasting {
            for value in timer.action.lasting_values() {
                check(value.info())?;
            }
            copies.push(PendingTimer { owner, wait: world.wait_for(timers, &timer.due), action: timer.action.clone() });
        }
        Ok(copies)
    }
}
