//! Random writes, ticks, restores and loads, with every kind of reader compared to a plain model.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rift::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::rollback::saved;
use crate::support::*;

/// A component, for each way in which the log finds changes.
trait Subject: Component + Clone + Debug + PartialEq + Serialize + DeserializeOwned {
    fn new(number: u8) -> Self;
    /// It tells apart values that `PartialEq` may not.
    fn key(&self) -> u8;
}

/// Compared bit for bit. Its values hold `0.0`, `-0.0` and no NaN.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[component(serializable)]
struct Plain(f32, u8);

impl Subject for Plain {
    fn new(number: u8) -> Self {
        Self(if number.is_multiple_of(2) { 0.0 } else { -0.0 }, number / 2)
    }

    fn key(&self) -> u8 {
        self.1 * 2 + u8::from(self.0.is_sign_negative())
    }
}

/// Compared by `PartialEq`, which overlooks a field, and by what is saved.
#[derive(Component, Clone, Debug, Serialize, Deserialize)]
#[component(serializable)]
struct Loose(String, bool);

impl PartialEq for Loose {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl Subject for Loose {
    fn new(number: u8) -> Self {
        Self("x".repeat((number / 2).into()), number % 2 == 1)
    }

    fn key(&self) -> u8 {
        self.0.len() as u8 * 2 + u8::from(self.1)
    }
}

/// For each reader that ran: its name, and what it saw as added and as changed.
#[derive(Resource, Default)]
#[resource(transient)]
struct Seen(Vec<(char, Vec<Entity>, Vec<Entity>)>);

group! {
    Odd<T: Subject>(T, !Mark) {
        where { (value) -> value.key() % 2 == 1 }
        key: u8 { (value) -> value.key() }
    }
}

system! {
    Look<T: Subject, const NAME: char, const EVERY: u64> {
        uses { seen: mut Seen, added: view(Entity, added T), changed: view(Entity, changed T) }
        when { time.tick.is_multiple_of(EVERY) }
        run {
            let (added, changed) = (added.iter().map(|item| item.0), changed.iter().map(|item| item.0));
            seen.0.push((NAME, added.collect(), changed.collect()));
        }
    }

    /// Borrows every value, and changes few of them, or now and then all.
    Stir<T: Subject>(mut T) {
        parallel = true
        run { (value) ->
            if rng.chance(if time.tick % 9 == 4 { 1.0 } else { 0.02 }) {
                *value = T::new(rng.range(0..6));
            }
        }
    }
}

game_loop! {
    OfPlain { main(Look<Plain, 'e', 1>, Look<Plain, 'l', 5>, Stir<Plain>) render(Look<Plain, 'r', 1>) }
    OfLoose { main(Look<Loose, 'e', 1>, Look<Loose, 'l', 5>, Stir<Loose>) render(Look<Loose, 'r', 1>) }
}

/// The value that a reader last saw on each entity that has had the component ever since.
type Memory<T> = BTreeMap<(Entity, EntityId), T>;

fn values<T: Subject>(world: &World) -> Memory<T> {
    let all = world.query::<(Entity, EntityId, &T, Option<&Inactive>)>();
    all.map(|(entity, id, value, _)| ((entity, id), value.clone())).collect()
}

/// What a reader must see now, which it then remembers.
fn look<T: Subject>(name: char, world: &World, memory: &mut Memory<T>) -> (char, Vec<Entity>, Vec<Entity>) {
    let (mut added, mut changed) = (Vec::new(), Vec::new());
    for (key, value) in values::<T>(world).into_iter().filter(|(key, _)| !world.has::<Inactive>(key.0)) {
        let before = memory.insert(key, value.clone());
        added.extend(before.is_none().then_some(key.0));
        changed.extend((before != Some(value)).then_some(key.0));
    }
    (name, added, changed)
}

fn operate<T: Subject>(world: &mut World, rng: &mut Rng) {
    let everyone: Vec<Entity> = world.query::<(Entity, Option<&Inactive>)>().map(|(entity, _)| entity).collect();
    let (entity, value) = (*rng.pick(&everyone).unwrap(), T::new(rng.range(0..6)));
    match rng.range(0..14) {
        0..4 => _ = world.get_mut(entity).map(|old| *old = value),
        4..6 => world.add(entity, value).unwrap(),
        6 => _ = world.remove::<T>(entity),
        7 => world.despawn(entity).unwrap(),
        8 => _ = world.spawn(value),
        9 => world.add(entity, Inactive).unwrap(),
        10 => everyone.iter().for_each(|&entity| _ = world.remove::<Inactive>(entity)),
        11 if world.remove::<Mark>(entity).is_none() => world.add(entity, Mark).unwrap(),
        12 => world.query_mut::<&mut T>().step_by(50).for_each(|old| *old = value.clone()),
        _ => world.query_mut::<&mut T>().with::<Mark>().for_each(|old| *old = value.clone()),
    }
}

fn check_group<T: Subject>(world: &World) {
    for key in 0..6 {
        let scan =
            world.query::<(Entity, &T)>().without::<Mark>().filter(|(_, value)| value.key() == key && key % 2 == 1);
        assert!(world.group::<Odd<T>>().at(&key).eq(scan.map(|(entity, _)| entity)));
    }
}

fn agrees_with_the_model<T: Subject, L: GameLoop>(seed: u64) {
    let (mut world, mut rng) = (World::with_seed(seed), Rng::new(seed));
    world.insert_resource(Seen::default());
    world.spawn_batch((0..200).map(|number| T::new(number % 6)));
    let [mut eager, mut lagging, mut render] = [const { Memory::<T>::new() }; 3];
    let mut checkpoint = (world.snapshot().unwrap(), saved(&world), eager.clone(), lagging.clone());
    for _ in 0..150 {
        let mut expected = Vec::new();
        match rng.range(0..16) {
            0..6 => operate::<T>(&mut world, &mut rng),
            6..10 => {
                expected.push(look('e', &world, &mut eager));
                expected.extend(world.time().tick.is_multiple_of(5).then(|| look('l', &world, &mut lagging)));
                L::tick(&mut world).unwrap();
            }
            10 => {
                expected.push(look('r', &world, &mut render));
                L::render(&mut world).unwrap();
            }
            11 => checkpoint = (world.snapshot().unwrap(), saved(&world), eager.clone(), lagging.clone()),
            12 => {
                if rng.chance(0.5) { world.restore(&checkpoint.0) } else { world.load(&checkpoint.1[..]) }.unwrap();
                (eager, lagging) = (checkpoint.2.clone(), checkpoint.3.clone());
                assert!(saved(&world) == checkpoint.1, "seed {seed}");
            }
            13 => check_group::<T>(&world),
            _ => {
                let mut fresh = World::new();
                fresh.load(&saved(&world)[..]).unwrap();
                assert_eq!(world.checksum().unwrap(), fresh.checksum().unwrap(), "seed {seed}");
            }
        }
        assert_eq!(std::mem::take(&mut world.resource_mut::<Seen>().unwrap().0), expected, "seed {seed}");
        let present = values::<T>(&world);
        [&mut eager, &mut lagging, &mut render]
            .into_iter()
            .for_each(|memory| memory.retain(|key, _| present.contains_key(key)));
    }
}

#[test]
fn readers_of_a_plain_component_agree_with_the_model() {
    (0..8).for_each(agrees_with_the_model::<Plain, OfPlain>);
}

#[test]
fn readers_of_a_component_with_a_loose_equality_agree_with_the_model() {
    (0..8).for_each(agrees_with_the_model::<Loose, OfLoose>);
}

#[test]
fn a_group_looks_only_at_what_really_changed_also_after_a_restore() {
    static LOOKS: AtomicUsize = AtomicUsize::new(0);
    group! { ByValue(A) { key: i32 { (a) -> (LOOKS.fetch_add(1, Relaxed), a.0).1 } } }
    system! { Touch(mut A) { run { (a) -> a.0 = a.0.max(1); } } }
    let mut world = World::new();
    let entities = world.spawn_batch((0..50).map(A));
    let looks = |world: &World| (world.group::<ByValue>().at(&1).count(), LOOKS.swap(0, Relaxed));
    assert_eq!(looks(&world), (1, 50));

    let snapshot = world.snapshot().unwrap();
    Touch::run_once(&mut world).unwrap();
    assert_eq!(looks(&world), (2, 1));
    world.despawn(entities[1]).unwrap();
    assert_eq!(looks(&world), (1, 0));
    world.restore(&snapshot).unwrap();
    assert_eq!(looks(&world), (1, 2));
}

#[test]
fn a_group_that_is_first_read_in_a_when_sees_the_writes_of_that_tick() {
    group! { Large(A) { where { (a) -> a.0 > 5 } } }
    system! {
        Alarm { uses { world: mut World } when { !world.group::<Large>().is_empty() } run {} }
        Grow(mut A) { run { (a) -> a.0 += 10; } }
    }
    game_loop! { Game { main(Alarm, Grow) } }
    let mut world = World::new();
    world.spawn(A(0));
    Game::tick(&mut world).unwrap();
    assert_eq!(world.group::<Large>().len(), 1);
}

#[test]
fn a_group_follows_a_component_that_the_world_meets_later() {
    group! { Later(B, !Mark) { where { (b) -> b.0 > 0 } } }
    let mut world = World::new();
    assert!(world.group::<Later>().is_empty());
    let entities = world.spawn_batch([B(1), B(1), B(0)]);
    assert_eq!(world.group::<Later>().len(), 2);
    world.add(entities[0], Mark).unwrap();
    world.get_mut::<B>(entities[2]).unwrap().0 = 1;
    assert!(world.group::<Later>().eq(entities[1..].iter().copied()));
}

#[test]
fn nan_counts_as_changed_whenever_it_is_borrowed() {
    system! { Watch(changed Plain) { uses { log: mut Log } run { log.note("changed"); } } }
    let mut world = logged_world();
    let entity = world.spawn(Plain(f32::NAN, 0));
    let run = |world: &mut World| (Watch::run_once(world).unwrap(), notes(world)).1;
    assert_eq!([run(&mut world), run(&mut world)], ["changed", ""]);
    world.get_mut::<Plain>(entity);
    assert_eq!([run(&mut world), run(&mut world)], ["changed", ""]);
}
