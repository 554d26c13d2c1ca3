//! What a save's built-in components and relations must satisfy, as the world itself keeps them.

use std::any::TypeId;

use crate::base::{BitSet, EMPTY, Entity, ListSet, Result, SaveFault, ToList};
use crate::storage::{Entities, Pool};
use crate::types::{Children, Name, Parent};

fn pool_of<T: 'static>(pools: &[Pool]) -> Option<&Pool> {
    pools.iter().find(|pool| pool.info().id() == TypeId::of::<T>() && pool.label().is_none())
}

fn members(pool: Option<&Pool>) -> &BitSet {
    pool.map_or(&EMPTY, Pool::members)
}

/// Checks that both ends of every pair agree, and tells each source where it stands in its targets' lists.
pub(super) fn relink(entities: &Entities, pools: &mut [Pool]) -> Result<(), SaveFault> {
    let mut done = ListSet::default();
    for index in 0..pools.len() {
        let Some(relation) = pools[index].info().relation_info() else { continue };
        let fault =
            |reason| SaveFault::inconsistent(format!("in the relation `{}`, {reason}", (relation.data)().name()));
        if pools[index].label().is_some() && pools[index].info().is_relation_list() {
            return Err(fault("a list has a label"));
        } else if pools[index].label().is_some() || !done.insert((relation.data)().id()) {
            continue;
        }
        let (mut targets, mut sources) = (None, None);
        for pool in pools.iter_mut().filter(|pool| pool.label().is_none()) {
            match pool.info() {
                info if info == (relation.targets)() => targets = Some(pool),
                info if info == (relation.sources)() => sources = Some(&*pool),
                _ => {}
            }
        }
        (relation.relink)(entities, targets, sources).map_err(fault)?;
    }
    Ok(())
}

pub(super) fn check_builtins(entities: &Entities, pools: &[Pool]) -> Result<(), SaveFault> {
    let (names, mut taken) = (pool_of::<Name>(pools), ListSet::default());
    for slot in members(names).iter() {
        if let Some(name) = names.and_then(|names| names.get::<Name>(slot))
            && !taken.insert(name.as_str())
        {
            return Err(SaveFault::inconsistent(format!("two entities are named {:?}", name.as_str())));
        }
    }

    // Walking down from the roots must reach each entity that has a parent once, from that parent.
    let (parents, lists) = (pool_of::<Parent>(pools), pool_of::<Children>(pools));
    let with_parent = members(parents);
    let mut waiting = members(lists).iter().filter(|&slot| !with_parent.contains(slot)).to_list();
    let mut reached = BitSet::new();
    while let Some(slot) = waiting.pop() {
        let Some(children) = lists.and_then(|lists| lists.get::<Children>(slot)) else { continue };
        let parent = entities.at(slot);
        let belongs = |child: &Entity| {
            entities.contains(*child)
                && parents.and_then(|parents| parents.get(child.slot)) == Some(&Parent::new(parent))
                && reached.insert(child.slot)
        };
        if children.is_empty() || !children.iter().all(belongs) {
            return Err(SaveFault::inconsistent(format!(
                "the children of {parent:?} do not each have it as their parent"
            )));
        }
        for child in children {
            waiting.push(child.slot);
        }
    }
    match with_parent.iter().find(|&slot| !reached.contains(slot)) {
        Some(slot) => {
            let entity = entities.at(slot);
            Err(SaveFault::inconsistent(format!("{entity:?} is in a cycle, or missing from its parent's children")))
        }
        None => Ok(()),
    }
}
