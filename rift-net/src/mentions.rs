//! Finding and replacing the handles and ids inside values.

use std::cell::RefCell;
use std::rc::Rc;

use hashbrown::HashMap;
use rift_core::__private::IdMap;
use rift_core::__replicating::dead_handle;
use rift_core::Entity;

/// One of the two ways in which a value can name an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mention {
    Handle(Entity),
    Id(u64),
}

/// No world counts that far.
fn dead_id(id: u64) -> u64 {
    id | 1 << 63
}

/// Notes each mention that passes through serde while [`Observer::run`] works.
#[derive(Default)]
pub struct Observer(Rc<RefCell<Vec<Mention>>>);

impl Observer {
    pub fn run<R>(work: impl FnOnce(&Self) -> R) -> R {
        let observer = Self::default();
        let (ids, handles) = (observer.0.clone(), observer.0.clone());
        let map = IdMap::with_handles(
            move |id| {
                ids.borrow_mut().push(Mention::Id(id));
                id
            },
            move |handle| {
                handles.borrow_mut().push(Mention::Handle(handle));
                handle
            },
        );
        map.during(|| work(&observer))
    }

    /// Those since the last call.
    pub fn take(&self) -> Vec<Mention> {
        self.0.take()
    }
}

/// A map that replaces each of `mentions` with what `find` gives for it, and all else with something dead. A value without
/// mentions needs none.
pub fn translation(mentions: &[Mention], find: impl Fn(Mention) -> Option<Mention>) -> Option<IdMap> {
    if mentions.is_empty() {
        return None;
    }
    let ids: Rc<HashMap<_, _>> = Rc::new(mentions.iter().filter_map(|&from| Some((from, find(from)?))).collect());
    let handles = ids.clone();
    Some(IdMap::with_handles(
        move |id| if let Some(&Mention::Id(found)) = ids.get(&Mention::Id(id)) { found } else { dead_id(id) },
        move |handle| match handles.get(&Mention::Handle(handle)) {
            Some(&Mention::Handle(found)) => found,
            _ => dead_handle(handle),
        },
    ))
}
