//! Spawning many entities at once: values go straight to their rows, and the books are done once at the end.

use std::any::TypeId;

use smallvec::SmallVec;

use super::entities::{Footprint, MAX_SLOTS};
use super::pack::PoolList;
use super::{PoolId, Storage};
use crate::Component;
use crate::bundle::{Bundle, ComponentSink, TypeVisitor};

/// Where the values of one component go.
#[derive(Clone, Copy)]
struct Destination {
    first_row: *mut u8,
    id: TypeId,
}

struct Register<'s>(&'s mut Storage, PoolList);

impl TypeVisitor for Register<'_> {
    fn visit<T: Component>(&mut self) {
        self.1.push(self.0.register::<T>());
    }
}

struct RowWriter<'d> {
    destinations: std::slice::Iter<'d, Destination>,
    offset: usize,
}

impl ComponentSink for RowWriter<'_> {
    #[inline(always)]
    fn put<T: Component>(&mut self, component: T) {
        let destination = self.destinations.next().filter(|destination| destination.id == TypeId::of::<T>());
        let destination = destination.expect("a bundle gave other components than it listed");
        // SAFETY: the pool holds `T`, as just checked, and has room for this many vacant rows from `first_row`.
        unsafe { destination.first_row.cast::<T>().add(self.offset).write(component) }
    }
}

/// Turns the rows written so far into entities, also when the iterator panics.
struct Commit<'s> {
    storage: &'s mut Storage,
    pools: &'s [PoolId],
    count: usize,
}

impl Drop for Commit<'_> {
    fn drop(&mut self) {
        let Self { storage, pools, count } = self;
        if *count == 0 {
            return;
        }
        let first = storage.entities.ids().len();
        let slots = first as u32..(first + *count) as u32;
        let mut footprint = Footprint::default();
        for &id in pools.iter() {
            footprint.add(id);
            let pool = &mut storage.pools[id.place()];
            pool.members.insert_range(first..first + *count);
            pool.churn += *count as u64;
            if let Some(index) = &mut pool.index {
                let rows = index.owners.len() as u32..;
                index.rows[first..first + *count].iter_mut().zip(rows).for_each(|(entry, row)| *entry = row);
                index.owners.extend(slots.clone());
            }
        }
        storage.entities.append(*count, footprint);
        for &id in pools.iter() {
            if !storage.pool(id).packs.is_empty() {
                slots.clone().for_each(|slot| storage.repack(id, slot));
            }
        }
    }
}

impl Storage {
    pub fn register_bundle<B: Bundle>(&mut self) -> PoolList {
        let mut register = Register(self, PoolList::new());
        B::__types(&mut register);
        register.1
    }

    /// Spawns up to `most` bundles in new slots after the last. No slot may be free.
    pub fn append<B: Bundle>(&mut self, pools: &[PoolId], bundles: &mut impl Iterator<Item = B>, most: usize) {
        let destinations = self.destinations(pools, most);
        let destinations = &destinations[..];
        let mut commit = Commit { storage: self, pools, count: 0 };
        for bundle in bundles.take(most) {
            let mut writer = RowWriter { destinations: destinations.iter(), offset: commit.count };
            bundle.__unpack(&mut writer);
            assert!(writer.destinations.len() == 0, "a bundle gave fewer components than it listed");
            commit.count += 1;
        }
    }

    fn destinations(&mut self, pools: &[PoolId], count: usize) -> SmallVec<[Destination; 8]> {
        let first = self.entities.ids().len();
        assert!(count <= MAX_SLOTS - first, "a world holds at most {MAX_SLOTS} entities");
        assert!((0..pools.len()).all(|index| !pools[..index].contains(&pools[index])), "a bundle listed a type twice");
        let destinations = pools.iter().map(|id| {
            let pool = &mut self.pools[id.place()];
            pool.make_room(first + count, count);
            let row = pool.owners().map_or(first, <[u32]>::len);
            Destination { first_row: pool.values.row(row), id: pool.info.id() }
        });
        destinations.collect()
    }
}
