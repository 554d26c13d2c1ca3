//! A server's places in the change log.

use crate::base::{BitSet, Entity};
use crate::change::{Cursor, Interest};
use crate::storage::PoolId;
use crate::types::TypeInfo;
use crate::world::{RelationInfo, World};

/// Reads which slots have been touched in some pools of one world. At first that is all their members.
#[derive(Default)]
pub struct Follower {
    pools: Vec<PoolId>,
    cursors: Vec<Cursor>,
    lives: Option<usize>,
}

impl Follower {
    /// Of spawns and despawns.
    pub fn of_lives(world: &mut World) -> Self {
        let (data, tracking) = world.parts_mut();
        Self { lives: Some(tracking.changes.follow_lives(&data.storage.entities)), ..Self::default() }
    }

    /// Of the members and the values of these types.
    pub fn of(world: &mut World, types: impl IntoIterator<Item = &'static TypeInfo>) -> Self {
        let mut follower = Self::default();
        for info in types {
            let pool = world.parts_mut().0.storage.register_info(info, None);
            follower.add(world, pool);
        }
        follower
    }

    fn add(&mut self, world: &mut World, pool: PoolId) {
        let (data, tracking) = world.parts_mut();
        let follow = |interest| tracking.changes.follow(&data.storage, pool, interest);
        self.cursors.extend([Interest::Membership, Interest::Values].map(follow));
        self.pools.push(pool);
    }

    /// Adds the slots that were touched since the last call. Some may be as they were.
    pub fn read(&self, world: &mut World, touched: &mut BitSet) {
        let (data, tracking) = world.parts_mut();
        self.cursors.iter().for_each(|&cursor| tracking.changes.unread(&data.storage, cursor).drain_into(touched));
        self.lives.into_iter().for_each(|reader| tracking.changes.unread_lives(reader).drain_into(touched));
    }

    /// Whether the slot is in any of the pools.
    #[inline]
    pub fn holds(&self, world: &World, slot: u32) -> bool {
        self.pools.iter().any(|&pool| world.data().storage.pool(pool).members().contains(slot))
    }
}

/// Follows the relations through which a despawn takes other entities with it, `Parent` among them.
#[derive(Default)]
pub struct Dependants {
    relations: Vec<&'static RelationInfo>,
    lists: Follower,
    pools_seen: usize,
}

impl Dependants {
    /// Adds the slots whose direct dependants may have changed since the last call.
    pub fn read(&mut self, world: &mut World, touched: &mut BitSet) {
        let pools = world.data().storage.pools().skip(self.pools_seen);
        let relations = pools.filter_map(|(pool, values)| {
            let relation = values.info().relation_info()?;
            (relation.rules.despawns_sources && (relation.sources)() == values.info()).then_some((pool, relation))
        });
        for (pool, relation) in relations.collect::<Vec<_>>() {
            self.lists.add(world, pool);
            self.relations.push(relation);
        }
        self.pools_seen = world.data().storage.pool_count();
        self.lists.read(world, touched);
    }

    /// The entities that go with this one directly.
    pub fn of(&self, world: &World, entity: Entity) -> impl Iterator<Item = Entity> {
        self.relations.iter().flat_map(move |relation| (relation.sources_of)(world, entity))
    }
}
