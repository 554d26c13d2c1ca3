//! A hash map whose table is compiled only once.
//!
//! An ordinary map brings its own copy of the whole table for each type of key and value. This one keeps its entries in a list,
//! and hashes only their places. A lookup takes one step more, so the busiest maps are ordinary ones.

use std::hash::{BuildHasher, Hash};

use hashbrown::{DefaultHashBuilder, Equivalent, HashTable};

/// A map that only grows. Each key has a place, which counts the keys that came before it.
#[derive(Clone, Debug)]
pub struct ListMap<K, V> {
    entries: Vec<(K, V)>,
    places: Places,
}

pub type ListSet<K> = ListMap<K, ()>;

#[derive(Clone, Debug, Default)]
struct Places {
    /// Each with the hash of its key, so that the table can grow without knowing the keys' type.
    table: HashTable<(u64, usize)>,
    hasher: DefaultHashBuilder,
}

impl Places {
    fn with_capacity(keys: usize) -> Self {
        Self { table: HashTable::with_capacity(keys), hasher: DefaultHashBuilder::default() }
    }

    #[inline]
    fn find(&self, hash: u64, holds_key: &dyn Fn(usize) -> bool) -> Option<usize> {
        Some(self.table.find(hash, |&(other, place)| other == hash && holds_key(place))?.1)
    }

    fn add(&mut self, hash: u64, place: usize) {
        self.table.insert_unique(hash, (hash, place), |&(hash, _)| hash);
    }
}

impl<K, V> Default for ListMap<K, V> {
    fn default() -> Self {
        Self { entries: Vec::new(), places: Places::default() }
    }
}

impl<K: Hash + Eq, V> ListMap<K, V> {
    pub fn with_capacity(keys: usize) -> Self {
        Self { entries: Vec::with_capacity(keys), places: Places::with_capacity(keys) }
    }

    pub fn place_of<Q: Hash + Equivalent<K> + ?Sized>(&self, key: &Q) -> Option<usize> {
        self.places.find(self.places.hasher.hash_one(key), &|place| key.equivalent(&self.entries.as_slice()[place].0))
    }

    pub fn get<Q: Hash + Equivalent<K> + ?Sized>(&self, key: &Q) -> Option<&V> {
        Some(&self.entries.as_slice()[self.place_of(key)?].1)
    }

    /// The value of `key`, which is `first` if the key is new.
    pub fn get_or_insert(&mut self, key: K, first: V) -> &mut V {
        let place = match self.place_of(&key) {
            Some(place) => place,
            None => {
                self.places.add(self.places.hasher.hash_one(&key), self.entries.len());
                self.entries.push((key, first));
                self.entries.len() - 1
            }
        };
        &mut self.entries.as_mut_slice()[place].1
    }
}

impl<K: Hash + Eq> ListSet<K> {
    /// Returns whether the key is new.
    pub fn insert(&mut self, key: K) -> bool {
        let before = self.entries.len();
        self.get_or_insert(key, ());
        self.entries.len() > before
    }

    pub fn contains(&self, key: &K) -> bool {
        self.place_of(key).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_key_keeps_its_first_value_and_place_as_the_map_grows() {
        let mut rng = crate::base::StreamKey::of_moment(1, 0).stream();
        let (mut map, mut model) = (ListMap::default(), std::collections::BTreeMap::new());
        for value in 0..5000 {
            let (key, next_place) = (rng.range(0..2000).to_string(), model.len());
            assert_eq!(map.get(&*key), model.get(&key).map(|(_, value)| value));
            let (place, first) = *model.entry(key.clone()).or_insert((next_place, value));
            assert_eq!(*map.get_or_insert(key.clone(), value), first);
            assert_eq!(map.place_of(&*key), Some(place));
        }
    }
}
