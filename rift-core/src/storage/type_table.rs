use std::any::TypeId;
use std::hash::{Hash, Hasher};

use super::{Pool, PoolId, Storage};

const ENTRIES: usize = 512;

/// The first pool of each chain of a hash table by type. `Pool::next_in_chain` links the rest.
///
/// A type's entry is a constant of the build. A lookup calls nothing and writes nothing, so the compiler can lift it out of a
/// loop in any crate, with or without link-time optimisation.
pub(super) struct TypeTable(Box<[PoolId; ENTRIES]>);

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

impl TypeTable {
    pub fn new() -> Self {
        Self(Box::new([PoolId::NONE; ENTRIES]))
    }

    /// Nearly always the type's own pool, if it has one.
    #[inline(always)]
    pub fn guess(&self, id: TypeId) -> PoolId {
        self.0[entry_of(id)]
    }

    pub fn add(&mut self, id: PoolId, pool: &mut Pool) {
        pool.next_in_chain = std::mem::replace(&mut self.0[entry_of(pool.id)], id);
    }
}

impl Storage {
    #[inline(always)]
    pub fn find<T: 'static>(&self) -> Option<PoolId> {
        self.find_type(TypeId::of::<T>())
    }

    #[inline(always)]
    pub fn find_type(&self, id: TypeId) -> Option<PoolId> {
        self.find_pool(id).map(|(found, _)| found)
    }

    #[inline(always)]
    pub(super) fn find_pool(&self, id: TypeId) -> Option<(PoolId, &Pool)> {
        let mut number = self.by_type.guess(id);
        let mut pool = self.pools.get(number.index())?;
        // The first step stands outside the loop, where the compiler sees that it is the same on each call.
        if pool.id != id {
            std::hint::cold_path();
            loop {
                number = pool.next_in_chain;
                pool = self.pools.get(number.index())?;
                if pool.id == id {
                    break;
                }
            }
        }
        Some((number, pool))
    }
}
