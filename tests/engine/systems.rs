//! The terms, properties and uses of `system!`.

use rift::prelude::*;

use crate::support::*;

#[derive(Resource, Debug, PartialEq)]
struct Gain(i32);

#[test]
fn each_term_matches_and_binds_as_stated() {
    system! {
        Terms(Entity, mut A, !Mark, B?, EntityId) {
            uses { log: mut Log }
            run { (handle, A(value), b, id) ->
                *value += 1;
                assert_eq!(handle, entity.id());
                log.note(format!("{handle}#{id}:{:?}", b.map(|b| b.0)));
            }
        }
        Optional(mut B?) {
            run { (b) ->
                let Some(b) = b else { return };
                b.0 *= 2;
            }
        }
        Unmarked(!Mark) {
            uses { log: mut Log }
            run { log.note(entity.id()) }
        }
    }
    let mut world = logged_world();
    let with_b = [world.spawn(A(0)), world.spawn((A(0), B(7))), world.spawn((A(0), Mark)), world.spawn(())][1];
    Terms::run_once(&mut world).unwrap();
    assert_eq!((notes(&mut world).as_str(), values_of_a(&world)), ("0v1#1:None 1v1#2:Some(7)", vec![1, 1, 0]));
    Optional::run_once(&mut world).unwrap();
    assert_eq!(world.get(with_b), Some(&B(14)));
    Unmarked::run_once(&mut world).unwrap();
    assert_eq!(notes(&mut world), "0v1 1v1 3v1");
}

#[test]
fn cleanup_follows_run_for_all_and_sees_no_command_applied() {
    system! {
        TwoPasses(A) {
            cleanup { (a) -> log.note(format!("c{}", a.0)); }
            uses { log: mut Log }
            run { (a) ->
                log.note(format!("r{}", a.0));
                entity.despawn();
            }
        }
    }
    let mut world = logged_world();
    world.spawn_batch([A(1), A(2)]);
    TwoPasses::run_once(&mut world).unwrap();
    assert_eq!((notes(&mut world).as_str(), world.len()), ("r1 r2 c1 c2", 0));
}

#[test]
fn order_by_orders_both_passes_and_the_commands_with_ties_in_entity_order() {
    system! {
        ByKey(mut A, B) {
            uses { log: mut Log, gain: Gain }
            order_by { (a) -> (a.0 * gain.0).to_string() }
            run { (a, b) ->
                a.0 = 0;
                log.note(b.0);
                commands.spawn(A(b.0));
            }
            cleanup { (_, b) -> log.note(-b.0); }
        }
    }
    let mut world = logged_world();
    world.insert_resource(Gain(1));
    world.spawn_batch([(A(5), B(1)), (A(3), B(2)), (A(5), B(3)), (A(1), B(4))]);
    ByKey::run_once(&mut world).unwrap();
    assert_eq!(notes(&mut world), "4 2 1 3 -4 -2 -1 -3");
    assert_eq!(values_of_a(&world), [0, 0, 0, 0, 4, 2, 1, 3]);
}

#[test]
fn when_gates_a_system_and_its_members() {
    system! {
        Note<const N: u8> { uses { log: mut Log } run { log.note(format!("{N}@{}", time.tick)); } }
        Inner { when { time.tick != 2 } run(Note<2>) }
        Outer {
            uses { gain: Gain?, marks: view(Mark) }
            when { gain.is_some() && marks.is_empty() }
            run(Note<1>, Inner, Note<3>)
        }
        // `Gain` is missing at first, which is no error while `when` does not hold.
        Late { uses { _gain: Gain } when { time.tick > 0 } run {} }
    }
    game_loop! { Game { main(Outer, Late, Note<4>) } }
    let mut world = logged_world();
    Game::tick(&mut world).unwrap();
    world.insert_resource(Gain(0));
    (0..2).for_each(|_| Game::tick(&mut world).unwrap());
    world.spawn(Mark);
    Game::tick(&mut world).unwrap();
    assert_eq!(notes(&mut world), "4@0 1@1 2@1 3@1 4@1 1@2 3@2 4@2 4@3");
}

#[test]
fn a_missing_resource_names_the_system_and_the_type() {
    system! {
        Scale<T: Component>(T) { uses { _gain: Gain } run {} }
        Named { name = "by name" uses { _gain: mut Gain } run {} }
        Lenient {
            uses { gain: mut Gain? }
            run {
                if let Some(gain) = gain {
                    gain.0 += 1;
                }
            }
        }
    }
    let mut world = World::new();
    assert_fails(Scale::<A>::run_once(&mut world), &["`Scale<A>`", "`Gain`", "insert_resource"]);
    assert_fails(Named::run_once(&mut world), &["`by name`"]);
    Lenient::run_once(&mut world).unwrap();
    world.insert_resource(Gain(1));
    Lenient::run_once(&mut world).unwrap();
    assert_eq!((world.resource(), world.is_poisoned()), (Some(&Gain(2)), false));
}

#[test]
fn a_system_with_the_world_acts_at_once() {
    system! {
        Whole {
            uses { world: mut World }
            when { world.is_empty() }
            run {
                let spawned = world.spawn(A(1));
                commands.entity(spawned).add(B(2));
                assert!(!world.has::<B>(spawned));
            }
            cleanup { world.spawn(A(2)); }
        }
    }
    let mut world = World::new();
    (0..2).for_each(|_| Whole::run_once(&mut world).unwrap());
    assert_eq!((values_of_a(&world), world.query::<&B>().count()), (vec![1, 2], 1));
}

#[test]
fn conflicts_that_generics_hide_are_errors_at_run_time() {
    system! {
        Both<T, U>(mut T, U?) where T: Component, U: Component { run {} }
        Unless<T: Component>(A, !T) { run {} }
        Flock<T: Component>(mut A) { parallel = true uses { _others: view(T) } run {} }
        Views<T: Component> { uses { _first: view(mut A), _second: view(T) } run {} }
        Resources<R: Resource> { uses { _first: mut Gain, _second: R } run {} }
    }
    let mut world = logged_world();
    world.spawn(A(1));
    assert_fails(Both::<A, A>::run_once(&mut world), &["`Both<A, A>` names `A` twice"]);
    assert_fails(Unless::<A>::run_once(&mut world), &["excludes `A`"]);
    assert_fails(Flock::<A>::run_once(&mut world), &["view `old A` instead"]);
    assert_fails(Views::<A>::run_once(&mut world), &["two views of `A`"]);
    assert_fails(Resources::<Gain>::run_once(&mut world), &["`Gain` twice"]);
    Both::<A, B>::run_once(&mut world).unwrap();
}

#[test]
fn a_parallel_pass_over_none_or_one_entity_ends() {
    system! { Double(mut A) { parallel = true run { (a) -> a.0 *= 2; } } }
    let mut world = World::new();
    on_threads(4, || Double::run_once(&mut world)).unwrap();
    world.spawn(A(4));
    on_threads(4, || Double::run_once(&mut world)).unwrap();
    assert_eq!(values_of_a(&world), [8]);
}

#[test]
fn a_parallel_pass_uses_several_threads_at_once() {
    #[derive(Resource)]
    struct Meeting(std::sync::Barrier);
    // Neither entity's turn can end before the other's has begun.
    system! { Meet(A) { parallel = true uses { meeting: Meeting } run { meeting.0.wait(); } } }
    let mut world = World::new();
    world.insert_resource(Meeting(std::sync::Barrier::new(2)));
    world.spawn_batch([A(0), A(1)]);
    assert!(on_threads(2, || Meet::run_once(&mut world)).is_ok());
}

#[test]
fn inactive_hides_an_entity_from_all_that_does_not_name_it() {
    group! { WithA(A) Sleepers(A, Inactive) }
    system! {
        Awake(A) { uses { log: mut Log, all: view(A) } run { (a) -> log.note(format!("{}/{}", a.0, all.len())); } }
        Either(A, Inactive?) { uses { log: mut Log } run { (a) -> log.note(a.0); } }
        Asleep(A) in Sleepers { uses { log: mut Log } run { (a) -> log.note(-a.0); } }
        All { run(Awake, Either, Asleep) }
    }
    let mut world = logged_world();
    let [awake, asleep] = [world.spawn(A(1)), world.spawn((A(2), Inactive))];
    All::run_once(&mut world).unwrap();
    assert_eq!(notes(&mut world), "1/1 1 2 -2");
    assert_eq!((values_of_a(&world), world.get(asleep)), (vec![1], Some(&A(2))));
    assert!(world.query::<Entity>().with::<Inactive>().eq([asleep]) && world.group::<WithA>().eq([awake]));
    world.remove::<Inactive>(asleep);
    assert!(world.group::<WithA>().eq([awake, asleep]));
}

#[test]
fn components_can_update_and_render_themselves() {
    #[derive(Component)]
    struct Fuse(u32, std::sync::mpsc::Sender<(u32, u64)>);
    impl OnUpdate for Fuse {
        fn on_update(&mut self, turn: Turn<'_>) {
            self.0 -= 1;
            if self.0 == 0 {
                turn.entity.despawn();
            }
        }
    }
    impl OnRender for Fuse {
        fn on_render(&self, turn: Turn<'_>) {
            self.1.send((self.0, turn.time.tick)).unwrap();
        }
    }
    game_loop! { Game { main(Update<Fuse>) render(Render<Fuse>) } }
    let (mut world, (sender, drawn)) = (World::new(), std::sync::mpsc::channel());
    world.spawn_batch([3, 1, 2].map(|ticks| Fuse(ticks, sender.clone())));
    Game::frame(&mut world, Game::TICK).unwrap();
    assert!(drawn.try_iter().eq([(2, 1), (1, 1)]));
}

#[test]
fn a_profile_counts_runs_and_entities_only_while_it_is_on() {
    system! { Often(A) { run {} } Seldom(A, B) { when { time.tick.is_multiple_of(2) } run {} } }
    game_loop! { Game { main(Often, Seldom) } }
    let mut world = World::new();
    world.spawn_batch([A(0); 3]);
    world.spawn((A(0), B(0)));
    Game::tick(&mut world).unwrap();
    assert!(world.profile().is_none());
    world.start_profiling();
    (0..4).for_each(|_| Game::tick(&mut world).unwrap());
    let profile = world.stop_profiling().unwrap();
    let rows: Vec<_> = profile.systems().iter().map(|system| (&*system.name, system.runs, system.entities)).collect();
    assert_eq!(rows, [("Often", 4, 16), ("Seldom", 2, 2)]);
    assert_eq!(profile.to_string().lines().count(), 3);
}

#[test]
fn when_needs_no_resource_that_only_shares_a_name_with_a_field() {
    #[derive(Resource)]
    struct State {
        gain: bool,
    }
    fn is_crowded(view: &View<&mut A>) -> bool {
        view.len() > 1
    }
    system! {
        Gated {
            uses { state: State, gain: Gain, all: view(mut A) }
            when { state.gain || is_crowded(&all) }
            run { assert!(is_crowded(&all) && gain.0 > 0); }
        }
    }
    let mut world = World::new();
    world.insert_resource(State { gain: false });
    assert!(Gated::run_once(&mut world).is_ok());
    world.spawn_batch([A(0), A(0)]);
    assert_fails(Gated::run_once(&mut world), &["`Gain`"]);
}

#[test]
fn the_most_uses_each_reach_their_own_resource() {
    #[derive(Resource)]
    struct N<const NUMBER: usize>(usize);
    system! {
        Five {
            uses { a: N<0>, b: N<1>, c: N<2>, d: N<3>, e: mut N<4> }
            run { e.0 += a.0 + b.0 + c.0 + d.0; }
        }
        Sixteen(A) {
            uses {
                a: N<0>,
                b: N<1>,
                c: N<2>,
                d: N<3>,
                e: N<4>,
                f: N<5>,
                g: N<6>,
                h: N<7>,
                i: N<8>,
                j: N<9>,
                k: N<10>,
                l: N<11>,
                gain: Gain?,
                others: view(B),
                m: N<12>,
                log: mut Log,
            }
            when { f.0 == 5 && m.0 == 12 }
            run {
                let numbers = [a.0, b.0, c.0, d.0, e.0, f.0, g.0, h.0, i.0, j.0, k.0, l.0, m.0];
                log.note(format!("{numbers:?} {gain:?} {}", others.len()));
            }
        }
    }
    let mut world = logged_world();
    macro_rules! insert {
        ($($number:literal)*) => { $(world.insert_resource(N::<$number>($number));)* };
    }
    insert!(0 1 2 3 4 5 6 7 8 9 10 11 12);
    world.spawn((A(0), B(0)));
    Five::run_once(&mut world).unwrap();
    Sixteen::run_once(&mut world).unwrap();
    assert_eq!(notes(&mut world), "[0, 1, 2, 3, 10, 5, 6, 7, 8, 9, 10, 11, 12] None 1");
}
