//! The entities of `tick`: snapshots beside copying `Vec`s, and saves beside hecs's, both in MessagePack with names.

use std::any::TypeId;
use std::hint::black_box;
use std::time::Instant;

use hecs::serialize::column::{self, deserialize_column, try_serialize, try_serialize_id};
use rift::prelude::*;
use serde::de::SeqAccess;
use serde::ser::SerializeTuple;
use serde::{Deserialize, Serialize};

use crate::memory::peak_of;
use crate::shared::*;

macro_rules! saved_components {
    ($($id:literal $name:ident $column:ident $(($($field:ty),*))?)*) => {
        $(
            #[derive(Component, Clone, Copy, Serialize, Deserialize)]
            #[component(serializable)]
            struct $name$(($($field),*))?;
        )*

        /// The same values as a world holds, with nothing else.
        #[derive(Default)]
        struct Vecs { $($column: Vec<$name>,)* }

        impl Vecs {
            fn of(world: &World) -> Self {
                Self { $($column: world.query::<&$name>().copied().collect(),)* }
            }

            fn copy_from(&mut self, source: &Self) {
                $(self.$column.clone_from(&source.$column);)*
            }
        }

        /// The components of the archetype that hecs is reading.
        #[derive(Default)]
        struct Context(Vec<u8>);

        impl column::SerializeContext for Context {
            fn component_count(&self, archetype: &hecs::Archetype) -> usize {
                archetype.component_types().filter(|id| [$(TypeId::of::<$name>()),*].contains(id)).count()
            }

            fn serialize_component_ids<S: SerializeTuple>(&mut self, archetype: &hecs::Archetype, mut out: S) -> Result<S::Ok, S::Error> {
                $(try_serialize_id::<$name, u8, _>(archetype, &$id, &mut out)?;)*
                out.end()
            }

            fn serialize_components<S: SerializeTuple>(&mut self, archetype: &hecs::Archetype, mut out: S) -> Result<S::Ok, S::Error> {
                $(try_serialize::<$name, _>(archetype, &mut out)?;)*
                out.end()
            }
        }

        impl column::DeserializeContext for Context {
            fn deserialize_component_ids<'de, A: SeqAccess<'de>>(&mut self, mut ids: A) -> Result<hecs::ColumnBatchType, A::Error> {
                let mut types = hecs::ColumnBatchType::new();
                self.0.clear();
                while let Some(id) = ids.next_element()? {
                    $(if id == $id { types.add::<$name>(); })*
                    self.0.push(id);
                }
                Ok(types)
            }

            fn deserialize_components<'de, A: SeqAccess<'de>>(&mut self, count: u32, mut columns: A, batch: &mut hecs::ColumnBatchBuilder) -> Result<(), A::Error> {
                for &id in &self.0 {
                    $(if id == $id { deserialize_column::<$name, _>(count, &mut columns, batch)?; })*
                }
                Ok(())
            }
        }
    };
}

// A target holds a handle's two numbers, so that both libraries save the same type.
saved_components! {
    0 Number numbers (u32)
    1 Health healths (Vitals)
    2 Position positions (Point)
    3 Velocity velocities (Point)
    4 Target targets (Option<(u32, u32)>, u32)
    5 Poisoned doses (Dose)
    6 Running runners
    7 Frozen frozen
}

fn dose(number: u32) -> Option<Dose> {
    (0..4).find_map(|tick| bite(number, tick))
}

macro_rules! populate {
    ($world:ident.$add:ident, $n:expr, $numbers:expr) => {
        for number in $numbers {
            let entity =
                with_bundle!(number, Target(Some((hash(number, 1) % $n, 1)), number), |bundle| $world.spawn(bundle));
            dose(number).into_iter().for_each(|dose| $world.$add(entity, Poisoned(dose)).unwrap());
        }
    };
}

fn rift_world(n: u32) -> World {
    let mut world = World::new();
    populate!(world.add, n, 0..n);
    world
}

/// Spawned archetype by archetype, which is hecs's best case: it loads interleaved ids in quadratic time.
fn hecs_world() -> hecs::World {
    let mut numbers: Vec<u32> = (0..TICK_N).collect();
    numbers.sort_by_key(|&number| (birth(number).kind, dose(number).is_some()));
    let mut world = hecs::World::new();
    populate!(world.insert_one, TICK_N, numbers);
    world
}

fn sum<'a>(healths: impl IntoIterator<Item = &'a Health>) -> u64 {
    healths.into_iter().map(|health| health.0.hp as u64).sum()
}

fn copying_vecs() -> Case {
    let source = Vecs::of(&rift_world(TICK_N));
    case("Vec::clone_from", Vecs::default(), move |copy, _| copy.copy_from(&source), |copy| sum(&copy.healths))
}

fn sum_restored(snapshot: &mut Snapshot) -> u64 {
    let mut world = World::new();
    world.restore(snapshot).unwrap();
    sum(world.query::<&Health>())
}

pub fn snapshot(column: &str) -> Vec<Case> {
    match column {
        "floor" => vec![copying_vecs()],
        "rift" => {
            let [first, second] = [TICK_N; 2].map(rift_world);
            vec![
                case("snapshot", Snapshot::default(), move |old, _| *old = first.snapshot().unwrap(), sum_restored),
                case(
                    "snapshot_into",
                    Snapshot::default(),
                    move |old, _| second.snapshot_into(old).unwrap(),
                    sum_restored,
                ),
            ]
        }
        _ => vec![],
    }
}

pub fn restore(column: &str) -> Vec<Case> {
    match column {
        "floor" => vec![copying_vecs()],
        "rift" => {
            let snapshot = rift_world(TICK_N).snapshot().unwrap();
            vec![case(
                "restore",
                World::new(),
                move |world, _| world.restore(&snapshot).unwrap(),
                |world| sum(world.query::<&Health>()),
            )]
        }
        _ => vec![],
    }
}

fn rift_save(world: &World) -> Vec<u8> {
    let mut bytes = Vec::new();
    world.save(&mut bytes).unwrap();
    bytes
}

fn rift_load(bytes: &[u8]) -> World {
    let mut world = World::new();
    world.load(bytes).unwrap();
    world
}

fn hecs_save(world: &hecs::World) -> Vec<u8> {
    let mut bytes = Vec::new();
    column::serialize(world, &mut Context::default(), &mut rmp_serde::Serializer::new(&mut bytes).with_struct_map())
        .unwrap();
    bytes
}

fn hecs_load(bytes: &[u8]) -> hecs::World {
    column::deserialize(&mut Context::default(), &mut rmp_serde::Deserializer::from_read_ref(bytes)).unwrap()
}

pub fn save(column: &str) -> Vec<Case> {
    match column {
        "rift" => {
            let world = rift_world(TICK_N);
            vec![fresh_case("save", move || rift_save(&world), |bytes| sum(rift_load(bytes).query::<&Health>()))]
        }
        "hecs" => {
            let world = hecs_world();
            vec![fresh_case(
                "by column",
                move || hecs_save(&world),
                |bytes| sum(hecs_load(bytes).query_mut::<&Health>()),
            )]
        }
        _ => vec![],
    }
}

pub fn load(column: &str) -> Vec<Case> {
    match column {
        "rift" => {
            let bytes = rift_save(&rift_world(TICK_N));
            vec![fresh_case("load", move || rift_load(&bytes), |world| sum(world.query::<&Health>()))]
        }
        "hecs" => {
            let bytes = hecs_save(&hecs_world());
            vec![fresh_case("by column", move || hecs_load(&bytes), |world| sum(world.query_mut::<&Health>()))]
        }
        _ => vec![],
    }
}

system! {
    /// Borrows every position and every health, and changes one in a hundred of each.
    Nudge(Number, mut Position, mut Health) {
        run { (number, position, health) ->
            if hash(number.0, time.tick as u32).is_multiple_of(100) {
                position.0[0] += 1;
                health.0.hp += 1;
            }
        }
    }
}

game_loop! { Nudging { main(Nudge) } }

/// Each step is a tick and what follows it, so the tick alone is shown too.
pub fn checksum(column: &str) -> Vec<Case> {
    let after_a_tick = |variant, then: fn(&World)| {
        let step = move |world: &mut World, _| {
            Nudging::tick(world).unwrap();
            then(world);
        };
        case(variant, rift_world(TICK_N), step, |world| rift_load(&rift_save(world)).checksum().unwrap())
    };
    match column {
        "rift" => vec![
            after_a_tick("tick and save", |world| drop(black_box(rift_save(world)))),
            after_a_tick("tick and checksum", |world| _ = black_box(world.checksum().unwrap())),
            after_a_tick("tick alone", |_| ()),
        ],
        _ => vec![],
    }
}

/// What ten times the entities cost.
pub fn report_scaling(rounds: usize) {
    println!("\npersistence_scaling (1,000,000 entities over 100,000: median time, peak bytes allocated)");
    let states =
        [TICK_N, TICK_N * 10].map(rift_world).map(|world| (world.snapshot().unwrap(), rift_save(&world), world));
    type Operation = fn(&(Snapshot, Vec<u8>, World));
    let operations: [(&str, Operation); 4] = [
        ("snapshot", |(_, _, world)| drop(world.snapshot())),
        ("restore", |(snapshot, ..)| World::new().restore(snapshot).unwrap()),
        ("save", |(_, _, world)| world.save(std::io::sink()).unwrap()),
        ("load", |(_, bytes, _)| drop(rift_load(bytes))),
    ];
    for (name, operation) in operations {
        let seconds = |state| {
            let start = Instant::now();
            operation(state);
            start.elapsed().as_secs_f64()
        };
        let mut ratios: Vec<f64> = (0..rounds).map(|_| seconds(&states[1]) / seconds(&states[0])).collect();
        ratios.sort_by(f64::total_cmp);
        let [small, large] = states.each_ref().map(|state| peak_of(|| operation(state)) as f64);
        println!("  {name:<9} time x{:.1}  memory x{:.1}", ratios[rounds / 2], large / small);
    }
}
