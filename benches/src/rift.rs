//! Rift: the public API alone, and the DSL wherever the workload is a system.

use crate::shared::*;
use rift::prelude::*;

components!(Component);

system! {
    Translate(mut Pos, Vel) {
        run { (pos, vel) -> translate(&mut pos.0, &vel.0); }
    }

    TranslateInParallel(mut Pos, Vel) {
        parallel = true
        run { (pos, vel) -> translate(&mut pos.0, &vel.0); }
    }

    Scale(mut Data) {
        run { (data) -> data.0 *= fragment_factor(time.tick as u32); }
    }

    Invert(mut Transform, mut Pos) {
        parallel = true
        run { (transform, pos) -> heavy(&mut transform.0, &mut pos.0); }
    }

    Join(mut A, B, C) {
        run { (a, b, c) -> join(&mut a.0, b.0, c.0); }
    }

    Trivial<const TENS: u32, const ONES: u32>(mut A) {
        run { (a) -> trivial(&mut a.0, TENS + ONES); }
    }
}

macro_rules! hundred_systems {
    ($($tens:literal)*) => {
        game_loop! {
            Hundred {
                main($(
                    Trivial<$tens, 0>, Trivial<$tens, 1>, Trivial<$tens, 2>, Trivial<$tens, 3>, Trivial<$tens, 4>,
                    Trivial<$tens, 5>, Trivial<$tens, 6>, Trivial<$tens, 7>, Trivial<$tens, 8>, Trivial<$tens, 9>,
                )*)
            }
        }
    };
}
hundred_systems!(0 10 20 30 40 50 60 70 80 90);

game_loop! {
    Iterate { main(Translate) }
    LightParallel { main(TranslateInParallel) }
    Fragmented { main(Scale) }
    HeavyParallel { main(Invert) }
    ShuffledJoin { main(Join) }
}

pub fn loop_case<L: GameLoop>(world: World, checksum: fn(&mut World) -> u64) -> Case {
    case("game_loop!", world, |world, _| L::tick(world).unwrap(), checksum)
}

fn world_of(input: &Columns) -> World {
    let mut world = World::new();
    world.spawn_batch(input.rows());
    world
}

fn world_of_a(n: u32) -> (World, Vec<Entity>) {
    let mut world = World::new();
    let ids = world.spawn_batch((0..n).map(A));
    (world, ids)
}

fn sum_four(world: &mut World) -> u64 {
    let mut sum = Sum::default();
    for (t, p, r, v) in world.query::<(&Transform, &Pos, &Rot, &Vel)>() {
        sum.floats(&[&t.0, &p.0, &r.0, &v.0]);
    }
    sum.0
}

fn sum_a(world: &mut World) -> u64 {
    let mut sum = Sum::default();
    world.query::<&A>().for_each(|a| sum.row([a.0]));
    sum.0
}

fn sum_data(world: &mut World) -> u64 {
    let mut sum = Sum::default();
    world.query::<&Data>().for_each(|d| sum.floats(&[&[d.0]]));
    sum.0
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
    vec![match workload {
        Workload::EmptyWorld => fresh_case("new", World::new, |_| 0),
        Workload::Spawn => {
            let input = Columns::new(SPAWN_N);
            fresh_case("spawn_batch", move || world_of(&input), sum_four)
        }
        Workload::Iterate(n) => loop_case::<Iterate>(world_of(&Columns::new(n)), sum_four),
        Workload::Fragmented => loop_case::<Fragmented>(fragmented(), sum_data),
        Workload::AddRemove => add_remove_case(
            "per entity",
            world_of_a(ADD_REMOVE_N),
            |(w, ids)| ids.iter().zip(0..).for_each(|(&e, i)| w.add(e, B(i)).unwrap()),
            |(w, ids)| ids.iter().for_each(|&e| assert!(w.remove::<B>(e).is_some())),
            |(w, _)| {
                let mut sum = Sum::default();
                w.query::<(&A, &B)>().for_each(|(a, b)| sum.row([a.0, b.0]));
                sum.0
            },
        ),
        Workload::HeavyParallel => loop_case::<HeavyParallel>(world_of(&Columns::new(HEAVY_N)), sum_four),
        Workload::LightParallel => loop_case::<LightParallel>(world_of(&Columns::new(LIGHT_N)), sum_four),
        Workload::ShuffledJoin => {
            let (mut world, ids) = world_of_a(JOIN_N);
            join_half(1).into_iter().for_each(|i| world.add(ids[i as usize], B(i * 3)).unwrap());
            join_half(2).into_iter().for_each(|i| world.add(ids[i as usize], C(i * 5)).unwrap());
            loop_case::<ShuffledJoin>(world, sum_a)
        }
        Workload::RandomAccess => {
            let mut world = World::new();
            let order = lookup_order(&world.spawn_batch(Columns::new(LOOKUP_N).rows()));
            let step = move |(w, total): &mut (World, u32), _| {
                *total = order.iter().fold(*total, |t, &e| look(t, &w.get::<Pos>(e).unwrap().0));
            };
            case("World::get", (world, 0), step, |s| s.1.into())
        }
        Workload::Tick => game::<Game, TICK_N>(),
        Workload::Schedule => loop_case::<Hundred>(world_of_a(SCHEDULE_N).0, sum_a),
        Workload::Memory => {
            let build = || {
                let mut world = World::new();
                world.spawn_batch(memory_rows());
                world
            };
            fresh_case("spawn_batch", build, |w| {
                let mut sum = Sum::default();
                w.query::<(&Pos, &Vel)>().for_each(|(p, v)| sum.floats(&[&p.0, &v.0]));
                sum.0
            })
        }
    }]
}

#[derive(Component, Clone, Copy, Default)]
struct Target {
    id: Option<Entity>,
    seen: u32,
}

#[derive(Resource, Clone)]
struct Roster(Vec<Entity>);

#[derive(Resource, Clone, Default)]
struct Dead(Vec<u32>);

system! {
    Regen(mut Health) {
        run { (health) -> regenerate(&mut health.0); }
    }

    Movement(mut Position, Velocity, Running?, !Frozen) {
        run { (position, velocity, running) -> walk(&mut position.0, &velocity.0, running.is_some()); }
    }

    Poison(mut Health, mut Poisoned) {
        run { (health, poisoned) ->
            if suffer(&mut health.0, &mut poisoned.0) {
                entity.remove::<Poisoned>();
            }
        }
    }

    Combat<const N: u32>(Number, Position, mut Target) {
        uses { positions: view(Position), roster: Roster }
        run { (number, own, target) ->
            let tick = time.tick as u32;
            match target.id.and_then(|id| positions.get(id)) {
                Some(other) => observe(&mut target.seen, &own.0, &other.0),
                None => target.id = Some(roster.0[new_target_slot_of::<N>(number.0, tick)]),
            }
            if let Some(dose) = bite(number.0, tick) {
                entity.add(Poisoned(dose));
            }
        }
    }

    Death(Health, Number) {
        uses { dead: mut Dead }
        run { (health, number) ->
            if health.0.hp <= 0 {
                dead.0.push(number.0);
                entity.despawn();
            }
        }
    }

    Respawn<const N: u32> {
        uses { world: mut World }
        run {
            while let Some(number) = world.resource_mut::<Dead>().unwrap().0.pop() {
                let id = spawn::<N>(world, number + N);
                world.resource_mut::<Roster>().unwrap().0[slot_of::<N>(number)] = id;
            }
        }
    }
}

game_loop! {
    pub SmallGame { main(Regen, Movement, Poison, Combat<10_000>, Death, Respawn<10_000>) }
    pub Game { main(Regen, Movement, Poison, Combat<TICK_N>, Death, Respawn<TICK_N>) }
    pub LargeGame { main(Regen, Movement, Poison, Combat<1_000_000>, Death, Respawn<1_000_000>) }
}

fn spawn<const N: u32>(world: &mut World, number: u32) -> Entity {
    with_bundle!(N; number, Target::default(), |bundle| world.spawn(bundle))
}

fn populated<const N: u32>() -> World {
    let mut world = World::new();
    let roster = (0..N).map(|number| spawn::<N>(&mut world, number)).collect();
    world.insert_resource(Roster(roster));
    world.insert_resource(Dead::default());
    world
}

pub fn game<L: GameLoop, const N: u32>() -> Case {
    loop_case::<L>(populated::<N>(), sum_creatures)
}

/// Eight ticks of the game, as rollback netcode runs them. The checksum is taken after the first eight, or after the
/// latest replay of those.
pub fn rollback(column: &str) -> Vec<Case> {
    fn play(world: &mut World) {
        (0..8).for_each(|_| Game::tick(world).unwrap());
    }
    let frames = |variant, replays_the_first: bool, frame: fn(&mut World, &mut Snapshot)| {
        let mut world = populated::<TICK_N>();
        (0..25).for_each(|_| play(&mut world));
        let mut snapshot = world.snapshot().unwrap();
        frame(&mut world, &mut snapshot);
        let first = sum_creatures(&mut world);
        let checksum = move |world: &mut World| if replays_the_first { sum_creatures(world) } else { first };
        case(variant, world, move |world, _| frame(world, &mut snapshot), checksum)
    };
    if column != "rift" {
        return vec![];
    }
    vec![
        frames("8 ticks", false, |world, _| play(world)),
        frames("restore, 8 ticks", true, |world, snapshot| {
            world.restore(snapshot).unwrap();
            play(world);
        }),
        frames("restore, 8 ticks, snapshot", false, |world, snapshot| {
            world.restore(snapshot).unwrap();
            play(world);
            world.snapshot_into(snapshot).unwrap();
        }),
    ]
}

const NEVER: u64 = 1_000_000_000;

/// The roster's slots whose creatures have no timer yet.
#[derive(Resource)]
struct Untimed(Vec<usize>);

system! {
    TimeBystanders(A) { run { entity.after(NEVER).remove::<A>(); } }

    NoteDead {
        uses { dead: Dead, untimed: mut Untimed }
        run { untimed.0.extend(dead.0.iter().map(|&number| slot(number))); }
    }

    TimeNewborns {
        uses { roster: Roster, untimed: mut Untimed }
        run {
            for slot in untimed.0.drain(..) {
                commands.entity(roster.0[slot]).after(NEVER).remove::<Health>();
            }
        }
    }
}

game_loop! {
    TimedGame { main(Regen, Movement, Poison, Combat<TICK_N>, Death, NoteDead, Respawn<TICK_N>, TimeNewborns) }
}

/// The game with 100,000 timers that never fall due. A creature's timer dies with it, so those that only wait are on
/// other entities. The last case also pays to cancel a timer at each death and to set one at each birth.
pub fn waiting_timers(column: &str) -> Vec<Case> {
    fn checksum<T: Component>(world: &mut World) -> u64 {
        let waiting = world.query::<(Entity, &T)>().map(|(entity, _)| entity).collect::<Vec<_>>();
        assert_eq!(waiting.iter().filter_map(|&entity| world.ticks_left::<T>(entity)).count(), TICK_N as usize);
        sum_creatures(world)
    }
    if column != "rift" {
        return vec![];
    }
    let plain = populated::<TICK_N>();
    let mut bystanders = populated::<TICK_N>();
    bystanders.spawn_batch((0..TICK_N).map(A));
    TimeBystanders::run_once(&mut bystanders).unwrap();
    let mut creatures = populated::<TICK_N>();
    creatures.insert_resource(Untimed((0..TICK_N as usize).collect()));
    vec![
        case("no timers", plain, |world, _| Game::tick(world).unwrap(), sum_creatures),
        case("waiting", bystanders, |world, _| Game::tick(world).unwrap(), checksum::<A>),
        case("set at each birth", creatures, |world, _| TimedGame::tick(world).unwrap(), checksum::<Health>),
    ]
}

fn sum_creatures(world: &mut World) -> u64 {
    let mut sum = Sum::default();
    for (n, h, p, t, dose) in world.query::<(&Number, &Health, &Position, Option<&Target>, Option<&Poisoned>)>() {
        sum.creature(n.0, &h.0, &p.0, t.map(|t| t.seen), dose.map(|d| d.0));
    }
    sum.0
}
