//! A hash map whose table is compiled only once.
//!
//! An ordinary map brings its own copy of the whole table for each type of key and value. This one keeps its entries in a list,
//! and hashes only their places. A lookup takes one step more, so the busiest maps are ordinary ones.

use std::borrow::Borrow;
use std::hash::{BuildHasher, Hash};

use foldhash::{HashMap, HashMapExt};

/// A map that only grows. Each key has a place, which counts the keys that came before it.
#[derive(Clone, Debug)]
pub struct ListMap<K, V> {
    entries: Vec<(K, V)>,
    places: Places,
}

pub type ListSet<K> = ListMap<K, ()>;

/// The place of each key by its hash. A key whose hash is taken goes under the next number that is free.
#[derive(Clone, Debug, Default)]
struct Places(HashMap<u64, usize>);

impl Places {
    fn with_capacity(keys: usize) -> Self {
        Self(HashMap::with_capacity(keys))
    }

    /// The place of a key, or else the number to add it under.
    #[inline]
    fn find(&self, mut hash: u64, holds_key: &dyn Fn(usize) -> bool) -> Result<usize, u64> {
        while let Some(&place) = self.0.get(&hash) {
            if holds_key(place) {
                return Ok(place);
            }
            hash = hash.wrapping_add(1);
        }
        Err(hash)
    }

    fn add(&mut self, number: u64, place: usize) {
        self.0.insert(number, place);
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

    fn find<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> Result<usize, u64>
    where
        K: Borrow<Q>,
    {
        self.places
            .find(self.places.0.hasher().hash_one(key), &|place| *key == *self.entries.as_slice()[place].0.borrow())
    }

    pub fn place_of<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> Option<usize>
    where
        K: Borrow<Q>,
    {
        self.find(key).ok()
    }

    pub fn get<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        Some(&self.entries.as_slice()[self.place_of(key)?].1)
    }

    /// The value of `key`, which is `first` if the key is new.
    pub fn get_or_insert(&mut self, key: K, first: V) -> &mut V {
        let place = match self.find(&key) {
            Ok(place) => place,
            Err(number) => {
                self.places.add(number, self.entries.len());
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

    #[test]
    fn keys_with_one_hash_stay_apart() {
        #[derive(PartialEq, Eq)]
        struct Alike(usize);
        impl Hash for Alike {
            fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
        }

        let mut set = ListSet::default();
        assert!((0..20).all(|number| set.insert(Alike(number))));
        assert!((0..20).all(|number| set.place_of(&Alike(number)) == Some(number)));
        assert!(!set.insert(Alike(7)) && !set.contains(&Alike(20)));
    }
}
