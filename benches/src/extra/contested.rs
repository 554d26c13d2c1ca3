//! Four systems want `Body` in four different packs, and one entity in 200 changes its forces each tick.

use rift::prelude::*;

use crate::rift::loop_case;
use crate::shared::*;

const N: u32 = 100_000;

#[derive(Component)]
struct Body {
    position: [f32; 2],
    velocity: [f32; 2],
}

#[derive(Component)]
struct Thrust([f32; 2]);

#[derive(Component)]
struct Drag(f32);

#[derive(Component)]
struct Anchor([f32; 2]);

#[derive(Component)]
struct Fenced;

fn unit(n: u32, salt: u32) -> f32 {
    (hash(n, salt) % 1024) as f32 / 1024.0
}

fn push(body: &mut Body, thrust: &Thrust) {
    (0..2).for_each(|axis| body.velocity[axis] += thrust.0[axis] * 0.016);
}

fn slow(body: &mut Body, drag: &Drag) {
    (0..2).for_each(|axis| body.velocity[axis] *= 1.0 - drag.0 * 0.016);
}

fn pull(body: &mut Body, anchor: &Anchor) {
    (0..2).for_each(|axis| body.velocity[axis] += (anchor.0[axis] - body.position[axis]) * 0.016);
}

fn fence(body: &mut Body) {
    (0..2).for_each(|axis| body.position[axis] = body.position[axis].clamp(-100.0, 100.0));
}

fn advance(body: &mut Body) {
    (0..2).for_each(|axis| body.position[axis] += body.velocity[axis] * 0.016);
}

/// Spawns the bodies. Each has each force at random: 60%, 50%, 30% and 40%.
macro_rules! populate {
    ($world:ident.$add:ident) => {{
        let spawn = |n| {
            let entity = $world.spawn((Body { position: [unit(n, 1), unit(n, 2)], velocity: [1.0; 2] },));
            let has = |salt, percent| hash(hash(n, salt), 7) % 100 < percent;
            has(3, 60).then(|| $world.$add(entity, Thrust([unit(n, 4), unit(n, 5)])).unwrap());
            has(6, 50).then(|| $world.$add(entity, Drag(unit(n, 7))).unwrap());
            has(8, 30).then(|| $world.$add(entity, Anchor([unit(n, 9), unit(n, 10)])).unwrap());
            has(11, 40).then(|| $world.$add(entity, Fenced).unwrap());
            entity
        };
        (0..N).map(spawn).collect::<Vec<_>>()
    }};
}

/// The entities that change in a tick, each with the thrust that it gets or `None` to lose it.
fn changes(tick: u32) -> impl Iterator<Item = (usize, Option<Thrust>)> {
    (0..N / 200)
        .map(move |k| hash(k, tick + 100))
        .map(|h| ((h % N) as usize, (hash(h, 1) % 100 < 60).then(|| Thrust([unit(h, 2), unit(h, 3)]))))
}

fn sum<'a>(bodies: impl IntoIterator<Item = &'a Body>) -> u64 {
    let mut sum = Sum::default();
    bodies.into_iter().for_each(|body| sum.floats(&[&body.position, &body.velocity]));
    sum.0
}

#[derive(Resource)]
struct Roster(Vec<Entity>);

system! {
    Steer {
        uses { roster: Roster }
        run {
            for (place, thrust) in changes(time.tick as u32) {
                let body = commands.entity(roster.0[place]);
                match thrust {
                    Some(thrust) => body.add(thrust),
                    None => body.remove::<Thrust>(),
                }
            }
        }
    }

    Push(mut Body, Thrust) { run { (body, thrust) -> push(body, thrust); } }
    Slow(mut Body, Drag) { run { (body, drag) -> slow(body, drag); } }
    Pull(mut Body, Anchor) { run { (body, anchor) -> pull(body, anchor); } }
    Advance(mut Body) { run { (body) -> advance(body); } }
    Fence(mut Body, Fenced) { run { (body) -> fence(body); } }
}

game_loop! {
    Forces { main(Steer, Push, Slow, Pull, Advance, Fence) }
}

fn hecs_tick((world, roster): &mut (hecs::World, Vec<hecs::Entity>), tick: u32) {
    for (place, thrust) in changes(tick) {
        match thrust {
            Some(thrust) => world.insert_one(roster[place], thrust).unwrap(),
            None => _ = world.remove_one::<Thrust>(roster[place]),
        }
    }
    world.query_mut::<(&mut Body, &Thrust)>().into_iter().for_each(|(body, thrust)| push(body, thrust));
    world.query_mut::<(&mut Body, &Drag)>().into_iter().for_each(|(body, drag)| slow(body, drag));
    world.query_mut::<(&mut Body, &Anchor)>().into_iter().for_each(|(body, anchor)| pull(body, anchor));
    world.query_mut::<&mut Body>().into_iter().for_each(advance);
    world.query_mut::<hecs::With<&mut Body, &Fenced>>().into_iter().for_each(fence);
}

pub fn cases(column: &str) -> Vec<Case> {
    match column {
        "rift" => {
            let mut world = World::new();
            let roster = populate!(world.add);
            world.insert_resource(Roster(roster));
            vec![loop_case::<Forces>(world, |world| sum(world.query::<&Body>()))]
        }
        "hecs" => {
            let mut world = hecs::World::new();
            let roster = populate!(world.insert_one);
            vec![case("functions", (world, roster), hecs_tick, |(world, _)| sum(world.query_mut::<&Body>()))]
        }
        _ => vec![],
    }
}
