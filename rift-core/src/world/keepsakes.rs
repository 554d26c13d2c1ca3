//! The transient components of despawned entities, kept for as long as a snapshot could bring their entity back.
//!
//! No snapshot holds a transient value, and a restored world must not report the entity to `added` a second time. So
//! without this, a rollback past a despawn would leave the entity without its sprite for good.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use crate::base::{Entity, EntityId, FirstPanic, ToList};
use crate::storage::{Entities, Pool, PoolId, Storage};
use crate::types::Values;

struct Keepsake {
    /// How many claims had been made before it was kept. Only those can want it.
    claims_before: u64,
    entity: Entity,
    id: EntityId,
    pool: PoolId,
    value: Values,
}

#[derive(Default)]
struct Shelf {
    claims_made: u64,
    /// The number of each living claim, ascending, with the last id that its snapshot had issued.
    claims: Vec<(u64, u64)>,
    /// In the order kept.
    items: Vec<Keepsake>,
}

#[derive(Default)]
struct Vault {
    is_claimed: AtomicBool,
    shelf: Mutex<Shelf>,
}

impl Vault {
    fn lock(&self) -> MutexGuard<'_, Shelf> {
        self.shelf.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One world's keepsakes. They are shared with its snapshots, so that dropping a snapshot frees what only it wanted.
#[derive(Default)]
pub struct Keepsakes(OnceLock<Arc<Vault>>);

/// A snapshot's hold on the keepsakes of the world that it was taken of.
pub struct Claim {
    vault: Arc<Vault>,
    number: u64,
}

impl Keepsakes {
    #[cfg_attr(debug_assertions, inline)]
    pub fn claim(&self, entities: &Entities) -> Claim {
        let vault = self.0.get_or_init(Arc::default);
        let mut shelf = vault.lock();
        let number = shelf.claims_made;
        shelf.claims_made += 1;
        shelf.claims.push((number, entities.last_id()));
        vault.is_claimed.store(true, Relaxed);
        Claim { vault: vault.clone(), number }
    }

    #[inline]
    pub(super) fn are_claimed(&self) -> bool {
        self.0.get().is_some_and(|vault| vault.is_claimed.load(Relaxed))
    }

    /// A list of pairs is not kept, since the other ends forget it.
    pub fn would_keep(pool: &Pool) -> bool {
        pool.info().transient && pool.info().relation_info().is_none()
    }

    /// Takes a living slot's value out of a transient pool. It is kept if a snapshot may hold the entity, or else dropped.
    pub fn take_from(&self, storage: &mut Storage, pool: PoolId, slot: u32, panics: &mut FirstPanic) {
        let (entity, id) = (storage.entities.at(slot), storage.entities.ids()[slot as usize]);
        if let Some(mut shelf) = self.0.get().filter(|_| Self::would_keep(storage.pool(pool))).map(|vault| vault.lock())
            && shelf.claims.iter().rev().any(|&(_, last_id)| id.get() <= last_id)
        {
            let claims_before = shelf.claims_made;
            if let Some(value) = storage.take_untyped(pool, slot) {
                shelf.items.push(Keepsake { claims_before, entity, id, pool, value });
            }
            return;
        }
        storage.discard(pool, slot, panics);
    }

    /// After the snapshot of `claim` was restored: gives its entities what they lost since, and calls `arrived` for each.
    pub fn give_back(&self, claim: &Claim, storage: &mut Storage, mut arrived: impl FnMut(&Storage, PoolId, u32)) {
        let Some(vault) = self.0.get().filter(|vault| Arc::ptr_eq(vault, &claim.vault)) else { return };
        let items = &mut vault.lock().items;
        let first = items.partition_point(|item| item.claims_before <= claim.number);
        for item in items.split_off(first) {
            let (pool, slot) = (item.pool, item.entity.slot);
            if storage.entities.id_of(item.entity) == Some(item.id) && !storage.pool(pool).members().contains(slot) {
                storage.insert_untyped(pool, slot, &mut { item.value });
                arrived(storage, pool, slot);
            } else {
                items.push(item);
            }
        }
    }
}

impl Drop for Claim {
    #[cfg_attr(debug_assertions, inline)]
    fn drop(&mut self) {
        let mut shelf = self.vault.lock();
        let Shelf { claims, items, .. } = &mut *shelf;
        claims.retain(|&(number, _)| number != self.number);
        self.vault.is_claimed.store(!claims.is_empty(), Relaxed);

        let (mut earlier, mut last_id) = (claims.iter().peekable(), 0);
        let first = items.partition_point(|item| item.claims_before <= self.number);
        let unwanted = items.extract_if(first.., |item| {
            while let Some(claim) = earlier.next_if(|claim| claim.0 < item.claims_before) {
                last_id = last_id.max(claim.1);
            }
            item.id.get() > last_id
        });
        // Dropped outside the lock, since a value's `Drop` may drop another snapshot.
        let unwanted = unwanted.to_list();
        drop(shelf);
        let mut panics = FirstPanic::default();
        panics.drop_each(unwanted);
        if !std::thread::panicking() {
            panics.resume();
        }
    }
}
