//! The values that name entities, kept as they arrived. When such an entity comes into sight they are read again, so that
//! their handles lead to it.

use std::collections::{BTreeMap, BTreeSet};

use hashbrown::HashMap;

use super::update::{Part, Place};
use crate::mentions::Mention;

#[derive(Default)]
pub struct Held {
    values: BTreeMap<Place, (Box<[u8]>, Vec<Mention>)>,
    places: HashMap<Mention, BTreeSet<Place>>,
}

impl Held {
    pub fn get(&self, place: Place) -> Option<(&[u8], &[Mention])> {
        self.values.get(&place).map(|(bytes, mentions)| (&**bytes, &**mentions))
    }

    pub fn places_with(&self, mention: Mention) -> impl Iterator<Item = Place> {
        self.places.get(&mention).into_iter().flatten().copied()
    }

    /// The place holds nothing yet.
    pub fn insert(&mut self, place: Place, bytes: &[u8], mentions: Vec<Mention>) {
        mentions.iter().for_each(|&mention| _ = self.places.entry(mention).or_default().insert(place));
        self.values.insert(place, (bytes.into(), mentions));
    }

    pub fn remove(&mut self, place: Place) {
        for mention in self.values.remove(&place).into_iter().flat_map(|(_, mentions)| mentions) {
            if let Some(places) = self.places.get_mut(&mention)
                && places.remove(&place)
                && places.is_empty()
            {
                self.places.remove(&mention);
            }
        }
    }

    /// Forgets the values of an entity that has left, and the data of the pairs that led to it.
    pub fn remove_entity(&mut self, slot: u32, handle: Mention) {
        let own = self.values.range(Place::Of(slot, Part::Component(0))..Place::Of(slot + 1, Part::Component(0)));
        let pairs =
            self.places_with(handle).filter(|place| matches!(place, Place::Of(_, Part::Pair(_, to)) if *to == slot));
        for place in own.map(|(&place, _)| place).chain(pairs).collect::<Vec<_>>() {
            self.remove(place);
        }
    }
}
