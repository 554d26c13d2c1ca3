//! Random operations and ticks, on a world and on a plain map.

use std::collections::BTreeMap;

use rift::prelude::*;

use crate::support::*;

#[derive(Component, Clone, Debug, PartialEq)]
struct Label(String);

#[derive(Component, Clone, Copy, Debug, PartialEq)]
struct Weight(u64);

#[derive(Clone, Debug, Default, PartialEq)]
struct Row {
    a: Option<A>,
    b: Option<B>,
    label: Option<Label>,
    weight: Option<Weight>,
    marked: bool,
    inactive: bool,
}

system! {
    Mix(mut A, B, !Mark) {
        parallel = true
        run { (a, b) ->
            a.0 = a.0.wrapping_mul(31).wrapping_add(b.0);
            match a.0.rem_euclid(1_500) {
                0 => entity.despawn(),
                1 => entity.add(Mark),
                2 => entity.remove::<B>(),
                3 => _ = commands.spawn((A(a.0), B(1))),
                _ => {}
            }
        }
    }
    Weigh(Entity, mut Weight, Label, Mark?) {
        run { (handle, weight, label, mark) ->
            assert_eq!(handle.to_string(), label.0);
            weight.0 += 1 + u64::from(mark.is_some());
        }
    }
}

game_loop! { Game { main(Mix, Weigh) } }

/// Entities by their slot and generation, handed out as the manual says.
#[derive(Default)]
struct Model {
    rows: BTreeMap<(usize, u32), Row>,
    generations: Vec<u32>,
    free: std::collections::BTreeSet<usize>,
}

impl Model {
    fn spawn(&mut self, row: Row) {
        let slot = self.free.pop_first().unwrap_or(self.generations.len());
        self.generations.resize(self.generations.len().max(slot + 1), 0);
        self.generations[slot] += 1;
        self.rows.insert((slot, self.generations[slot]), row);
    }

    fn despawn(&mut self, key: (usize, u32)) {
        self.rows.remove(&key);
        self.free.insert(key.0);
    }

    fn tick(&mut self) {
        let mut mixed = Vec::new();
        for (&key, row) in &mut self.rows {
            if let Row { a: Some(a), b: Some(b), marked: false, inactive: false, .. } = row {
                a.0 = a.0.wrapping_mul(31).wrapping_add(b.0);
                mixed.push((key, a.0));
            }
        }
        for (key, value) in mixed {
            match value.rem_euclid(1_500) {
                0 => self.despawn(key),
                1 => self.rows.get_mut(&key).unwrap().marked = true,
                2 => self.rows.get_mut(&key).unwrap().b = None,
                3 => self.spawn(Row { a: Some(A(value)), b: Some(B(1)), ..Row::default() }),
                _ => {}
            }
        }
        for row in self.rows.values_mut() {
            if let Row { weight: Some(weight), label: Some(_), inactive: false, marked, .. } = row {
                weight.0 += 1 + u64::from(*marked);
            }
        }
    }
}

fn key_of(entity: Entity) -> (usize, u32) {
    let text = entity.to_string();
    let (slot, generation) = text.split_once('v').unwrap();
    (slot.parse().unwrap(), generation.parse().unwrap())
}

fn everyone(world: &World) -> Vec<Entity> {
    world.query::<(Entity, Option<&Inactive>)>().map(|(entity, _)| entity).collect()
}

fn operate(world: &mut World, model: &mut Model, entity: Entity, rng: &mut Rng) {
    let Some(row) = model.rows.get_mut(&key_of(entity)) else { return assert!(!world.contains(entity)) };
    let value = rng.range(0..1_000_000);
    macro_rules! add {
        ($field:ident = $component:expr) => {{
            world.add(entity, $component).unwrap();
            row.$field = Some($component);
        }};
    }
    match rng.range(0..26) {
        0..4 => add!(a = A(value)),
        4..8 => add!(b = B(value)),
        8..12 => add!(label = Label(entity.to_string())),
        12..16 => add!(weight = Weight(0)),
        16 => assert_eq!(world.remove(entity), row.a.take()),
        17 => assert_eq!(world.remove(entity), row.label.take()),
        18 => (world.add(entity, Mark).unwrap(), row.marked = true).0,
        19 | 20 => assert_eq!(world.remove::<Mark>(entity).is_some(), std::mem::take(&mut row.marked)),
        21 => (world.add(entity, Inactive).unwrap(), row.inactive = true).0,
        22 | 23 => assert_eq!(world.remove::<Inactive>(entity).is_some(), std::mem::take(&mut row.inactive)),
        24 => (world.despawn(entity).unwrap(), model.despawn(key_of(entity))).0,
        _ => {
            let count = if rng.chance(0.1) { 20 } else { 0 };
            world.spawn_batch((0..count).map(|n| (B(n), A(value))));
            (0..count).for_each(|n| model.spawn(Row { a: Some(A(value)), b: Some(B(n)), ..Row::default() }));
        }
    }
}

#[test]
fn a_world_with_packs_agrees_with_a_plain_model() {
    for seed in 0..4 {
        let (mut world, mut model, mut rng) = (World::new(), Model::default(), Rng::new(seed));
        world.spawn_batch([(); 2_500]);
        (0..2_500).for_each(|_| model.spawn(Row::default()));
        let mut packed_rounds = 0;
        for round in 0..45 {
            let entities = everyone(&world);
            for _ in 0..if round == 0 { 15_000 } else { 25 } {
                operate(&mut world, &mut model, *rng.pick(&entities).unwrap(), &mut rng);
            }
            Game::tick(&mut world).unwrap();
            model.tick();
            packed_rounds += usize::from(rift::__private::pack_count(&world) == 2);
            let rows = everyone(&world).into_iter().map(|entity| {
                let (a, b, weight) =
                    (world.get(entity).copied(), world.get(entity).copied(), world.get(entity).copied());
                let (marked, inactive) = (world.has::<Mark>(entity), world.has::<Inactive>(entity));
                (key_of(entity), Row { a, b, label: world.get(entity).cloned(), weight, marked, inactive })
            });
            assert!(rows.eq(model.rows.clone()), "seed {seed}, round {round}");
        }
        assert!(packed_rounds > 30, "seed {seed} had both packs in {packed_rounds} rounds");
    }
}

#[test]
fn a_pack_survives_losing_its_last_member_and_all_of_them() {
    let mut world = World::new();
    let entities: Vec<_> =
        (0..2_000).map(|n| if n % 2 == 0 { world.spawn(A(1)) } else { world.spawn((A(4), B(0))) }).collect();
    system! { Add(mut A, B) { run { (a) -> a.0 += 1; } } }
    game_loop! { Adding { main(Add) } }
    (0..4).for_each(|_| Adding::tick(&mut world).unwrap());
    assert_eq!(rift::__private::pack_count(&world), 1);
    entities.iter().rev().for_each(|&entity| world.despawn(entity).unwrap());
    Adding::tick(&mut world).unwrap();
    world.spawn((A(0), B(0)));
    Adding::tick(&mut world).unwrap();
    assert_eq!(values_of_a(&world), [1]);
}

#[test]
fn the_mask_walk_visits_each_match_once_at_any_density() {
    system! {
        Serial(mut A, B, !Mark) { run { (a) -> a.0 += 1; } }
        Parallel(mut A, B, !Mark) { parallel = true run { (a) -> a.0 += 1; } }
    }
    for seed in 0..12 {
        let (mut world, mut rng, mut expected) = (World::new(), Rng::new(seed), Vec::new());
        for _ in 0..12 {
            let share = *rng
                .pick(if seed % 2 == 0 { &[0.0, 0.002, 0.3, 0.99, 1.0][..] } else { &[0.0, 0.0, 0.0, 0.002, 0.01] })
                .unwrap();
            let (share, len) = if rng.chance(0.1) {
                (1.0, 200)
            } else {
                (share, rng.range(1..if seed == 1 { 20_000 } else { 2_500 }))
            };
            for entity in world.spawn_batch((0..len).map(|_| A(0))) {
                let (has_b, marked) = (rng.chance(share), share < 1.0 && rng.chance(0.01));
                has_b.then(|| world.add(entity, B(0)).unwrap());
                marked.then(|| world.add(entity, Mark).unwrap());
                expected.push(if has_b && !marked { 3 } else { 0 });
            }
        }
        Serial::run_once(&mut world).unwrap();
        on_threads(3, || Parallel::run_once(&mut world)).unwrap();
        world.query_mut::<&mut A>().with::<B>().without::<Mark>().for_each(|a| a.0 += 1);
        assert!(values_of_a(&world) == expected, "seed {seed}");
    }
}
