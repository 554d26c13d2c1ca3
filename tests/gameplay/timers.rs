use std::time::Duration;

use rift::prelude::*;

use crate::support::*;
use crate::types::*;

system! {
    NoteDawns {
        uses { dawns: events(Dawn), log: mut Log }
        run { dawns.iter().for_each(|dawn| log.note(format!("{}@{}", dawn.0, time.tick))); }
    }
}

game_loop! {
    Game { tick = 100ms, pre(NoteDawns), post(NoteDawns) }
    Menu { main() }
}

fn ticks(world: &mut World, count: usize) -> String {
    (0..count).for_each(|_| Game::tick(world).unwrap());
    notes(world)
}

#[test]
fn timers_apply_at_the_start_of_their_tick_in_the_order_set() {
    let mut world = logged_world();
    world.after(3).emit(Dawn(1));
    world.after(Duration::from_millis(201)).emit(Dawn(2));
    world.after(0).emit(Dawn(3));
    assert_eq!(ticks(&mut world, 2), "3@0 3@0");
    world.after(1).emit(Dawn(4));
    assert_eq!(ticks(&mut reloaded(&world), 3), "1@2 2@2 4@2 1@2 2@2 4@2");
}

#[test]
fn timers_wait_while_another_loop_runs() {
    let (mut world, [a]) = world_of();
    world.add(a, Stunned).unwrap();
    command(&mut world, move |commands| commands.entity(a).after(3).remove::<Stunned>());
    assert_eq!(world.ticks_left::<Stunned>(a), Some(3));
    ticks(&mut world, 2);
    (0..5).for_each(|_| Menu::tick(&mut world).unwrap());
    assert_eq!((world.ticks_left::<Stunned>(a), world.has::<Stunned>(a)), (Some(1), true));
    ticks(&mut world, 1);
    assert_eq!((world.ticks_left::<Stunned>(a), world.has::<Stunned>(a)), (None, false));
}

#[test]
fn a_removal_is_replaced_by_a_later_one_and_cancelled_by_removing() {
    let (mut world, [a, b]) = world_of();
    command(&mut world, move |commands| {
        for (entity, delay) in [(a, 1), (a, 3), (b, 2)] {
            commands.entity(entity).add(Stunned);
            commands.entity(entity).after(delay).remove::<Stunned>();
        }
        commands.entity(b).remove::<(Stunned, A)>();
        commands.entity(b).add(Stunned);
    });
    ticks(&mut world, 2);
    assert!(world.has::<Stunned>(a) && !world.has::<A>(b));
    ticks(&mut world, 1);
    assert!(!world.has::<Stunned>(a) && world.has::<Stunned>(b));
}

#[test]
fn an_entitys_timers_die_with_it_but_fire_while_it_is_inactive() {
    let (mut world, [doomed, asleep]) = world_of();
    command(&mut world, move |commands| {
        commands.entity(doomed).after(2).add(B(1));
        commands.entity(doomed).despawn();
        commands.entity(asleep).add(Inactive);
        commands.entity(asleep).after(2).add((B(2), Mark));
        commands.after(2).spawn(A(9));
    });
    let heir = world.spawn(());
    ticks(&mut world, 2);
    assert_eq!((world.get::<B>(heir), world.get(asleep), values_of_a(&world)), (None, Some(&B(2)), vec![9]));
}

#[test]
fn after_a_rollback_a_timer_that_fired_or_was_cancelled_fires_once_more() {
    let (mut world, [a]) = world_of();
    world.after(3).emit(Dawn(1));
    command(&mut world, move |commands| commands.entity(a).after(4).add(Mark));
    ticks(&mut world, 1);
    let snapshot = world.snapshot().unwrap();
    world.despawn(a).unwrap();
    assert_eq!(ticks(&mut world, 5), "1@2 1@2");
    world.restore(&snapshot).unwrap();
    assert_eq!((ticks(&mut world, 2), world.has::<Mark>(a)), ("1@2 1@2".to_owned(), false));
    assert_eq!((ticks(&mut world, 1), world.has::<Mark>(a)), (String::new(), true));
}

#[test]
fn a_timer_that_sets_itself_again_fires_once_a_tick() {
    #[rift::component(on_attach = again)]
    struct Pulse;
    fn again(entity: Entity, _: &Pulse, commands: &Commands<'_>) {
        commands.entity(entity).update(|a: &mut A| a.0 += 1);
        commands.entity(entity).remove::<Pulse>();
        commands.entity(entity).after(0).add(Pulse);
    }
    system! {
        Again {
            uses { dawns: events(Dawn) }
            run { dawns.iter().for_each(|dawn| commands.after(0).emit(Dawn(dawn.0 + 1))); }
        }
    }
    game_loop! { Echo { main(NoteDawns, Again) } }

    let (mut world, [a]) = world_of();
    world.add(a, Pulse).unwrap();
    world.after(0).emit(Dawn(0));
    (0..3).for_each(|_| Echo::tick(&mut world).unwrap());
    assert_eq!((notes(&mut world), values_of_a(&world)), ("0@0 1@1 2@2".to_owned(), vec![4]));
}

#[test]
fn a_hook_that_fails_in_a_timer_fails_that_tick_after_the_other_timers() {
    #[rift::component(on_attach = refuse)]
    struct Cursed;
    fn refuse(_: Entity, _: &Cursed, commands: &Commands<'_>) {
        commands.fail("cursed");
    }
    let mut world = logged_world();
    world.after(1).spawn(Cursed);
    world.after(1).emit(Dawn(1));
    assert_fails(Game::tick(&mut world), &["cursed"]);
    assert_eq!(ticks(&mut world, 2), "1@1 1@1");
}

#[test]
fn a_timer_shows_in_the_checksum_and_the_difference() {
    let [mut left, mut right] = [(); 2].map(|()| World::new());
    left.after(2).emit(Dawn(1));
    right.after(2).emit(Dawn(2));
    assert_ne!(left.checksum().unwrap(), right.checksum().unwrap());
    assert_eq!(left.diff(&right).unwrap().unwrap().subject, "timer 0");
}

#[test]
fn a_timer_adds_replaces_and_removes_with_the_hooks_and_drops_of_a_direct_call() {
    thread_local!(static CALLS: std::cell::RefCell<Vec<String>> = const { std::cell::RefCell::new(Vec::new()) });
    fn note(what: &str, charm: &Charm) {
        CALLS.with_borrow_mut(|calls| calls.push(format!("{what} {}", charm.0)));
    }
    const ATTACHED: fn(Entity, &Charm, &Commands<'_>) = |_, charm, _| note("attach", charm);
    const DETACHED: fn(Entity, &Charm, &Commands<'_>) = |_, charm, _| note("detach", charm);

    #[derive(Component)]
    #[component(on_attach = ATTACHED, on_detach = DETACHED)]
    struct Charm(String);
    impl Drop for Charm {
        fn drop(&mut self) {
            note("drop", self);
        }
    }

    // With few charms among many entities, the last one moves into the gap that a removal leaves.
    for (others, is_timed) in [(0, false), (0, true), (5000, false), (5000, true)] {
        let mut world = World::new();
        world.spawn_batch((0..others).map(A));
        let (hero, bystander) = (world.spawn(()), world.spawn(()));
        for name in ["old", "new"] {
            if is_timed {
                command(&mut world, move |commands| commands.entity(hero).after(1).add(Charm(name.into())));
                Menu::tick(&mut world).unwrap();
            } else {
                world.add(hero, Charm(name.into())).unwrap();
            }
            assert_eq!(world.get::<Charm>(hero).unwrap().0, name);
        }
        world.add(bystander, Charm("other".into())).unwrap();
        for _ in 0..2 {
            command(&mut world, move |commands| match is_timed {
                true => commands.entity(hero).after(1).remove::<Charm>(),
                false => commands.entity(hero).remove::<Charm>(),
            });
            Menu::tick(&mut world).unwrap();
        }
        assert!(!world.has::<Charm>(hero) && world.get::<Charm>(bystander).unwrap().0 == "other");
        drop(world);
        let expected = "attach old, detach old, attach new, drop old, attach other, detach new, drop new, drop other";
        assert_eq!(CALLS.take().join(", "), expected, "{others} others, timed: {is_timed}");
    }
}

#[test]
fn a_drop_that_panics_in_a_timed_removal_leaves_the_component_gone_and_the_other_timers_applied() {
    #[derive(Component)]
    struct Bomb;
    impl Drop for Bomb {
        fn drop(&mut self) {
            panic!("boom");
        }
    }
    let (mut world, [a]) = world_of();
    world.add(a, (Bomb, Stunned)).unwrap();
    command(&mut world, move |commands| {
        commands.entity(a).after(1).remove::<Bomb>();
        commands.entity(a).after(1).remove::<Stunned>();
    });
    let panic = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| Menu::tick(&mut world))).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&"boom"));
    assert!(!world.has::<Bomb>(a) && !world.has::<Stunned>(a));
}

#[test]
fn a_timed_removal_applies_the_commands_of_its_hook_before_it_drops_the_value() {
    #[derive(Component)]
    #[component(on_detach = count_holders)]
    struct Lease(std::sync::Arc<()>);
    fn count_holders(entity: Entity, lease: &Lease, commands: &Commands<'_>) {
        let lease = std::sync::Arc::downgrade(&lease.0);
        commands.entity(entity).update(move |a: &mut A| a.0 = 10 + lease.strong_count() as i32);
    }
    let (mut world, [a]) = world_of();
    world.add(a, Lease(std::sync::Arc::new(()))).unwrap();
    command(&mut world, move |commands| commands.entity(a).after(1).remove::<Lease>());
    Menu::tick(&mut world).unwrap();
    assert_eq!(values_of_a(&world), [11]);
}
