//! Spawning many entities at once: values go straight to their rows, and the books are done once at the end.

use std::any::TypeId;

use super::entities::{Footprint, MAX_SLOTS};
use super::typed::write_in_pieces;
use super::{PoolId, Storage};

/// A larger bundle is spawned one entity at a time.
pub const MOST_IN_BULK: usize = 16;

/// Takes the components of one entity of a batch.
pub struct RowWriter<'w> {
    /// For each component: its type, and the first of its vacant rows.
    ids: &'w [TypeId; MOST_IN_BULK],
    first_rows: &'w [*mut u8; MOST_IN_BULK],
    written: usize,
    offset: usize,
}

/// The type of the entries that a bundle does not use.
struct Nothing;

impl RowWriter<'_> {
    #[inline(always)]
    pub fn write<T: 'static>(&mut self, component: T) {
        assert!(self.ids[self.written] == TypeId::of::<T>(), "a bundle gave other components than it listed");
        // SAFETY: the pool holds `T`, as just checked, and has more vacant rows than the offset.
        unsafe { write_in_pieces::<T, u64>(self.first_rows[self.written].cast::<T>().add(self.offset), component) };
        self.written += 1;
    }
}

/// The rows written so far. Dropping it turns them into entities, also when the iterator panics.
struct Batch<'s> {
    storage: &'s mut Storage,
    pools: &'s [PoolId],
    first_rows: [*mut u8; MOST_IN_BULK],
    count: usize,
    room: usize,
}

impl Drop for Batch<'_> {
    fn drop(&mut self) {
        self.commit();
    }
}

impl Batch<'_> {
    /// Commits, and makes room for `room` more.
    #[cold]
    fn renew(&mut self, room: usize) {
        self.commit();
        let Self { storage, pools, first_rows, .. } = self;
        let first = storage.entities.slot_count();
        assert!(room <= MAX_SLOTS - first, "a world holds at most {MAX_SLOTS} entities");
        assert!((0..pools.len()).all(|index| !pools[..index].contains(&pools[index])), "a bundle listed a type twice");
        for (id, first_row) in pools.iter().zip(first_rows) {
            let pool = &mut storage.pools[id.index()];
            pool.make_room(first + room, room);
            *first_row = pool.values.row(pool.owners().map_or(first, <[u32]>::len));
        }
        self.room = room;
    }

    fn commit(&mut self) {
        let Self { storage, pools, .. } = self;
        let count = std::mem::take(&mut self.count);
        self.room = 0;
        if count == 0 {
            return;
        }
        let first = storage.entities.slot_count();
        let slots = first as u32..(first + count) as u32;
        let mut footprint = Footprint::default();
        for &id in pools.iter() {
            footprint.add(id);
            let pool = &mut storage.pools[id.index()];
            pool.members.insert_range(first..first + count);
            pool.churn += count as u64;
            if let Some(index) = &mut pool.index {
                let rows = index.owners.len() as u32..;
                index.rows[first..first + count].iter_mut().zip(rows).for_each(|(entry, row)| *entry = row);
                index.owners.extend(slots.clone());
            }
        }
        storage.entities.append(count, footprint);
        for &id in pools.iter() {
            if !storage.pool(id).packs.is_empty() {
                slots.clone().for_each(|slot| storage.repack(id, slot));
            }
        }
    }
}

impl Storage {
    /// Spawns an entity for each item, in new slots after the last. No slot may be free. `unpack` must put one value for
    /// each of `pools`, in that order.
    #[inline]
    pub fn append<B>(
        &mut self,
        pools: &[PoolId],
        bundles: impl Iterator<Item = B>,
        unpack: impl Fn(B, &mut RowWriter<'_>),
    ) {
        let ids =
            std::array::from_fn(|index| pools.get(index).map_or(TypeId::of::<Nothing>(), |&pool| self.pool(pool).id));
        let batch = &mut Batch { storage: self, pools, first_rows: [std::ptr::null_mut(); _], count: 0, room: 0 };
        // There is always room for the next bundle, so that none waits in memory across a call.
        batch.renew(bundles.size_hint().0.saturating_add(1));
        // `fold` hands each bundle over in place. Through `next` it is copied, and the copy stalls the processor.
        bundles.fold(0, move |offset, bundle| {
            let mut writer = RowWriter { ids: &ids, first_rows: &batch.first_rows, written: 0, offset };
            unpack(bundle, &mut writer);
            assert!(writer.written == pools.len(), "a bundle gave fewer components than it listed");
            batch.count = offset + 1;
            if batch.count == batch.room {
                batch.renew(2 * batch.room);
                return 0;
            }
            offset + 1
        });
    }
}
