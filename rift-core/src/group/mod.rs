//! Sets of entities that stay current.

mod bucket;
mod bucket_map;
mod buckets;
mod filter;
mod index;
mod state;

use std::any::TypeId;
use std::hash::Hash;

pub use buckets::Buckets;
pub use filter::{Candidate, Filter, Predicate, Scan};
use foldhash::HashMap;
pub use index::{AnyIndex, Filing, Index, KeySource};
pub use state::GroupState;

use crate::base::without_paths;
use crate::change::ChangeLog;
use crate::storage::Storage;

/// A set of entities that the world keeps current. Declare one with `group!`, or implement this by hand.
///
/// ```
/// use rift::prelude::*;
///
/// #[derive(Component)] struct Fish;
///
/// struct School;
///
/// impl Group for School {
///     fn filter() -> Filter {
///         Filter::new().with::<Fish>()
///     }
/// }
///
/// let mut world = World::new();
/// let fish = world.spawn(Fish);
/// assert!(world.group::<School>().eq([fish]));
/// ```
#[diagnostic::on_unimplemented(message = "`{Self}` is not a group", label = "declare it with `group!`")]
pub trait Group: 'static {
    /// Which entities belong. It is called once for each world.
    fn filter() -> Filter;
}

/// A [`Group`] with a `key` of type `K`. `group!` implements it.
///
/// ```
/// use rift::prelude::*;
///
/// #[derive(Component)] struct Room(u32);
/// group! { ByRoom(Room) { key: u32 { (room) -> room.0 } } }
///
/// fn crowd<G: Group + rift::KeyedBy<u32>>(world: &World, room: u32) -> usize {
///     world.group::<G>().at(&room).len()
/// }
///
/// let mut world = World::new();
/// world.spawn_batch([Room(1), Room(2), Room(2)]);
/// assert_eq!(crowd::<ByRoom>(&world, 2), 2);
/// ```
#[diagnostic::on_unimplemented(
    message = "the group `{Self}` has no key of this type",
    label = "`at` needs a group declared with `key: Type {{ … }}`"
)]
pub trait KeyedBy<K> {}

/// A [`Group`] with a `position` of type `P`. `group!` implements it.
///
/// ```
/// use rift::prelude::*;
///
/// #[derive(Component)] struct Tile([i32; 2]);
/// group! { OnMap(Tile) { position: [i32; 2] { (tile) -> tile.0 } } }
///
/// fn is_taken<G: Group + rift::PositionedBy<[i32; 2]>>(world: &World, tile: [i32; 2]) -> bool {
///     world.group::<G>().within(tile, 0).next().is_some()
/// }
///
/// let mut world = World::new();
/// world.spawn(Tile([3, 4]));
/// assert!(is_taken::<OnMap>(&world, [3, 4]) && !is_taken::<OnMap>(&world, [0, 0]));
/// ```
#[diagnostic::on_unimplemented(
    message = "the group `{Self}` has no position of this type",
    label = "a search needs a group declared with `position: [i32; 2] {{ … }}`, or with `f32` or three coordinates"
)]
pub trait PositionedBy<P> {}

/// What a group's key must be.
///
/// ```
/// use rift::prelude::*;
///
/// // These derives make a type a key.
/// #[derive(Component, Clone, PartialEq, Eq, Hash)]
/// enum Team { Red, Blue }
///
/// group! { ByTeam(Team) { key: Team { (team) -> team.clone() } } }
///
/// let mut world = World::new();
/// let players = world.spawn_batch([Team::Red, Team::Blue]);
/// assert!(world.group::<ByTeam>().at(&Team::Blue).eq([players[1]]));
/// ```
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
    by_type: HashMap<TypeId, usize>,
}

impl Groups {
    pub fn find(&self, id: TypeId) -> Option<GroupId> {
        Some(GroupId(*self.by_type.get(&id)?))
    }

    pub fn register(&mut self, info: &GroupInfo, storage: &Storage, changes: &mut ChangeLog) -> GroupId {
        self.find(info.id).unwrap_or_else(|| {
            self.states.push(GroupState::new((info.filter)(), storage, changes));
            self.by_type.insert(info.id, self.states.len() - 1);
            GroupId(self.states.len() - 1)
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
