//! Hashes that cost far less than a checksum after a tick that has changed much of a large world.

use xxhash_rust::xxh3::xxh3_64;

use crate::base::{BitSet, Result, slots_in};
use crate::persist::{Detail, Sorted, Writer};
use crate::types::Digest;
use crate::world::{Data, World};

/// A sample holds one in this many of the entities, so that this many ticks in a row cover them all.
pub(super) const SAMPLE_STRIDE: usize = 32;

/// A checksum that leaves out the long parts: of the components and the entities it takes only how many there are, and of
/// the timers how many were set.
pub(super) fn outline(world: &World) -> Result<u64> {
    let Data { storage, resources, .. } = world.data();
    let pools: Vec<u64> = storage.pools().map(|(_, pool)| pool.members().len() as u64).collect();
    let detail = Detail::Digests { entities: world.len() as u64, timers: 0, pools: &pools, resources };
    let mut out = Writer::default();
    Sorted::of(&world.contents(&mut world.lock_tracking()))?.write(&mut out, detail)?;
    Ok(xxh3_64(&out.bytes))
}

/// Adds to an outline the handles, ids and components of the entities whose turn it is in this tick.
pub(super) fn with_sample(world: &World, outline: u64) -> Result<u64> {
    let storage = &world.data().storage;
    let first_word = (world.time().tick % SAMPLE_STRIDE as u64) as usize;
    let mut all = Digest::new().with(outline);
    for slot in sampled(storage.entities.alive(), first_word) {
        let (generation, id) = (storage.entities.at(slot).generation, storage.entities.ids()[slot as usize]);
        all = all.with(slot.into()).with(generation.get().into()).with(id.get());
    }
    // The order of the pools depends on the world's history, so their hashes are summed.
    let mut sum = 0u64;
    for (_, pool) in storage.pools().filter(|(_, pool)| !pool.members().is_empty() && !pool.info().transient) {
        let (name, label) = (&pool.info().codec()?.name, pool.label().map_or("", |label| label));
        let mut digest = Digest::new().with(xxh3_64(name.as_bytes())).with(xxh3_64(label.as_bytes()));
        for (slot, value) in sampled(pool.members(), first_word).filter_map(|slot| Some((slot, pool.value(slot)?))) {
            digest = digest.with(slot.into()).with(pool.info().digest(value)?);
        }
        sum = sum.wrapping_add(digest.term());
    }
    Ok(all.with(sum).finish())
}

/// Whole words are taken, because their values lie side by side in memory.
fn sampled(slots: &BitSet, first_word: usize) -> impl Iterator<Item = u32> {
    let words = slots.words().iter().enumerate().skip(first_word).step_by(SAMPLE_STRIDE);
    words.flat_map(|(index, &word)| slots_in(index, word))
}
