use std::collections::BTreeMap;

use super::*;
use crate::base::{FirstPanic, Rng};
use crate::types::{Cloner, Description, Readable};

/// Holds its value on the heap, so that a double drop or a lost one shows under a sanitizer.
#[derive(Clone, Debug, PartialEq)]
struct Boxed<const N: u8>(Box<u32>);
impl<const N: u8> Readable for Boxed<N> {
    fn __stored_description() -> Description<Self> {
        Description::new()
    }
}

struct Marker;
impl Readable for Marker {
    fn __stored_description() -> Description<Self> {
        Description::new()
    }
}

/// For each living slot: its `Boxed<0>`, its `Boxed<1>`, and whether it has the marker.
type Model = BTreeMap<u32, (Option<u32>, Option<u32>, bool)>;

fn check(storage: &Storage, [a, b, marker]: [PoolId; 3], model: &Model) {
    for (&slot, &(first, second, marked)) in model {
        assert_eq!(storage.pool(a).get::<Boxed<0>>(slot).map(|value| *value.0), first);
        assert_eq!(storage.pool(b).get::<Boxed<1>>(slot).map(|value| *value.0), second);
        assert_eq!(storage.pool(marker).members().contains(slot), marked);
    }
    assert_eq!(storage.pool(a).members().len(), model.values().filter(|row| row.0.is_some()).count());
    for (id, _) in storage.packs() {
        let packed = storage.packed_slots(id).unwrap();
        assert_eq!(packed, &storage.pool(b).owners().unwrap()[..packed.len()]);
        let mut sorted = packed.to_vec();
        sorted.sort_unstable();
        let joined = model.iter().filter(|(_, row)| matches!(row, (Some(_), Some(_), false))).map(|(&slot, _)| slot);
        assert!(sorted.into_iter().eq(joined));
    }
}

#[test]
fn every_layout_and_pack_agrees_with_a_map() {
    for seed in 0..20 {
        let mut rng = Rng::new(seed);
        let mut storage = Storage::new();
        let pools = [storage.register::<Boxed<0>>(), storage.register::<Boxed<1>>(), storage.register::<Marker>()];
        let [a, b, marker] = pools;
        let rule = PackRule::new(&[a, b], &[marker]);
        let mut model = Model::new();
        for step in 0..600 {
            let slots: Vec<u32> = model.keys().copied().collect();
            let Some(&slot) = rng.pick(&slots).filter(|_| rng.chance(0.85)) else {
                model.insert(storage.entities.allocate().slot, (None, None, false));
                continue;
            };
            let row = model.get_mut(&slot).unwrap();
            match rng.range(0..20) {
                0..4 => assert_eq!(
                    storage.insert(a, slot, Boxed::<0>(Box::new(step))).map(|old| *old.0),
                    row.0.replace(step)
                ),
                4..8 => assert_eq!(
                    storage.insert(b, slot, Boxed::<1>(Box::new(step))).map(|old| *old.0),
                    row.1.replace(step)
                ),
                8..10 => assert_eq!(storage.take::<Boxed<0>>(a, slot).map(|old| *old.0), row.0.take()),
                10 => assert_eq!(storage.insert(marker, slot, Marker).is_some(), std::mem::replace(&mut row.2, true)),
                11..13 => assert_eq!(storage.take::<Marker>(marker, slot).is_some(), std::mem::take(&mut row.2)),
                13..15 => {
                    storage
                        .footprint(slot)
                        .for_each(storage.pool_count(), |pool| storage.discard(pool, slot, &mut FirstPanic::default()));
                    storage.entities.release(slot);
                    model.remove(&slot);
                }
                15 => match storage.packs().map(|(id, _)| id).last() {
                    Some(pack) if rng.chance(0.3) => storage.unpack(pack),
                    existing => assert_eq!(storage.pack(&rule).is_some(), existing.is_none()),
                },
                16 if !storage.pool(a).is_packed() => storage.pools[a.index()].lay_out(rng.chance(0.5)),
                17 if storage.entities.can_append() => {
                    let first = storage.entities.slot_count() as u32;
                    let bundles = (0..5).map(|n| (Boxed::<0>(Box::new(n)), Boxed::<1>(Box::new(step))));
                    storage.append(&[a, b], bundles.filter(|_| true), |(a, b), row| (row.write(a), row.write(b)).0);
                    model.extend((0..5).map(|n| (first + n, (Some(n), Some(step), false))));
                }
                _ => {
                    let copy = storage.pool(a).cloned(&Cloner::of::<Boxed<0>>());
                    assert!(slots.iter().all(|&slot| copy.get::<Boxed<0>>(slot) == storage.pool(a).get(slot)));
                }
            }
            check(&storage, pools, &model);
        }
    }
}
