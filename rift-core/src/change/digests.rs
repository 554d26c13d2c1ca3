//! The running hashes behind `World::checksum`. Each is a sum over slots, so a change costs only its own term.

use super::{ChangeLog, Cursor, Interest, SavedForm};
use crate::base::{Error, Result, slots_in};
use crate::storage::{Entities, Pool, PoolId, Storage};
use crate::types::{Digest, TypeInfo};

/// A sum of one term for each of some slots.
struct Sum {
    /// The digest that each slot's term was made from.
    digests: Pool,
    total: u64,
}

impl Sum {
    fn new() -> Self {
        Self { digests: Pool::new(TypeInfo::internal::<u64>(), None), total: 0 }
    }

    #[inline]
    fn set(&mut self, slot: u32, digest: Option<u64>) {
        let term = |digest: Option<u64>| digest.map_or(0, |digest| term_of(slot, digest));
        let old = match digest {
            Some(digest) => self.digests.insert(slot, digest),
            None => self.digests.get::<u64>(slot).copied().inspect(|_| self.digests.discard_unpacked(slot)),
        };
        if old != digest {
            self.total = self.total.wrapping_sub(term(old)).wrapping_add(term(digest));
        }
    }

    /// Sets these slots of word `index`, each to the digest at its position in the word.
    #[cfg_attr(debug_assertions, inline)]
    fn set_word(&mut self, index: usize, word: u64, digests: &[u64; 64]) {
        let Some(old) = self.digests.block_mut::<u64>(index) else {
            return slots_in(index, word).for_each(|slot| self.set(slot, Some(digests[slot as usize % 64])));
        };
        for slot in slots_in(index, word) {
            let new = digests[slot as usize % 64];
            let before = std::mem::replace(&mut old[slot as usize % 64], new);
            self.total = self.total.wrapping_sub(term_of(slot, before)).wrapping_add(term_of(slot, new));
        }
    }
}

#[inline]
fn term_of(slot: u32, digest: u64) -> u64 {
    Digest::new().with(digest).with(slot.into()).term()
}

/// Nothing in here follows the world until a checksum is first asked for.
#[derive(Default)]
pub struct Digests {
    /// By pool.
    pools: Vec<Option<(Cursor, Sum)>>,
    entities: Option<(usize, Sum)>,
}

impl Digests {
    /// A hash of a pool's members and their values.
    #[cfg_attr(debug_assertions, inline)]
    pub fn of_pool(&mut self, changes: &mut ChangeLog, storage: &Storage, id: PoolId) -> Result<u64> {
        let (values, info) = (storage.pool(id), storage.pool(id).info());
        let form = info.attachment::<SavedForm>().ok_or_else(|| Error::NotSerializable { type_name: info.name() })?;
        if self.pools.len() <= id.index() {
            self.pools.resize_with(id.index() + 1, || None);
        }
        let (cursor, sum) =
            self.pools[id.index()].get_or_insert_with(|| (changes.follow(storage, id, Interest::Saved), Sum::new()));
        let (unread, mut digests) = (changes.unread(storage, *cursor), [0; 64]);
        for (index, word) in unread.nonzero_words() {
            let present = word & values.members().word(index);
            let changed = (form.digest_word)(values, index, present, sum.digests.block(index), &mut digests);
            sum.set_word(index, changed.map_err(|reason| info.unencodable(reason))?, &digests);
            slots_in(index, word & !present).for_each(|slot| sum.set(slot, None));
        }
        unread.clear();
        sum.digests.release_if_drained();
        Ok(sum.total)
    }

    /// Forgets the terms of values that have gone, which would otherwise wait for a checksum that may never come.
    pub fn release_memory(&mut self, storage: &Storage) {
        for ((_, values), entry) in storage.pools().zip(&mut self.pools) {
            let Some((_, sum)) = entry else { continue };
            let mut from = 0;
            while let Some(index) = sum.digests.members().next_word(from) {
                let gone = sum.digests.members().word(index) & !values.members().word(index);
                slots_in(index, gone).for_each(|slot| sum.set(slot, None));
                from = index + 1;
            }
            sum.digests.release_if_drained();
            sum.digests.trim_index();
        }
    }

    /// A hash of the generation of every slot, and of the id of every living one.
    #[cfg_attr(debug_assertions, inline)]
    pub fn of_entities(&mut self, changes: &mut ChangeLog, entities: &Entities) -> u64 {
        let (reader, sum) = self.entities.get_or_insert_with(|| (changes.follow_lives(entities), Sum::new()));
        let unread = changes.unread_lives(*reader);
        for slot in unread.iter() {
            let id = if entities.alive().contains(slot) { entities.ids()[slot as usize].get() } else { 0 };
            let generation = entities.generations().get(slot as usize);
            sum.set(slot, generation.map(|generation| Digest::new().with(generation.get().into()).with(id).finish()));
        }
        unread.clear();
        sum.total
    }
}
