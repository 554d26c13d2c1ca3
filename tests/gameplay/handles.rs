use rift::prelude::*;

use crate::support::*;
use crate::types::*;

#[rift::component]
struct Quiver(Option<Entity>);

fn shoot(commands: &Commands<'_>, archer: Entity, number: i32) -> Entity {
    let arrow = commands.spawn(B(number)).id();
    commands.entity(arrow).relate(Targets, archer);
    arrow
}

system! {
    Shoot(A, mut Quiver) {
        parallel = true
        uses { all: view(A) }
        run { (a, quiver) ->
            if a.0 % 500 == 0 {
                assert_eq!(all.par_fold(0, |count, _| count + 1, |a, b| a + b), all.len());
            }
            if rng.chance(0.3) {
                commands.spawn(Mark);
                quiver.0 = Some(shoot(commands, entity.id(), a.0));
            }
        }
    }
    Thin(B) {
        run {
            if rng.chance(0.5) {
                entity.despawn();
            }
        }
    }
}

game_loop! { Game { main(Thin, Shoot) } }

#[test]
fn new_handles_are_the_same_on_any_number_of_threads_and_across_a_save() {
    let play = |threads| {
        let mut world = World::new();
        world.spawn_batch((0..3000).map(|number| (A(number), Quiver(None))));
        for tick in 0..6 {
            on_threads(threads, || Game::tick(&mut world)).unwrap();
            if tick == threads {
                world = reloaded(&world);
            }
        }
        let arrows =
            world.query::<(Entity, &A, &Quiver)>().filter_map(|(archer, a, quiver)| Some((archer, a, quiver.0?)));
        let alive: Vec<_> = arrows.filter(|&(.., arrow)| world.contains(arrow)).collect();
        assert!(alive.len() > 900);
        for (archer, a, arrow) in alive {
            assert_eq!((world.get(arrow), world.target::<Targets>(arrow)), (Some(&B(a.0)), Some(archer)));
        }
        world.checksum().unwrap()
    };
    assert_eq!([play(2), play(7)], [play(1); 2]);
}

#[test]
fn a_panic_in_a_parallel_pass_leaves_no_thread_waiting() {
    system! {
        Fail(A) {
            parallel = true
            run { (a) ->
                assert!(a.0 != 3, "three");
                commands.spawn(Mark).id();
            }
        }
    }
    let mut world = World::new();
    world.spawn_batch((0..2000).map(A));
    assert_eq!(on_threads(4, || panic_of(|| Fail::run_once(&mut world))), "three");
    assert_eq!(world.len(), 2000);
}

#[test]
fn a_hook_can_learn_a_new_handle() {
    #[rift::component(on_attach = arm)]
    struct Archer;
    fn arm(entity: Entity, _: &Archer, commands: &Commands<'_>) {
        commands.entity(entity).add(Quiver(Some(shoot(commands, entity, 1))));
    }
    let mut world = World::new();
    world.spawn_batch([Archer, Archer, Archer]);
    command(&mut world, |commands| {
        commands.spawn(Archer);
        commands.spawn(Archer).id();
    });
    let armed = world
        .query::<(Entity, &Quiver)>()
        .filter(|(archer, quiver)| world.target::<Targets>(quiver.0.unwrap()) == Some(*archer));
    assert_eq!((armed.count(), world.len()), (5, 10));
}

#[test]
fn a_system_with_the_whole_world_can_mix_both_ways_to_spawn() {
    system! {
        Mix {
            uses { world: mut World }
            run {
                for number in 0..3 {
                    let queued = commands.spawn(A(number)).id();
                    assert!(!world.contains(queued));
                    world.spawn((B(number), Quiver(Some(queued))));
                }
            }
        }
    }
    let (mut world, [first, _, third]) = world_of();
    [first, third].into_iter().for_each(|entity| world.despawn(entity).unwrap());
    Mix::run_once(&mut world).unwrap();
    let matched = world.query::<(&B, &Quiver)>().filter(|(b, quiver)| world.get(quiver.0.unwrap()) == Some(&A(b.0)));
    assert_eq!((matched.count(), world.len()), (3, 7));
}

#[test]
fn asking_twice_gives_one_handle_and_a_spawn_that_never_applies_leaves_it_dead() {
    let mut world = logged_world();
    command(&mut world, |commands| {
        let spawn = commands.spawn(A(1));
        assert_eq!(spawn.id(), spawn.id());
    });
    system! {
        Lose {
            uses { log: mut Log }
            run {
                log.note(commands.spawn(A(2)).id());
                panic!("lost");
            }
        }
    }
    panic_of(|| Lose::run_once(&mut world));
    assert_ne!(world.spawn(A(3)).to_string(), notes(&mut world));
    assert_eq!(values_of_a(&world), [1, 3]);
}
