//! Which entities have each client's `Owner`.

use std::collections::BTreeSet;

use hashbrown::{HashMap, HashSet};
use rift_core::__private::TypeInfo;
use rift_core::__replicating::{BitSet, Follower, entity_at};
use rift_core::World;

use crate::{ClientId, Owner};

pub struct Owners {
    follower: Follower,
    of_slot: HashMap<u32, ClientId>,
    slots: BTreeSet<(ClientId, u32)>,
    /// The clients that have gained or lost an entity since the last update.
    pub changed: HashSet<ClientId>,
}

impl Owners {
    pub fn new(world: &mut World) -> Self {
        let follower = Follower::of(world, [TypeInfo::component::<Owner>()]);
        Self { follower, of_slot: HashMap::new(), slots: BTreeSet::new(), changed: HashSet::new() }
    }

    pub fn read(&mut self, world: &mut World) {
        let mut dirty = BitSet::new();
        self.follower.read(world, &mut dirty);
        for slot in dirty.iter() {
            let now = entity_at(world, slot).and_then(|(entity, _)| world.get::<Owner>(entity)).map(|owner| owner.0);
            let before = match now {
                Some(client) => self.of_slot.insert(slot, client),
                None => self.of_slot.remove(&slot),
            };
            if before != now {
                before.into_iter().for_each(|client| _ = self.slots.remove(&(client, slot)));
                self.slots.extend(now.map(|client| (client, slot)));
                self.changed.extend(before.into_iter().chain(now));
            }
        }
    }

    /// Ascending.
    pub fn slots_of(&self, client: ClientId) -> impl Iterator<Item = u32> {
        self.slots.range((client, 0)..=(client, u32::MAX)).map(|&(_, slot)| slot)
    }

    pub fn clients(&self) -> BTreeSet<ClientId> {
        self.slots.iter().map(|&(client, _)| client).collect()
    }

    /// The highest id, or 0.
    pub fn highest(&self) -> u64 {
        self.slots.last().map_or(0, |(client, _)| client.0)
    }
}
