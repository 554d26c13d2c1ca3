use rift::prelude::*;

use crate::support::*;

#[derive(Resource, Default)]
#[resource(transient)]
struct Supply(Census);

#[test]
fn commands_apply_in_the_order_written_before_the_next_system() {
    system! {
        Edit(A) {
            run {
                entity.add(B(1));
                entity.update(|b: &mut B| b.0 += 10);
                entity.remove::<A>();
                commands.entity(entity.id()).add(A(5));
                commands.defer(|world| world.query_mut::<&mut A>().for_each(|a| a.0 *= 2));
            }
        }
        Check(A, B) { uses { log: mut Log } run { (a, b) -> log.note(format!("{} {}", a.0, b.0)); } }
        Both { run(Edit, Check) }
    }
    let mut world = logged_world();
    world.spawn(A(0));
    Both::run_once(&mut world).unwrap();
    assert_eq!(notes(&mut world), "10 11");
}

#[test]
fn a_command_aimed_at_what_is_gone_does_nothing() {
    system! {
        Doomed(A) {
            uses { supply: Supply }
            run {
                entity.update(|_: &mut B| unreachable!());
                entity.despawn();
                commands.spawn(B(1)).child_of(entity.id());
                entity.add(supply.0.value(Panics::Never));
                entity.remove::<B>();
                entity.update(|b: &mut B| b.0 = 9);
                entity.unparent();
                entity.despawn();
            }
        }
    }
    let (mut world, census) = (World::new(), Census::default());
    world.insert_resource(Supply(census.clone()));
    world.spawn(A(0));
    Doomed::run_once(&mut world).unwrap();
    assert_eq!(world.query::<(&B, Option<&Parent>)>().collect::<Vec<_>>(), [(&B(1), None)]);
    assert_eq!((world.len(), census.alive()), (1, 0));
}

#[test]
fn a_panic_drops_the_commands_once_and_poisons_the_world() {
    system! {
        InBody(mut A) {
            parallel = true
            uses { supply: Supply }
            run { (a) ->
                commands.spawn(supply.0.value(Panics::Never));
                assert!(a.0 != 70, "body panics");
            }
        }
        InCommand {
            uses { supply: Supply }
            run {
                commands.defer(|_| panic!("command panics"));
                commands.spawn(supply.0.value(Panics::Never));
            }
        }
        Calm(mut A) { run { (a) -> a.0 = 0; } }
    }
    type RunOnce = fn(&mut World) -> rift::Result<()>;
    let cases: [(RunOnce, _, _); 2] =
        [(InBody::run_once, "body panics", "`InBody`"), (InCommand::run_once, "command panics", "`InCommand`")];
    for (system, message, name) in cases {
        let (mut world, census) = (World::new(), Census::default());
        world.insert_resource(Supply(census.clone()));
        world.spawn_batch((0..100).map(A));
        let before = world.snapshot().unwrap();
        assert_eq!(panic_of(|| on_threads(3, || system(&mut world))), message);
        assert_eq!((census.alive(), world.len(), values_of_a(&world)[99]), (0, 100, 99));
        assert_fails(Calm::run_once(&mut world), &["poisoned", name]);
        world.clear_poison();
        Calm::run_once(&mut world).unwrap();
        assert_eq!(world.len(), 100);

        world.restore(&before).unwrap();
        panic_of(|| system(&mut world));
        world.restore(&before).unwrap();
        Calm::run_once(&mut world).unwrap();
    }
}

#[test]
fn fail_lets_the_system_finish_and_ends_the_tick_with_the_first_error() {
    system! {
        Judge(mut A) {
            parallel = true
            run { (a) ->
                if a.0 % 100 == 42 {
                    commands.fail(format!("bad {}", a.0));
                }
                entity.add(Mark);
            }
            cleanup { commands.fail(std::fmt::Error); }
        }
        Never { run { unreachable!() } }
    }
    game_loop! { Game { main(Judge) post(Never) } }
    let mut world = World::new();
    world.spawn_batch((0..1_000).map(A));
    let error = on_threads(4, || Game::tick(&mut world)).unwrap_err();
    assert_eq!(error.to_string(), "`Judge` failed: bad 42");
    assert_eq!(std::error::Error::source(&error).unwrap().to_string(), "bad 42");
    assert_eq!((world.query::<&Mark>().count(), world.time().tick, world.is_poisoned()), (1_000, 1, false));
}

#[test]
fn a_bundle_with_a_type_twice_is_an_error_in_a_command_too() {
    system! {
        Twice {
            run {
                commands.spawn((A(1), A(2)));
                commands.spawn(B(1));
            }
        }
    }
    let mut world = World::new();
    assert_fails(Twice::run_once(&mut world), &["`A` twice"]);
    assert_eq!(world.len(), 1);
}

#[test]
fn payloads_of_any_size_and_alignment_survive_the_queue() {
    #[derive(Component, Debug, PartialEq)]
    #[repr(align(64))]
    struct Wide([u8; 200]);
    system! {
        Mixed(A) {
            run { (a) ->
                entity.add(Mark);
                entity.add(Wide([a.0 as u8; 200]));
                entity.add(B(a.0));
            }
        }
    }
    let mut world = World::new();
    world.spawn_batch((0..50).map(A));
    Mixed::run_once(&mut world).unwrap();
    assert_eq!(
        world
            .query::<(&A, &B, &Wide, &Mark)>()
            .filter(|(a, b, wide, _)| a.0 == b.0 && wide.0 == [a.0 as u8; 200])
            .count(),
        50
    );
}

#[test]
fn a_deferred_closure_may_return_a_value_or_an_error() {
    system! {
        Rename(A) {
            run {
                let handle = entity.id();
                commands.defer(move |world| world.remove::<B>(handle));
                commands.defer(|world| {
                    let new = world.spawn(());
                    world.add(new, B(0))?;
                    Ok(())
                });
                commands.defer(move |world| world.set_name(handle, "only"));
            }
        }
    }
    let mut world = World::new();
    world.spawn_batch([A(0), A(1)]);
    assert_fails(Rename::run_once(&mut world), &["\"only\" belongs to Entity(0v1)"]);
    assert_eq!(world.len(), 4);
}
