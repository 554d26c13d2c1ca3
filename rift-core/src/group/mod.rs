//! Sets of entities that stay current.

mod filter;
mod index;
mod log;
mod members;
mod state;

use std::any::TypeId;
use std::hash::Hash;

pub use filter::{Candidate, Filter};
pub use log::{GroupLog, LogKey};
pub use members::Members;
pub use state::GroupState;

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
        crate::type_name::without_paths(self.full_name)
    }
}
