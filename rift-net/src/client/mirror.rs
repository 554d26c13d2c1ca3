//! Applying updates to a client's world.
//!
//! The program may have despawned a mirrored entity itself, so any local handle here can be dead.

use std::collections::BTreeSet;

use hashbrown::HashMap;
use rift_core::{Entity, World};

use super::held::Held;
use super::update::{Item, Mirrored, Part, Place, Update};
use crate::error::Result;
use crate::mentions::{Mention, translation};
use crate::protocol::{Declaration, Listed};
use crate::value::Encoded;

pub struct Mirror {
    protocol: &'static Declaration,
    /// By slot.
    entities: Vec<Mirrored>,
    /// The handle and the id of each, in both directions.
    to_local: HashMap<Mention, Mention>,
    to_server: HashMap<Mention, Mention>,
    held: Held,
}

fn mentions_of(entity: Entity, id: u64) -> [Mention; 2] {
    [Mention::Handle(entity), Mention::Id(id)]
}

impl Mirror {
    pub fn new(protocol: &'static Declaration) -> Self {
        let (to_local, to_server) = Default::default();
        Self { protocol, entities: Vec::new(), to_local, to_server, held: Held::default() }
    }

    pub fn entities(&self) -> &[Mirrored] {
        &self.entities
    }

    pub fn local(&self, remote: Entity) -> Option<Entity> {
        if let Some(&Mention::Handle(local)) = self.to_local.get(&Mention::Handle(remote)) { Some(local) } else { None }
    }

    pub fn to_server(&self, local: Mention) -> Option<Mention> {
        self.to_server.get(&local).copied()
    }

    fn at(&self, slot: u32) -> &Mirrored {
        &self.entities[self.entities.binary_search_by_key(&slot, Mirrored::slot).expect("the update was checked")]
    }

    fn local_at(&self, slot: u32) -> Entity {
        self.at(slot).local.expect("arrivals are spawned first")
    }

    /// It applies everything that it can, and returns the first error.
    pub fn apply(&mut self, world: &mut World, update: Update<'_>) -> Result<()> {
        update.departures.iter().for_each(|gone| self.depart(world, gone));
        let mut stale = update.entities.map(|entities| self.spawn_arrivals(world, entities)).unwrap_or_default();
        let private = self.protocol.components.iter().enumerate().filter(|(_, of)| of.listed.is_for_owner());
        let disowned = update.disowned.iter().flat_map(|&slot| {
            let place = move |(index, _)| Place::Of(slot, Part::Component(index));
            private.clone().map(place).map(|place| Item { place, bytes: None, mentions: Vec::new() })
        });

        let mut outcome = Ok(());
        for Item { place, bytes, mut mentions } in disowned.chain(update.items) {
            stale.remove(&place);
            self.held.remove(place);
            let Some(bytes) = bytes else {
                self.remove(world, place);
                continue;
            };
            outcome = outcome.and(self.put(world, place, bytes, &mentions));
            if !mentions.is_empty() && !matches!(place, Place::Event(_)) {
                if let Place::Of(_, Part::Pair(_, target)) = place {
                    // So that the target's departure finds the pair.
                    mentions.push(Mention::Handle(self.at(target).remote));
                }
                self.held.insert(place, bytes, mentions);
            }
        }
        for (place, (bytes, mentions)) in stale.into_iter().filter_map(|place| Some((place, self.held.get(place)?))) {
            outcome = outcome.and(self.put(world, place, bytes, mentions));
        }
        outcome
    }

    fn depart(&mut self, world: &mut World, gone: &Mirrored) {
        let local = gone.local.expect("it came with an earlier update");
        // A relation may despawn its sources with their target, but a source that the server still shows must stay.
        for of in &self.protocol.relations {
            let sources =
                (of.sources)(world, local).filter(|&source| self.to_server.contains_key(&Mention::Handle(source)));
            sources.collect::<Vec<_>>().into_iter().for_each(|source| (of.unrelate)(world, [source, local]));
        }
        // It fails only if the entity is dead already. What hooks queue applies after the whole update.
        _ = world.despawn(local);
        for remote in mentions_of(gone.remote, gone.remote_id) {
            self.to_local.remove(&remote).inspect(|local| _ = self.to_server.remove(local));
        }
        self.held.remove_entity(gone.slot(), Mention::Handle(gone.remote));
    }

    /// Takes over the new list of entities. Returns the places of the values that name one of its newcomers.
    fn spawn_arrivals(&mut self, world: &mut World, entities: Vec<Mirrored>) -> BTreeSet<Place> {
        self.entities = entities;
        let mut stale = BTreeSet::new();
        for arrival in self.entities.iter_mut().filter(|mirrored| mirrored.local.is_none()) {
            let local = *arrival.local.insert(world.spawn(()));
            let locals = mentions_of(local, world.id_of(local).expect("it was just spawned").get());
            for (remote, local) in mentions_of(arrival.remote, arrival.remote_id).into_iter().zip(locals) {
                // Only a faulty server gives two entities one id.
                self.to_local.insert(remote, local).inspect(|earlier| _ = self.to_server.remove(earlier));
                self.to_server.insert(local, remote);
                stale.extend(self.held.places_with(remote));
            }
        }
        stale
    }

    fn put(&self, world: &mut World, place: Place, bytes: &[u8], mentions: &[Mention]) -> Result<()> {
        let Declaration { components, relations, resources, events, .. } = self.protocol;
        let listed: &Listed = match place {
            Place::Of(_, Part::Component(index)) => &components[index].listed,
            Place::Of(_, Part::Pair(index, _)) => &relations[index].listed,
            Place::Resource(index) => &resources[index].listed,
            Place::Event(index) => &events[index].listed,
        };
        let map = translation(mentions, |mention| self.to_local.get(&mention).copied());
        let value = Encoded { form: listed.form, bytes, map };
        let outcome = match place {
            Place::Of(slot, Part::Component(index)) => (components[index].put)(world, self.local_at(slot), value),
            Place::Of(source, Part::Pair(index, target)) => match [source, target].map(|slot| self.local_at(slot)) {
                ends if ends.iter().all(|&end| world.contains(end)) => (relations[index].relate)(world, ends, value),
                _ => Ok(()),
            },
            Place::Resource(index) => (resources[index].put)(world, value),
            Place::Event(index) => (events[index].emit)(world, value),
        };
        outcome.map_err(|reason| listed.not_mirrored(&reason))
    }

    fn remove(&self, world: &mut World, place: Place) {
        let Declaration { components, relations, resources, .. } = self.protocol;
        match place {
            Place::Of(slot, Part::Component(index)) => (components[index].remove)(world, self.local_at(slot)),
            Place::Of(source, Part::Pair(index, target)) => {
                (relations[index].unrelate)(world, [source, target].map(|slot| self.local_at(slot)));
            }
            Place::Resource(index) => (resources[index].remove)(world),
            Place::Event(_) => {}
        }
    }
}
