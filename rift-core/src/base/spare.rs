//! Giving back the memory of lists that were once far longer.

use std::hash::Hash;

use foldhash::HashMap;

/// Less than this is not worth a call to the allocator, and is likely to be needed again.
const LEAST_SPARE_BYTES: usize = 16 << 10;

/// Whether room for `capacity` items of `size` bytes is far more than `needed` take. The gap between this and the doubling
/// of a list that grows keeps one of a steady size from doing both by turns.
#[inline]
pub fn is_oversized(capacity: usize, needed: usize, size: usize) -> bool {
    capacity / 4 > needed && (capacity - needed).saturating_mul(size) >= LEAST_SPARE_BYTES
}

/// Frees the room of a list beyond its items, or beyond `needed` if that is more, if there is much of it.
#[inline]
pub fn release_spare<T>(list: &mut Vec<T>, needed: usize) {
    if is_oversized(list.capacity(), needed.max(list.len()), size_of::<T>()) {
        list.shrink_to(needed);
    }
}

/// The same for a map.
pub fn release_spare_entries<K: Eq + Hash, V>(map: &mut HashMap<K, V>) {
    if is_oversized(map.capacity(), map.len(), size_of::<(K, V)>()) {
        map.shrink_to_fit();
    }
}
