//! Hashes that cost far less than the checksum of a large world.

use xxhash_rust::xxh3::xxh3_64;

use crate::base::{BitSet, Result, slots_in};
use crate::persist::{Detail, Sorted, Writer};
use crate::types::Digest;
use crate::world::{Data, World};

/// A world with no more values than this gets the whole checksum, which then takes a millisecond at most.
const FEW_VALUES: usize = 1 << 15;

/// About how many values a sample holds at most.
const SAMPLED_VALUES: usize = 1 << 14;

/// How many events of each type an outline takes.
const SAMPLED_EVENTS: usize = 256;

fn count_values(world: &World) -> usize {
    world.lasting_pools().map(|(_, pool)| pool.members().len()).sum()
}

pub(super) fn is_large(world: &World) -> bool {
    count_values(world) > FEW_VALUES
}

/// A checksum that leaves out the long parts: of the components and the entities it takes only how many there are, of
/// the timers how many were set, and of the events their counts and the first few.
pub(super) fn outline(world: &World) -> Result<u64> {
    let Data { storage, resources, .. } = world.data();
    let pools: Vec<u64> = storage.pools().map(|(_, pool)| pool.members().len() as u64).collect();
    let detail = Detail::Digests {
        entities: world.len() as u64,
        timers: 0,
        pools: &pools,
        resources,
        most_events: SAMPLED_EVENTS,
    };
    let mut out = Writer::default();
    Sorted::of(&world.contents(&mut world.lock_tracking()))?.write(&mut out, detail)?;
    Ok(xxh3_64(&out.bytes))
}

/// Adds to an outline the handles, ids and components of the entities whose turn it is in this tick.
pub(super) fn with_sample(world: &World, outline: u64) -> Result<u64> {
    let storage = &world.data().storage;
    // So many ticks in a row cover every entity. A power of two changes seldom as the world grows.
    let stride = count_values(world).div_ceil(SAMPLED_VALUES).next_power_of_two();
    let first_word = (world.time().tick % stride as u64) as usize;
    let mut all = Digest::new().with(outline);
    for slot in sampled(storage.entities.alive(), first_word, stride) {
        let (generation, id) = (storage.entities.at(slot).generation, storage.entities.ids()[slot as usize]);
        all = all.with(slot.into()).with(generation.get().into()).with(id.get());
    }
    // The order of the pools depends on the world's history, so their hashes are summed.
    let mut sum = 0u64;
    for (_, pool) in world.lasting_pools() {
        let (name, label) = (&pool.info().codec()?.name, pool.label().map_or("", |label| label));
        let mut digest = Digest::new().with(xxh3_64(name.as_bytes())).with(xxh3_64(label.as_bytes()));
        for (slot, value) in
            sampled(pool.members(), first_word, stride).filter_map(|slot| Some((slot, pool.value(slot)?)))
        {
            digest = digest.with(slot.into()).with(pool.info().digest(value)?);
        }
        sum = sum.wrapping_add(digest.term());
    }
    Ok(all.with(sum).finish())
}

/// Whole words are taken, because their values lie side by side in memory.
fn sampled(slots: &BitSet, first_word: usize, stride: usize) -> impl Iterator<Item = u32> {
    let words = slots.words().iter().enumerate().skip(first_word).step_by(stride);
    words.flat_map(|(index, &word)| slots_in(index, word))
}
