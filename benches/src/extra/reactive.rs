//! `changed` and events, beside bevy's change detection and messages.

use bevy_ecs::message::{MessageReader, MessageWriter, Messages};
use bevy_ecs::prelude as bevy;
use bevy_ecs::schedule::{IntoScheduleConfigs, SingleThreadedExecutor};
use rift::prelude::*;

use crate::rift::loop_case;
use crate::shared::*;

const N: u32 = 100_000;

#[derive(Component, bevy::Component, Clone, PartialEq)]
struct Level(u32);

#[derive(Event, bevy::Message)]
struct Ping(u32);

#[derive(Resource, bevy::Resource, Default)]
struct Total(u64);

system! {
    SumChanged(changed Level) {
        uses { total: mut Total }
        run { (level) -> total.0 += u64::from(level.0); }
    }

    Send(Level) {
        run { (level) -> commands.emit(Ping(level.0)); }
    }

    Receive {
        uses { pings: events(Ping), total: mut Total }
        run { total.0 += pings.iter().map(|ping| u64::from(ping.0)).sum::<u64>(); }
    }
}

game_loop! {
    Watching { main(SumChanged) }
    Pinging { main(Send, Receive) }
}

fn sum_changed(levels: bevy::Query<&Level, bevy::Changed<Level>>, mut total: bevy::ResMut<Total>) {
    total.0 += levels.iter().map(|level| u64::from(level.0)).sum::<u64>();
}

fn send(levels: bevy::Query<&Level>, mut pings: MessageWriter<Ping>) {
    levels.iter().for_each(|level| _ = pings.write(Ping(level.0)));
}

fn send_as_batch(levels: bevy::Query<&Level>, mut pings: MessageWriter<Ping>) {
    pings.write_batch(levels.iter().map(|level| Ping(level.0)));
}

fn receive(mut pings: MessageReader<Ping>, mut total: bevy::ResMut<Total>) {
    total.0 += pings.read().map(|ping| u64::from(ping.0)).sum::<u64>();
}

fn rift_world() -> (World, Vec<Entity>) {
    let mut world = World::new();
    world.insert_resource(Total::default());
    let entities = world.spawn_batch((0..N).map(Level));
    (world, entities)
}

fn rift_total(world: &mut World) -> u64 {
    world.resource::<Total>().unwrap().0
}

fn bevy_world() -> (bevy::World, Vec<bevy::Entity>, bevy::Schedule) {
    let (mut world, mut schedule) = (bevy::World::new(), bevy::Schedule::default());
    world.init_resource::<Total>();
    world.init_resource::<Messages<Ping>>();
    schedule.set_executor(SingleThreadedExecutor::new());
    let entities = world.spawn_batch((0..N).map(Level)).collect();
    (world, entities, schedule)
}

fn bevy_total(world: &mut bevy::World) -> u64 {
    world.resource::<Total>().0
}

/// One entity in a hundred.
fn written(step: u32) -> impl Iterator<Item = usize> {
    (0..N / 100).map(move |k| (hash(k, step) % N) as usize)
}

pub fn changed(column: &str) -> Vec<Case> {
    match column {
        "rift" => {
            let (world, entities) = rift_world();
            let step = move |world: &mut World, step| {
                written(step).for_each(|place| world.get_mut::<Level>(entities[place]).unwrap().0 += 1);
                Watching::tick(world).unwrap();
            };
            vec![case("changed T", world, step, rift_total)]
        }
        "bevy" => {
            let (world, entities, mut schedule) = bevy_world();
            schedule.add_systems(sum_changed);
            let step = move |world: &mut bevy::World, step| {
                written(step).for_each(|place| world.get_mut::<Level>(entities[place]).unwrap().0 += 1);
                schedule.run(world);
            };
            vec![case("Changed<T>", world, step, bevy_total)]
        }
        _ => vec![],
    }
}

pub fn events(column: &str) -> Vec<Case> {
    let bevy_case = |variant, add_systems: fn(&mut bevy::Schedule)| {
        let (world, _, mut schedule) = bevy_world();
        add_systems(&mut schedule);
        let step = move |world: &mut bevy::World, _| {
            schedule.run(world);
            world.resource_mut::<Messages<Ping>>().update();
        };
        case(variant, world, step, bevy_total)
    };
    match column {
        "rift" => vec![loop_case::<Pinging>(rift_world().0, rift_total)],
        "bevy" => vec![
            bevy_case("write", |schedule| _ = schedule.add_systems((send, receive).chain())),
            bevy_case("write_batch", |schedule| _ = schedule.add_systems((send_as_batch, receive).chain())),
        ],
        _ => vec![],
    }
}
