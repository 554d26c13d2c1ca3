//! A program that uses every feature, interrupted in every way.

use rift::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::on_threads;

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[component(serializable, on_detach = bequeath)]
pub struct Cell {
    energy: i32,
    tile: u8,
    friend: Option<Entity>,
}

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
#[component(serializable, name = "mood")]
enum Temper {
    Calm,
    Cross { since: u64, at: EntityId },
}

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(serializable)]
pub struct Pouch<T>(T);

#[derive(Component)]
#[component(transient)]
struct Glow(f32);

#[derive(Event, Clone, Serialize, Deserialize)]
#[event(serializable)]
struct Gift(Entity, i32);

/// A hash of everything that the systems have seen.
#[derive(Resource, Clone, Default, Serialize, Deserialize)]
#[resource(serializable)]
pub struct Diary(pub u64);

impl Diary {
    fn note(&mut self, what: impl std::fmt::Debug) {
        self.0 = xxhash_rust::xxh3::xxh3_64_with_seed(format!("{what:?}").as_bytes(), self.0);
    }
}

fn bequeath(_: Entity, cell: &Cell, commands: &Commands) {
    cell.friend.into_iter().for_each(|friend| commands.emit(Gift(friend, 3)));
}

fn newborn(rng: &mut Rng) -> impl Bundle + use<> {
    (Cell { energy: rng.range(5..30), tile: rng.range(0..12), friend: None }, Temper::Calm, Glow(0.0))
}

group! {
    Hungry(Cell) { where { (cell) -> cell.energy < 10 } }
    ByTile(Cell) { key: u8 { (cell) -> cell.tile } }
}

system! {
    Seed {
        uses { world: mut World }
        run {
            world.insert_resource(Diary::default());
            let cells = world.spawn_batch((0..40).map(|_| newborn(rng)));
            world.set_name(cells[0], "first").unwrap_or_else(|error| commands.fail(error));
            world.add(cells[0], (Inactive, Pouch(String::from("keepsake")))).unwrap();
        }
    }
    Observe {
        uses {
            diary: mut Diary,
            moved: view(Entity, changed Cell),
            carriers: view(EntityId, added Children),
            spawned: events(Spawned),
            despawned: events(Despawned),
            calmed: events(Removed<Temper>),
            starving: events(Joined<Hungry>),
            fed: events(Left<Hungry>),
        }
        when { time.tick % 7 != 3 }
        run {
            diary.note((spawned, despawned, calmed, starving, fed));
            diary.note((moved.iter().collect::<Vec<_>>(), carriers.iter().collect::<Vec<_>>()));
        }
    }
    Receive {
        uses { gifts: events(Gift), cells: view(mut Cell) }
        run { gifts.iter().for_each(|gift| _ = cells.get_mut(gift.0).map(|cell| cell.energy += gift.1)); }
    }
    Wander(mut Cell) {
        parallel = true
        run { (cell) ->
            if rng.chance(0.4) {
                (cell.tile, cell.energy) = (rng.range(0..12), cell.energy - 2);
            }
            if cell.energy <= 0 {
                entity.despawn();
                commands.spawn(newborn(rng));
            } else if rng.chance(0.03) {
                commands.spawn(Pouch(rng.range(0..9).to_string())).child_of(entity.id());
            }
        }
    }
    Beg(mut Cell, Temper?) in Hungry {
        uses { near: view(Entity, EntityId) in ByTile }
        run { (cell, temper) ->
            let Some((other, id)) = near.at(&cell.tile).find(|(other, _)| *other != entity.id()) else { return };
            cell.friend = Some(other);
            commands.emit(Gift(other, -1));
            match temper {
                Some(_) if rng.chance(0.3) => entity.remove::<Temper>(),
                _ => entity.add(Temper::Cross { since: time.tick, at: id }),
            }
        }
    }
    Shine(changed Cell, mut Glow) {
        uses {
            gifts: events(Gift),
            spawned: events(Spawned),
            removed: events(Removed<Cell>),
            joined: events(Joined<ByTile>),
        }
        run { (_, glow) -> glow.0 += (gifts.len() + spawned.len() + removed.len() + joined.len()) as f32 + time.alpha; }
    }
    Tip(Cell) {
        run {
            if rng.chance(0.1) {
                commands.emit(Gift(entity.id(), 1));
            }
        }
    }
}

game_loop! {
    pub Colony { tick = 100ms startup(Seed) pre(Observe, Receive) main(Wander, Beg) post(Observe) render(Shine) }
    Pause { main(Tip) }
}

/// One step of a fixed script, with changes from outside before its tick.
pub fn step(world: &mut World, number: u64) {
    let mut rng = Rng::new(number);
    let cells: Vec<Entity> = world.query::<Entity>().with::<Cell>().collect();
    if let Some(&cell) = rng.pick(&cells) {
        match rng.range(0..5) {
            0 => world.emit(Gift(cell, 5)),
            1 => world.get_mut::<Cell>(cell).unwrap().tile = rng.range(0..2),
            2 => _ = (world.despawn(cell), world.spawn(newborn(&mut rng))),
            3 => _ = world.remove::<Temper>(cell),
            _ => {}
        }
    }
    if number % 11 == 10 { Pause::tick(world) } else { Colony::tick(world) }.unwrap();
}

pub fn loaded(save: &[u8]) -> World {
    let mut world = World::new();
    world.register::<Pouch<String>>();
    world.load(save).unwrap();
    world
}

pub fn saved(world: &World) -> Vec<u8> {
    let mut save = Vec::new();
    world.save(&mut save).unwrap();
    save
}

#[test]
fn a_run_with_saves_restores_and_renders_equals_one_that_never_stopped() {
    for seed in 0..10 {
        let (mut steady, mut world, mut rng) = (World::with_seed(seed), World::with_seed(seed), Rng::new(seed));
        let mut snapshot = Snapshot::default();
        for number in 0..70 {
            match rng.range(0..8) {
                0 => world = loaded(&saved(&world)),
                1 => {
                    let mut new = World::new();
                    new.restore(&world.snapshot().unwrap()).unwrap();
                    world = new;
                }
                2 | 3 => {
                    let save = saved(&world);
                    world.snapshot_into(&mut snapshot).unwrap();
                    (0..rng.range(0..4)).for_each(|wrong| step(&mut world, 1_000 + wrong));
                    if rng.chance(0.5) { world.restore(&snapshot) } else { world.load(&save[..]) }.unwrap();
                }
                4 | 5 if number > 0 => Colony::render(&mut world).unwrap(),
                _ => _ = world.group::<Hungry>().count(),
            }
            assert_eq!(world.diff(&steady).unwrap(), None, "seed {seed}, before step {number}");
            step(&mut steady, number);
            on_threads(rng.range(1..4), || step(&mut world, number));
            assert_eq!(world.diff(&steady).unwrap(), None, "seed {seed}, after step {number}");
            assert!(saved(&world) == saved(&steady));
        }
    }
}

const VERSION_1: &[u8] = include_bytes!("../saves/version_1.rift");

/// How the fixture was made. It holds unseen changes, and events of every lifetime.
fn fixture() -> World {
    let mut world = World::with_seed(2026);
    (0..33).for_each(|number| step(&mut world, number));
    Tip::run_once(&mut world).unwrap();
    let first = world.spawn(newborn(&mut Rng::new(0)));
    world.emit(Gift(first, 7));
    world
}

/// Everything in a world, but for the inactive first cell's arrival. The release that wrote the fixture wrongly counted
/// that as seen, and today it waits.
fn without_the_waiting_arrival(world: &World) -> serde_json::Value {
    let mut json: serde_json::Value = serde_json::from_str(&world.to_json().unwrap()).unwrap();
    let seen = json["seen"].as_object_mut().unwrap().values_mut();
    seen.filter_map(|seen| seen.get_mut("added")?.as_array_mut())
        .for_each(|added| added.retain(|entity| entity != "0v1"));
    json
}

#[test]
fn a_version_1_save_loads_and_ticks_on() {
    let (mut world, mut steady) = (loaded(VERSION_1), fixture());
    assert_eq!(without_the_waiting_arrival(&world), without_the_waiting_arrival(&steady));
    assert_eq!(world.get::<Pouch<String>>(world.by_name("first").unwrap()).unwrap().0, "keepsake");
    (33..60).for_each(|number| (step(&mut world, number), step(&mut steady, number)).0);
    assert_eq!(without_the_waiting_arrival(&world), without_the_waiting_arrival(&steady));
    assert_eq!(world.resource::<Diary>().unwrap().0, 7_313_716_365_088_395_898);
}

#[test]
fn a_world_that_version_1_can_hold_is_still_saved_so_to_the_byte() {
    assert!(saved(&loaded(VERSION_1)) == VERSION_1);
}
