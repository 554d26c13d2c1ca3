//! Ticks that end early, with an error or a panic.

use rift::Error;
use rift::prelude::*;
use serde::{Deserialize, Serialize};

use crate::rollback::saved;
use crate::support::*;

#[derive(Event, Clone, Serialize, Deserialize)]
#[event(serializable)]
struct Order(u8);

#[derive(Resource, Clone, Copy, PartialEq)]
#[resource(transient)]
enum Trouble {
    Fail,
    Panic,
}

group! { WithA(A) }

system! {
    Hear<const NAME: char> {
        uses { orders: events(Order), log: mut Log }
        run { orders.iter().for_each(|order| log.note(format!("{NAME}{}", order.0))); }
    }
    Census {
        uses { spawned: events(Spawned), removed: events(Removed<A>), joined: events(Joined<WithA>), log: mut Log }
        run { log.note(format!("{}/{}/{}", spawned.len(), removed.len(), joined.len())); }
    }
    Stumble {
        uses { trouble: Trouble? }
        run {
            match trouble {
                Some(Trouble::Fail) => commands.fail("stumbled"),
                Some(Trouble::Panic) => panic!("stumbled"),
                None => {}
            }
        }
    }
    Send { run { commands.emit(Order(100 + time.tick as u8)); } }
}

game_loop! {
    Game { main(Hear<'a'>, Stumble, Hear<'b'>, Census) }
    Menu { main(Hear<'m'>, Send) }
}

fn stumble(world: &mut World, trouble: Trouble) {
    world.insert_resource(trouble);
    match trouble {
        Trouble::Fail => assert_fails(Game::tick(world), &["stumbled"]),
        Trouble::Panic => assert_eq!(panic_of(|| Game::tick(world)), "stumbled"),
    }
    assert_eq!(world.is_poisoned(), trouble == Trouble::Panic);
    world.clear_poison();
    world.remove_resource::<Trouble>();
}

#[test]
fn a_failed_tick_counts_once_and_costs_the_later_systems_no_event() {
    for (trouble, reloads) in
        [(Trouble::Fail, false), (Trouble::Fail, true), (Trouble::Panic, false), (Trouble::Panic, true)]
    {
        let mut world = logged_world();
        Game::start(&mut world).unwrap();
        for number in 0..3 {
            world.emit(Order(number));
            let entities = world.spawn_batch([A(0), A(0)]);
            world.remove::<A>(entities[0]);
            stumble(&mut world, trouble);
            if reloads {
                world.load(&saved(&world)[..]).unwrap();
            }
        }
        (0..2).for_each(|_| Game::tick(&mut world).unwrap());
        assert_eq!((notes(&mut world).as_str(), world.time().tick), ("a0 a1 a2 b0 b1 b2 6/3/3 0/0/0", 5));
    }
}

#[test]
fn events_wait_for_a_failed_loop_while_another_ticks_and_for_that_one_too() {
    for first_is_game in [true, false] {
        let mut world = logged_world();
        Menu::tick(&mut world).unwrap();
        stumble(&mut world, Trouble::Fail);
        assert_eq!(notes(&mut world), "a100");
        world.load(&saved(&world)[..]).unwrap();
        let (ticks, expected) = match first_is_game {
            true => ([Game::tick, Menu::tick, Menu::tick], "b100 0/0/0 m100 m101"),
            false => ([Menu::tick, Menu::tick, Game::tick], "m100 m101 a102 b100 b102 0/0/0"),
        };
        ticks.iter().for_each(|tick| tick(&mut world).unwrap());
        assert_eq!(notes(&mut world), expected);
    }
}

#[test]
fn a_system_without_its_resource_keeps_its_events() {
    game_loop! { Shop { main(Hear<'s'>) } }
    let mut world = World::new();
    world.emit(Order(1));
    (0..3).for_each(|_| assert_fails(Shop::tick(&mut world), &["`Log`"]));
    world.insert_resource(Log::default());
    (0..2).for_each(|_| Shop::tick(&mut world).unwrap());
    assert_eq!(notes(&mut world), "s1");
}

#[test]
fn a_system_gets_past_the_event_or_the_change_that_it_panics_on() {
    system! {
        Choke { uses { orders: events(Order) } run { assert!(orders.is_empty(), "choked"); } }
        Balk { uses { orders: events(Order) } when { orders.is_empty() || panic!("balked") } run {} }
        Faint(changed A) { run { panic!("fainted"); } }
    }
    game_loop! { Fragile { main(Choke, Balk, Faint) } }
    let mut world = World::new();
    world.emit(Order(0));
    world.spawn(A(0));
    for expected in ["choked", "balked", "fainted"] {
        assert_eq!(panic_of(|| Fragile::tick(&mut world)), expected);
        world.clear_poison();
    }
    Fragile::tick(&mut world).unwrap();
}

/// The world after a restore into a new one, and after a load into a new one.
fn twins(world: &World) -> [World; 2] {
    let (mut restored, mut loaded) = (logged_world(), logged_world());
    restored.restore(&world.snapshot().unwrap()).unwrap();
    loaded.load(&saved(world)[..]).unwrap();
    [&restored, &loaded].iter().for_each(|twin| assert_eq!(twin.checksum().unwrap(), world.checksum().unwrap()));
    [restored, loaded]
}

#[test]
fn a_poisoned_world_comes_back_poisoned() {
    let mut world = logged_world();
    world.insert_resource(Trouble::Panic);
    panic_of(|| Game::tick(&mut world));
    for mut twin in twins(&world) {
        assert_fails(Game::tick(&mut twin), &["poisoned", "`Stumble`"]);
        twin.clear_poison();
        assert!(world.diff(&twin).unwrap().unwrap().subject.contains("poisoned_by"));
        assert_ne!(world.checksum().unwrap(), twin.checksum().unwrap());
        Game::tick(&mut twin).unwrap();
    }
}

#[test]
fn a_pending_error_comes_back_as_what_it_was() {
    #[derive(Component, Clone, Serialize, Deserialize)]
    #[component(serializable, on_attach = curse)]
    struct Cursed(u8);
    fn curse(entity: Entity, cursed: &Cursed, commands: &Commands) {
        match cursed.0 {
            0 => commands.fail("cursed"),
            1 => commands.entity(entity).child_of(entity),
            _ => commands.defer(|world| world.save(Vec::new())),
        }
    }
    let is_expected: [fn(&Error) -> bool; 3] = [
        |error| matches!(error, Error::HookFailed { .. }),
        |error| matches!(error, Error::Cycle { .. }),
        |error| matches!(error, Error::Restored { .. }),
    ];
    for (kind, is_expected) in (0..).zip(is_expected) {
        let mut world = logged_world();
        world.spawn(Cursed(kind));
        let (twins, message) = (twins(&world), Game::tick(&mut world).unwrap_err().to_string());
        for mut twin in twins {
            let error = Game::tick(&mut twin).unwrap_err();
            assert!(is_expected(&error) && error.to_string() == message, "{error:?}");
            Game::tick(&mut twin).unwrap();
        }
    }
}
