//! Sets of entities that stay current.

mod bucket;
mod buckets;
mod filter;
mod index;
mod state;

use std::any::TypeId;
use std::hash::Hash;

pub use buckets::Buckets;
pub use filter::{Candidate, Filter, Predicate, Scan};
use hashbrown::HashMap;
pub use index::{AnyIndex, Filing, Index, KeySource};
pub use state::GroupState;

use crate::base::without_paths;
use crate::change::ChangeLog;
use crate::storage::Storage;

/// A set of entities that the world keeps current. Declare one with `group!`, or implement this by hand.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a group", label = "declare it with `group!`")]
pub trait Group: 'static {
    /// Which entities belong. It is called once for each world.
    fn filter() -> Filter;
}

/// A [`Group`] with a `key` of type `K`. `group!` implements it.
#[diagnostic::on_unimplemented(
    message = "the group `{Self}` has no key of this type",
    label = "`at` needs a group declared with `key: Type {{ … }}`"
)]
pub trait KeyedBy<K> {}

/// A [`Group`] with a `position` of type `P`. `group!` implements it.
#[diagnostic::on_unimplemented(
    message = "the group `{Self}` has no position of this type",
    label = "a search needs a group declared with `position: [i32; 2] {{ … }}`, or with `f32` or three coordinates"
)]
pub trait PositionedBy<P> {}

/// What a group's key must be.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a group's key",
    label = "needs `#[derive(Clone, PartialEq, Eq, Hash)]`"
)]
pub trait Key: Clone + Eq + Hash + Send + Sync + 'static {}

#[diagnostic::do_not_recommend]
impl<K: Clone + Eq + Hash + Send + Sync + 'static> Key for K {}

/// A group without its type.
#[derive(Clone, Copy)]
pub struct GroupInfo {
    pub(crate) id: TypeId,
    pub(crate) full_name: &'static str,
    pub(crate) filter: fn() -> Filter,
}

impl GroupInfo {
    pub(crate) fn of<G: Group>() -> Self {
        Self { id: TypeId::of::<G>(), full_name: std::any::type_name::<G>(), filter: G::filter }
    }

    pub(crate) fn name(&self) -> String {
        without_paths(self.full_name)
    }
}

/// Valid for the life of the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GroupId(usize);

/// The groups that have been read in one world.
#[derive(Default)]
pub struct Groups {
    states: Vec<GroupState>,
    by_type: HashMap<TypeId, GroupId>,
}

impl Groups {
    pub fn find(&self, id: TypeId) -> Option<GroupId> {
        self.by_type.get(&id).copied()
    }

    pub fn register(&mut self, info: &GroupInfo, storage: &Storage, changes: &mut ChangeLog) -> GroupId {
        self.find(info.id).unwrap_or_else(|| {
            self.states.push(GroupState::new((info.filter)(), storage, changes));
            *self.by_type.entry(info.id).or_insert(GroupId(self.states.len() - 1))
        })
    }

    #[inline]
    pub fn get(&self, id: GroupId) -> &GroupState {
        &self.states[id.0]
    }

    #[inline]
    pub fn get_mut(&mut self, id: GroupId) -> &mut GroupState {
        &mut self.states[id.0]
    }
}
