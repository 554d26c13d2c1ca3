//! The `realm` example as it was first released. A program keeps working, so the files in `realm/` are never edited: they
//! must compile, give the same report and open their own save in every later release.

#[path = "realm/combat.rs"]
mod combat;
#[path = "realm/creatures.rs"]
mod creatures;
#[path = "realm/death.rs"]
mod death;
#[path = "realm/loot.rs"]
mod loot;
#[path = "realm/movement.rs"]
mod movement;
#[path = "realm/report.rs"]
mod report;

use rift::kit::{ExpirySystem, FlightSystem};
use rift::prelude::*;

game_loop! {
    Realm {
        tick = 600ms
        startup(creatures::Populate)
        pre(death::Respawn, combat::PickTarget)
        main(movement::Movement, FlightSystem, combat::Combat)
        post(death::Die, loot::Loot, ExpirySystem, report::Count)
    }
}

/// What the first release wrote for `realm --entities 400 --seed 7`, after 70 ticks and after 150.
const SAVE_AT_70: &[u8] = include_bytes!("realm/tick_70.rift");
const REPORT_AT_150: &str = include_str!("realm/tick_150.txt");

fn new_realm() -> World {
    let mut world = World::with_seed(7);
    world.insert_resource(creatures::Map::for_population(400));
    world
}

fn played(mut world: World, ticks: u32, threads: usize) -> World {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.install(|| (0..ticks).for_each(|_| Realm::tick(&mut world).unwrap()));
    world
}

fn report_of(world: &World) -> String {
    let mut text = Vec::new();
    report::write(world, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

#[test]
fn the_report_is_the_same_on_any_number_of_threads() {
    for threads in [1, 2, 7] {
        assert_eq!(report_of(&played(new_realm(), 150, threads)), REPORT_AT_150, "on {threads} threads");
    }
}

#[test]
fn the_save_is_the_same() {
    let mut save = Vec::new();
    played(new_realm(), 70, 2).save(&mut save).unwrap();
    assert!(save == SAVE_AT_70);
}

#[test]
fn the_save_opens_whole_and_goes_on_the_same() {
    let mut loaded = World::new();
    loaded.load(SAVE_AT_70).unwrap();
    assert_eq!(loaded.diff(&played(new_realm(), 70, 1)).unwrap(), None);
    assert_eq!(report_of(&played(loaded, 80, 3)), REPORT_AT_150);
}
