//! Which entities a signature, a view, a query or a group picks by the components that they have.

mod matches;

pub use matches::Matches;

use crate::base::EMPTY;
use crate::storage::{PoolId, PoolList, Storage};

/// What a term asks of a component.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Presence {
    Required,
    Excluded,
    Optional,
}

/// Terms, tied to the pools of one world. This is the one place that knows the rule of `Inactive`: it hides an entity from
/// every selection that does not name it.
#[derive(Clone)]
pub struct Selection {
    required: PoolList,
    /// `Inactive` comes first, and counts unless it is named.
    excluded: PoolList,
    names_inactive: bool,
    /// Whether it requires a component that the world has never held.
    is_void: bool,
}

impl Default for Selection {
    #[inline]
    fn default() -> Self {
        let mut excluded = PoolList::new();
        excluded.push(PoolId::INACTIVE);
        Self { required: PoolList::new(), excluded, names_inactive: false, is_void: false }
    }
}

impl Selection {
    /// `pool` is `None` for a component that the world has never held.
    #[inline]
    pub fn add(&mut self, pool: Option<PoolId>, presence: Presence) {
        self.names_inactive |= pool == Some(PoolId::INACTIVE);
        match (pool, presence) {
            (Some(pool), Presence::Required) => self.required.push(pool),
            (Some(pool), Presence::Excluded) => self.excluded.push(pool),
            (None, Presence::Required) => self.is_void = true,
            _ => {}
        }
    }

    /// A selection within a group names `Inactive` if the group does.
    pub fn put_within(&mut self, group: &Self) {
        self.names_inactive |= group.names_inactive;
    }

    #[inline]
    pub fn hides_inactive(&self) -> bool {
        !self.names_inactive
    }

    #[inline]
    pub fn required(&self) -> &[PoolId] {
        &self.required
    }

    /// Whether an entity without any component could match.
    #[inline]
    pub fn requires_nothing(&self) -> bool {
        self.required.is_empty() && !self.is_void
    }

    /// The pools whose members do not match, `Inactive` included unless it is named.
    #[inline]
    pub fn excluded(&self) -> &[PoolId] {
        &self.excluded.as_slice()[usize::from(self.names_inactive)..]
    }

    #[inline]
    pub fn matches<'w>(&self, storage: &'w Storage) -> Matches<'w> {
        let mut matches = Matches::default();
        for &pool in self.required() {
            matches.require(storage.pool(pool).members());
        }
        if self.is_void {
            matches.require(&EMPTY);
        } else if self.required.is_empty() {
            matches.require(storage.entities.alive());
        }
        for &pool in self.excluded() {
            matches.exclude(storage.pool(pool).members());
        }
        matches
    }
}
