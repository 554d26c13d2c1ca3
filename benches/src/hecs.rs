//! hecs: archetype tables, no scheduler. Since 0.11 its docs prefer plain queries to prepared ones.

use crate::shared::*;
use hecs::{ColumnBatchType, CommandBuffer, Entity, PreparedQuery, Satisfies, Without, World};
use rayon::prelude::*;

components!(PartialEq);

fn world_of(input: &Columns) -> World {
    let mut world = World::new();
    world.spawn_batch(input.rows());
    world
}

fn world_by_columns(input: &Columns) -> World {
    fn fill<T: hecs::Component + Copy>(batch: &hecs::ColumnBatchBuilder, values: &[T]) {
        let mut writer = batch.writer::<T>().unwrap();
        values.iter().for_each(|&v| assert!(writer.push(v).is_ok()));
    }
    let mut types = ColumnBatchType::new();
    types.add_bundle::<(Transform, Pos, Rot, Vel)>();
    let batch = types.into_batch(input.0.len() as u32);
    fill(&batch, &input.0);
    fill(&batch, &input.1);
    fill(&batch, &input.2);
    fill(&batch, &input.3);
    let mut world = World::new();
    world.spawn_column_batch(batch.build().unwrap());
    world
}

fn sum_four(world: &mut World) -> u64 {
    let mut sum = Sum::default();
    for (t, p, r, v) in world.query_mut::<(&Transform, &Pos, &Rot, &Vel)>() {
        sum.floats(&[&t.0, &p.0, &r.0, &v.0]);
    }
    sum.0
}

fn sum_a(world: &mut World) -> u64 {
    let mut sum = Sum::default();
    world.query_mut::<&A>().into_iter().for_each(|a| sum.row([a.0]));
    sum.0
}

fn sum_data(world: &mut World) -> u64 {
    let mut sum = Sum::default();
    world.query_mut::<&Data>().into_iter().for_each(|d| sum.floats(&[&[d.0]]));
    sum.0
}

fn world_of_a(n: u32) -> (World, Vec<Entity>) {
    let mut world = World::new();
    let ids = world.spawn_batch((0..n).map(|i| (A(i),))).collect();
    (world, ids)
}

fn fragmented() -> World {
    let mut world = World::new();
    macro_rules! spawn {
        ($marker:ident) => {
            world.spawn_batch((1..=PER_MARKER).map(|i| ($marker(0.0), Data(i as f32))))
        };
    }
    each_marker!(spawn);
    world
}

pub fn cases(workload: Workload) -> Vec<Case> {
    match workload {
        Workload::EmptyWorld => vec![fresh_case("new", World::new, |_| 0)],
        Workload::Spawn => {
            let (a, b) = (Columns::new(SPAWN_N), Columns::new(SPAWN_N));
            vec![
                fresh_case("spawn_batch", move || world_of(&a), sum_four),
                fresh_case("spawn_column_batch", move || world_by_columns(&b), sum_four),
            ]
        }
        Workload::Iterate(n) => {
            let step = |w: &mut World, _| {
                w.query_mut::<(&mut Pos, &Vel)>().into_iter().for_each(|(p, v)| translate(&mut p.0, &v.0));
            };
            vec![case("for_each", world_of(&Columns::new(n)), step, sum_four)]
        }
        Workload::Fragmented => {
            let plain = |w: &mut World, step| {
                let factor = fragment_factor(step);
                w.query_mut::<&mut Data>().into_iter().for_each(|d| d.0 *= factor);
            };
            let mut query = PreparedQuery::<&mut Data>::new();
            let prepared = move |w: &mut World, step| {
                let factor = fragment_factor(step);
                query.query_mut(w).for_each(|d| d.0 *= factor);
            };
            vec![case("for_each", fragmented(), plain, sum_data), case("prepared", fragmented(), prepared, sum_data)]
        }
        Workload::AddRemove => vec![add_remove_case(
            "per entity",
            world_of_a(ADD_REMOVE_N),
            |(w, ids)| ids.iter().zip(0..).for_each(|(&e, i)| w.insert_one(e, B(i)).unwrap()),
            |(w, ids)| ids.iter().for_each(|&e| assert!(w.remove_one::<B>(e).is_ok())),
            |(w, _)| {
                let mut sum = Sum::default();
                w.query_mut::<(&A, &B)>().into_iter().for_each(|(a, b)| sum.row([a.0, b.0]));
                sum.0
            },
        )],
        Workload::HeavyParallel => {
            let step = |w: &mut World, _| {
                let batches: Vec<_> = w.query_mut::<(&mut Transform, &mut Pos)>().into_iter_batched(32).collect();
                batches.into_par_iter().for_each(|batch| batch.for_each(|(t, p)| heavy(&mut t.0, &mut p.0)));
            };
            vec![case("batches on rayon", world_of(&Columns::new(HEAVY_N)), step, sum_four)]
        }
        Workload::LightParallel => {
            let step = |w: &mut World, _| {
                let batches: Vec<_> = w.query_mut::<(&mut Pos, &Vel)>().into_iter_batched(1 << 14).collect();
                batches.into_par_iter().for_each(|batch| batch.for_each(|(p, v)| translate(&mut p.0, &v.0)));
            };
            vec![case("batches on rayon", world_of(&Columns::new(LIGHT_N)), step, sum_four)]
        }
        Workload::ShuffledJoin => {
            let (mut world, ids) = world_of_a(JOIN_N);
            join_half(1).into_iter().for_each(|i| world.insert_one(ids[i as usize], B(i * 3)).unwrap());
            join_half(2).into_iter().for_each(|i| world.insert_one(ids[i as usize], C(i * 5)).unwrap());
            let step = |w: &mut World, _| {
                w.query_mut::<(&mut A, &B, &C)>().into_iter().for_each(|(a, b, c)| join(&mut a.0, b.0, c.0));
            };
            vec![case("for_each", world, step, sum_a)]
        }
        Workload::RandomAccess => {
            let mut world = World::new();
            let order = lookup_order(&world.spawn_batch(Columns::new(LOOKUP_N).rows()).collect::<Vec<_>>());
            let step = move |(w, total): &mut (World, u32), _| {
                let view = w.view_mut::<&Pos>();
                *total = order.iter().fold(*total, |t, &e| look(t, &view.get(e).unwrap().0));
            };
            vec![case("View::get", (world, 0), step, |s| s.1.into())]
        }
        Workload::Tick => vec![game::<TICK_N>()],
        Workload::Schedule => {
            fn system<const K: u32>(world: &mut World) {
                world.query_mut::<&mut A>().into_iter().for_each(|a| trivial(&mut a.0, K));
            }
            let step = |w: &mut World, _| {
                macro_rules! run {
                    ($k:expr) => {
                        system::<$k>(w)
                    };
                }
                each_system!(run);
            };
            vec![case("direct calls", world_of_a(SCHEDULE_N).0, step, sum_a)]
        }
        Workload::Memory => {
            let build = || {
                let mut world = World::new();
                world.spawn_batch(memory_rows());
                world
            };
            vec![fresh_case("spawn_batch", build, |w| {
                let mut sum = Sum::default();
                w.query_mut::<(&Pos, &Vel)>().into_iter().for_each(|(p, v)| sum.floats(&[&p.0, &v.0]));
                sum.0
            })]
        }
    }
}

#[derive(Default)]
struct Target {
    id: Option<Entity>,
    seen: u32,
}

#[derive(Default)]
struct Game<const N: u32> {
    world: World,
    commands: CommandBuffer,
    roster: Vec<Entity>,
    dead: Vec<u32>,
}

fn spawn<const N: u32>(world: &mut World, number: u32) -> Entity {
    with_bundle!(N; number, Target::default(), |bundle| world.spawn(bundle))
}

pub fn game<const N: u32>() -> Case {
    case("functions + CommandBuffer", Game::<N>::new(), Game::tick, Game::checksum)
}

impl<const N: u32> Game<N> {
    fn new() -> Self {
        let mut game = Self::default();
        game.roster = (0..N).map(|number| spawn::<N>(&mut game.world, number)).collect();
        game
    }

    fn tick(&mut self, tick: u32) {
        let Self { world, commands, roster, dead } = self;

        world.query_mut::<&mut Health>().into_iter().for_each(|h| regenerate(&mut h.0));

        let movers = world.query_mut::<Without<(&mut Position, &Velocity, Satisfies<&Running>), &Frozen>>();
        movers.into_iter().for_each(|(p, v, running)| walk(&mut p.0, &v.0, running));

        world.query_mut::<(Entity, &mut Health, &mut Poisoned)>().into_iter().for_each(|(e, h, dose)| {
            if suffer(&mut h.0, &mut dose.0) {
                commands.remove_one::<Poisoned>(e);
            }
        });
        commands.run_on(world);

        {
            let positions = world.view::<&Position>();
            world.query::<(Entity, &Number, &Position, &mut Target)>().iter().for_each(|(e, n, own, t)| {
                match t.id.and_then(|id| positions.get(id)) {
                    Some(other) => observe(&mut t.seen, &own.0, &other.0),
                    None => t.id = Some(roster[new_target_slot_of::<N>(n.0, tick)]),
                }
                if let Some(dose) = bite(n.0, tick) {
                    commands.insert_one(e, Poisoned(dose));
                }
            });
        }
        commands.run_on(world);

        world.query_mut::<(Entity, &Health, &Number)>().into_iter().for_each(|(e, h, n)| {
            if h.0.hp <= 0 {
                dead.push(n.0);
                commands.despawn(e);
            }
        });
        commands.run_on(world);

        dead.drain(..).for_each(|number| roster[slot_of::<N>(number)] = spawn::<N>(world, number + N));
    }

    fn checksum(&mut self) -> u64 {
        let mut sum = Sum::default();
        for (n, h, p, t, dose) in
            self.world.query_mut::<(&Number, &Health, &Position, Option<&Target>, Option<&Poisoned>)>()
        {
            sum.creature(n.0, &h.0, &p.0, t.map(|t| t.seen), dose.map(|d| d.0));
        }
        sum.0
    }
}
