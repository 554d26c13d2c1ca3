use std::any::TypeId;
use std::hash::{Hash, Hasher};

use super::PoolId;

const ENTRIES: usize = 1024;

/// A guess at each type's pool, to be checked against the pool itself.
///
/// A type's entry is a constant of the build, and reading it has no side effect, so the compiler can lift the whole
/// lookup out of a loop. Types that share an entry fall back on a hash map.
pub(super) struct TypeCache(Box<[u16; ENTRIES]>);

/// A `TypeId` is a hash already.
struct Bits(u64);

impl Hasher for Bits {
    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0
    }

    #[inline(always)]
    fn write_u64(&mut self, bits: u64) {
        self.0 ^= bits;
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |bits, &byte| bits.rotate_left(8) ^ u64::from(byte));
    }
}

#[inline(always)]
fn entry_of(id: TypeId) -> usize {
    let mut bits = Bits(0);
    id.hash(&mut bits);
    bits.finish() as usize % ENTRIES
}

impl TypeCache {
    pub fn new() -> Self {
        Self(Box::new([0; ENTRIES]))
    }

    #[inline(always)]
    pub fn guess(&self, id: TypeId) -> PoolId {
        PoolId(self.0[entry_of(id)].into())
    }

    pub fn remember(&mut self, id: TypeId, pool: PoolId) {
        if let Ok(index) = u16::try_from(pool.0) {
            self.0[entry_of(id)] = index;
        }
    }
}
