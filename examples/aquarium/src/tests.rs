//! The simulation, with no window.

use rift::kit::*;
use rift::prelude::*;

use crate::fish::{Fish, Hungry, Instincts, Species};
use crate::food::{FLAKES_IN_A_PINCH, Flake, Sprinkle, TICKS_TO_DISSOLVE};
use crate::game::{Aquarium, FLOOR, SURFACE, TANK};
use crate::scenery::{Bubble, Ripple};
use crate::stage::Stage;

fn play(world: &mut World, ticks: u32) {
    (0..ticks).for_each(|_| Aquarium::tick(world).unwrap());
}

fn tank_after(ticks: u32) -> World {
    let mut world = World::with_seed(7);
    play(&mut world, ticks);
    world
}

fn count<T: Component>(world: &World) -> usize {
    world.query::<&T>().count()
}

/// From near 0 if the neons swim every way, to 1 if they all swim one way. It is averaged over ten seconds.
fn agreement(mut world: World) -> f32 {
    let samples = (0..10).map(|_| {
        play(&mut world, 30);
        let neons = world.query::<(&Fish, &Motion)>().filter(|(fish, _)| fish.species == Species::Neon);
        let headings: Vec<Vec2> = neons.map(|(_, motion)| motion.velocity.normalize()).collect();
        headings.iter().sum::<Vec2>().length() / headings.len() as f32
    });
    samples.sum::<f32>() / 10.0
}

#[test]
fn fish_school_by_instinct() {
    let mut loners = tank_after(1);
    loners.resource_mut::<Instincts>().unwrap().sight = 0.0;
    play(&mut loners, 900);
    let (together, apart) = (agreement(tank_after(900)), agreement(loners));
    // Swimming is chaotic, so the bounds leave room.
    assert!(together > 0.8 && apart < 0.75 && together > apart + 0.15, "{together} and {apart}");
}

#[test]
fn each_flake_feeds_one_hungry_fish() {
    let mut world = tank_after(600);
    let fish = count::<Fish>(&world);
    assert_eq!(world.group::<Hungry>().len(), fish);

    world.emit(Sprinkle(TANK / 2.0));
    play(&mut world, 300);
    assert_eq!((count::<Flake>(&world), count::<Ripple>(&world)), (0, 0));
    assert_eq!(world.group::<Hungry>().len(), fish - FLAKES_IN_A_PINCH);
}

#[test]
fn food_that_nobody_eats_sinks_and_dissolves() {
    let mut world = tank_after(1);
    let fish: Vec<Entity> = world.query::<Entity>().with::<Fish>().collect();
    fish.into_iter().for_each(|fish| world.despawn(fish).unwrap());
    world.emit(Sprinkle(TANK / 2.0));
    // One tick drops the flakes, and their timers count from there.
    play(&mut world, TICKS_TO_DISSOLVE);
    let depths: Vec<f32> = world.query::<&Motion>().with::<Flake>().map(|motion| motion.position.y).collect();
    assert_eq!(depths, [FLOOR; FLAKES_IN_A_PINCH]);
    play(&mut world, 1);
    assert_eq!(count::<Flake>(&world), 0);
}

#[test]
fn bubbles_rise_and_pop_at_the_surface() {
    let world = tank_after(1800);
    assert!((20..100).contains(&count::<Bubble>(&world)));
    assert!(
        world.query::<&Motion>().with::<Bubble>().all(|bubble| bubble.velocity.y < 0.0 && bubble.position.y > SURFACE)
    );
}

#[test]
fn a_frame_is_drawn_between_two_ticks() {
    let mut world = tank_after(10);
    let fish = world.by_name("neon_1").unwrap();
    let before = world.get::<Motion>(fish).unwrap().position;
    Aquarium::frame(&mut world, Aquarium::TICK * 3 / 2).unwrap();
    let halfway = before.midpoint(world.get::<Motion>(fish).unwrap().position);
    let drawn = world.resource::<Stage>().unwrap().places.iter().find(|(entity, _)| *entity == fish).unwrap().1;
    assert!(drawn.distance(halfway) < 0.01 && drawn.distance(before) > 0.1);
}

#[test]
fn a_meal_replays_from_a_snapshot() {
    let mut world = tank_after(300);
    world.emit(Sprinkle(TANK / 2.0));
    let snapshot = world.snapshot().unwrap();
    play(&mut world, 120);
    let checksum = world.checksum().unwrap();

    world.restore(&snapshot).unwrap();
    play(&mut world, 120);
    assert_eq!(world.checksum().unwrap(), checksum);
}
